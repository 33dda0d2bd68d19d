"""Results as plain HTML, for the workbench and the report alike."""
