"""From the tree of a formula to terms and statements, given the types of its letters."""
