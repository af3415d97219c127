"""Terms, claims and result records: the language that every other layer speaks."""
