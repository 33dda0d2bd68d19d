"""Study two public prompts on a live model. A coding agent wrote their checks, in `real_checks/`, with only the skill.

    python -m tests.benchmarks.real_studies NAME --data DIR --work FOLDER --model openai/NAME [--api-base URL]

The replies are saved in the work folder, so a second run resumes.
"""

import argparse
import json
import random
import re
from pathlib import Path

import prompt2loop as p2l

# The tasks for GraphRAG are synthetic, and every name in them is made up.
NAMES = {
    "PERSON": "Mara Okoye|Tobias Renn|Ilse Varga|Devin Achterberg|Noor Haddadi|Petra Lindo|Yusuf Marrow|Carla Bexley",
    "ORGANIZATION": "Halden Robotics|Corvid Bank|Ashby Foods|Tern Airlines|Norvane Steel|Pellam Labs|Quill Media",
    "GEO": "Varnholt|Estmere|Port Calder|Lunavia|Brenmoor|Tessaly",
}
SENTENCES = [
    "{PERSON} is the chief executive of {ORGANIZATION}.",
    "{ORGANIZATION} fired {PERSON} last week.",
    "{PERSON} was elected mayor of {GEO}.",
    "{ORGANIZATION} is closing its plant in {GEO}.",
    "After ten years abroad, {PERSON} moved back to {GEO}.",
    "Shares fell when the city of {GEO} sued {ORGANIZATION}.",
]


def graphrag_tasks(data):
    prompt, pick, tasks = (data / STUDIES["graphrag"][0]).read_text(encoding="utf-8"), random.Random(1), {}
    while len(tasks) < 180:
        sentence = SENTENCES[len(tasks) % len(SENTENCES)]
        names = {kind: pick.choice(NAMES[kind].split("|")) for kind in re.findall(r"{(\w+)}", sentence)}
        request = prompt.format(entity_types=",".join(NAMES), input_text=sentence.format(**names))
        tasks[request] = "; ".join(f"{name.upper()}: {kind}" for kind, name in names.items())
    return tasks


def finds_the_pair(output, expected):
    """The two entities with their types and no others, and a relationship."""
    found = re.findall(r'"entity"<\|>(.*?)<\|>(.*?)<\|>', output)
    return {f"{name}: {kind}".upper() for name, kind in found} == {*expected.split("; ")} and '"relationship"' in output


def speech_tasks(data):
    """The logged inputs, with the strongest logged model's answer taken as right."""
    runs = p2l.read_logs(data / "pipelines/speech-tag/calls.jsonl")
    return {run.input: run.output.strip() for run in runs if run.model == "gpt-4o-mini"}


STUDIES = {
    "speech-tag": ("pipelines/speech-tag/prompt.md", speech_tasks, lambda output, expected: output.strip() == expected),
    "graphrag": ("prompts/graphrag/graph_extraction_prompt.txt", graphrag_tasks, finds_the_pair),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=STUDIES)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    parser.add_argument("--concurrency", type=int, default=4)
    given = parser.parse_args()
    prompt, make_tasks, correct = STUDIES[given.name]
    given.work.mkdir(parents=True, exist_ok=True)
    tasks = given.work / f"{given.name}.jsonl"
    rows = ({"input": input, "expected": expected} for input, expected in make_tasks(given.data).items())
    tasks.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    audit = p2l.Audit(given.data / prompt, db=given.work / f"{given.name}.audit.db")
    audit.load_checks(Path(__file__).with_name("real_checks") / f"{given.name}.toml")
    model = p2l.Model(given.model, api_base=given.api_base, temperature=0.3, max_tokens=700, timeout=3600)
    # Sections are never recommended, so trying them would change no figure.
    study = audit.shrink(model, tasks=tasks, limit=None, sections=0, correct=correct, concurrency=given.concurrency)
    print(study, "\nOn the choosing tasks:", sep="\n")
    for trial in study.trials:
        print(f"{trial.title}: {trial.passed} passed and {trial.successes} right, of {trial.tasks}")


if __name__ == "__main__":
    main()
