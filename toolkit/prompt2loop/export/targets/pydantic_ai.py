"""An output validator for a pydantic-ai agent."""

from prompt2loop.export.contents import Contents
from prompt2loop.export.filling import template


def files(contents: Contents) -> dict[str, str]:
    return {"pydantic_ai_validator.py": template("pydantic_ai_validator.py")}


def instructions(contents: Contents) -> str:
    return """The agent sends the checker's feedback to the model, and gives up when its retries are spent.

```python
from pydantic_ai import Agent

from pydantic_ai_validator import validate_output


def checked_agent(model, prompt):
    agent = Agent(model, instructions=prompt, retries=3)
    agent.output_validator(validate_output)
    return agent
```
"""
