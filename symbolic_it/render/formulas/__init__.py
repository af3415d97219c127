"""Written formulas as trees of known marks, which are printed afresh for each format from one table of symbols.

No character of a user's LaTeX is passed through, so a formula cannot run or read anything. The same tree says where a
long line may break. General converters offer neither, and they lose the classes that spacing depends on.
"""
