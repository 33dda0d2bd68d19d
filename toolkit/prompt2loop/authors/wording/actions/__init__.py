"""Read rules about what a model writes as code or does with tools: Python, SQL, shell commands and tool calls."""
