"""The standard theorems, each with a certificate that the kernel checks on first use."""

from symbolic_it.lemmas import logarithm, measures

__all__ = ["logarithm", "measures"]  # importing a module enters its lemmas in the library
