"""Audit, the one object that a notebook holds."""
