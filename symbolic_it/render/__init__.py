"""Every printer and report: terms, derivations and verdicts as text, LaTeX and other formats."""
