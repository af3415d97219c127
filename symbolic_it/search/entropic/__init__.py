"""The linear program over entropies."""
