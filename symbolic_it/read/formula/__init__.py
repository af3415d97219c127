"""From the LaTeX of one formula to terms: tokens, layout into chains, a syntax tree, and its meaning in a scope."""
