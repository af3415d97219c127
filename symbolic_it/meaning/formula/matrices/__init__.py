"""Formulas with vectors and matrices in them, whose shapes are inferred from use."""
