"""A study as JSON, for the audit file. A field added to any of its records needs a default, so that old ones open."""

import json
from dataclasses import asdict

from prompt2loop.shrink.results import Study


def study_to_json(study: Study) -> str:
    return json.dumps(asdict(study))


def study_from_json(text: str) -> Study:
    from pydantic import TypeAdapter

    return TypeAdapter(Study).validate_python(json.loads(text))
