"""Checks a document step by step, with the context that its formulas and its words give."""
