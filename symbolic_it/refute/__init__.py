"""Search for counterexamples, by code that shares nothing with the kernel."""
