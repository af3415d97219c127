"""From documents to formulas, and from formulas to claims, with positions."""
