"""For someone who is writing a check: its draft tried on the logs, and logged turns with their names at hand."""
