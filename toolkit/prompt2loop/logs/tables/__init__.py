"""Tables that no tool defines: which column is which, and how its cells are spelled."""
