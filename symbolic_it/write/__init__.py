"""Reports, derivations and handouts as text, LaTeX and other formats."""
