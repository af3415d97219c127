"""Claims about laws on listed values, and about a few events, as claims about real numbers."""
