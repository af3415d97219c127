"""Untrusted search for the hints that the normal form and the signs ask for. The kernel checks each one."""
