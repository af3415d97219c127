"""From obligations to verdicts: what each step may lean on, which failures are reported, and the diagnostics."""
