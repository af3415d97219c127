"""Text or SymPy in, results out."""
