"""Rules on structured replies: JSON, YAML, XML and CSV."""
