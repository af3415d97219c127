"""Derive, check and typeset the results of information theory."""
