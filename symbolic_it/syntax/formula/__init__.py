"""From the LaTeX of one formula to its tokens, its layout into chains, and a tree for each expression."""
