"""Search for joint distributions that break a linear claim about entropies."""
