"""Named moves on terms, and the search for the chain of them that a lecturer would write. None of it is trusted."""
