"""The trusted checker: the only code that can make a Theorem."""
