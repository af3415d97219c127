"""How things are written: the blocks of each format, macros, and the tokens and trees of formulas."""
