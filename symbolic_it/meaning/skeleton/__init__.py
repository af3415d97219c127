"""Formulas as plain arithmetic, with all that is not arithmetic held opaque."""
