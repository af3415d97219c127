"""What the words of a document say: how each formula is meant, and what its symbols are."""
