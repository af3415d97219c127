"""The standard theorems, each with a certificate that the kernel checks on first use."""
