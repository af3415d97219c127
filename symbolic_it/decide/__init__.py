"""One verdict for each claim."""
