"""The catalogue of derivations."""
