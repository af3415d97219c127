"""Finds the formulas, sections and directives of a document, and where each one stands."""
