import pytest

from prompt2loop.logs import fill_template, prompt_versions, template_values

RULES = "Answer in at most 50 words.\nNever promise a refund.\nSign off with the shop's name."
TEMPLATE = "You help {{who}} at a bicycle shop.\nToday: {{today}}\n" + RULES + "\n<notes>\n{{notes}}\n</notes>"
PEOPLE = ["Ada Park", "Bo", "Chen Li Wei", "Dana Park", "Emeka", "Farah Noor"]


def filled(template, count):
    notes = ["likes red bikes", "owns a tandem\nand a trailer", "new customer", "asked about brakes", "none", "moved"]
    values = [
        {"who": PEOPLE[n % 6], "today": f"2025-03-{n % 28 + 1:02}", "notes": f"{notes[n % 6]} {n}"}
        for n in range(count)
    ]
    return {fill_template(template, each): 1 for each in values}


@pytest.mark.parametrize("count", [6, 500])
def test_one_template_with_many_values_is_one_version(count):
    (version,) = prompt_versions(filled(TEMPLATE, count))
    assert version.runs == count and RULES in version.text and "Today: {{today}}" in version.text
    assert all(fill_template(version.text, template_values(version.text, text)) == text for text in version.members)


def test_two_fillings_are_enough_when_the_values_are_names_and_dates():
    assert len(prompt_versions(filled(TEMPLATE.replace("{{notes}}", "none"), 2))) == 1


@pytest.mark.parametrize(
    "edited",
    [
        RULES.replace("50", "80"),
        RULES.replace("Never", "Always"),
        RULES + "\nBe kind.",
        RULES.replace("refund", "discount"),
        "Write a poem.",
    ],
)
def test_an_edit_is_another_version(edited):
    assert [version.text for version in prompt_versions({edited: 1, RULES: 3})] == [RULES, edited]
    versions = prompt_versions(filled(TEMPLATE, 40) | filled(TEMPLATE.replace(RULES, edited), 30))
    assert [version.runs for version in versions] == [40, 30]


def test_line_endings_and_missing_prompts_make_no_version():
    (version,) = prompt_versions({RULES: 2, RULES.replace("\n", "\r\n") + "\n": 1, "": 9})
    assert (version.text, version.runs) == (RULES, 3)


def test_values_are_found_and_put_back():
    template = 'Hi {name}, it is {{ day }}. Reply as {"name": 1}. Bye ${name}.'
    text = 'Hi Bo, it is Monday. Reply as {"name": 1}. Bye Bo.'
    assert template_values(template, text) == {"name": "Bo", "day": "Monday"}
    assert fill_template(template, {"name": "Bo", "day": "Monday"}) == text
    assert template_values(template, text.replace("Bye Bo", "Bye Al")) is None
    assert (template_values(RULES, RULES), template_values(RULES, "Other")) == ({}, None)
