"""A validator for an instructor response model."""

from prompt2loop.export.contents import Contents
from prompt2loop.export.filling import template


def files(contents: Contents) -> dict[str, str]:
    return {"instructor_validator.py": template("instructor_validator.py")}


def instructions(contents: Contents) -> str:
    return """`checked` adds the checks to a response model, as JSON.
For a reply in prose, give `field=` the name of its field.

```python
from instructor_validator import checked


def extract(client, model, response_model, prompt, question):
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    return client.create(
        model=model, messages=messages, response_model=checked(response_model, input=question), max_retries=3
    )
```
"""
