"""Untrusted search for certificates."""
