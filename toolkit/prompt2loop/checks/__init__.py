"""The check functions that a generated module carries."""
