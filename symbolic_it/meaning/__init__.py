"""What is written, understood: scopes, prose, types, and the claims that formulas make. It calls no prover."""
