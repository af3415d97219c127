"""Certificates in files: writing them, and replaying them with nothing but the kernel."""
