"""What people look at: the workbench, its charts and the report. Nothing heavy is imported until it is shown."""
