import json
from html.parser import HTMLParser

import pytest

import prompt2loop as p2l
from prompt2loop.charts.steps import size_chart
from prompt2loop.records import Run
from prompt2loop.ui import charts
from tests.shrink import scripted

MARKUP = "<img src=x onerror=alert(1)></script>"
KEY = "sk-proj-4fT9zQ71abcdEFGH2233"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.text = path.read_text(encoding="utf-8")
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


@pytest.fixture(scope="module")
def audit():
    audit = scripted.audit_of(prompt=f'{scripted.PROMPT}- Never say "{MARKUP}".\n')
    for number in range(4):
        audit.record(Run(f"Ticket {number}: PRIVATE", f"PRIVATE {MARKUP}", False, f"PRIVATE error {MARKUP}"))
        audit.record(Run(f"Ticket {number}: PRIVATE", '{"ticket": 1, "team": "x"}', False, "PRIVATE lookup failed"))
    audit.scaffold(next(failure for failure in audit.failures if "lookup" in failure.title))
    audit.shrink(lambda messages: f"{scripted.needs_the_rule(messages)} PRIVATE {KEY}")
    return audit


@pytest.mark.slow
def test_the_report_stands_alone_and_text_stays_text(audit, tmp_path):
    page = Page(audit.report(tmp_path / "report.html"))
    assert page.text.index(audit.study.headline) < page.text.index("data-figure") < page.text.index("checker.py")
    assert not page.values("src")
    assert [tag for tag, _ in page.tags].count("script") == 2
    assert KEY not in page.text
    assert "PRIVATE" in page.text


def test_each_removed_line_links_to_its_check(audit, tmp_path):
    page = Page(audit.report(tmp_path / "report.html"))
    links = page.values("href")
    assert links
    assert {link.removeprefix("#") for link in links} <= set(page.values("id"))


def test_log_text_can_be_left_out(audit, tmp_path):
    text = audit.report(tmp_path / "report.html", log_text=False).read_text(encoding="utf-8")
    assert "private" not in text.partition("<main>")[2].partition("</main>")[0].lower()


@pytest.mark.slow
def test_a_users_own_check_is_not_named_in_a_chart_without_log_text(tmp_path):
    audit = scripted.audit_of()
    own = 'CHECKS: list[Check] = [\n    Check("private", "PRIVATE", lambda reply: "no"),\n'
    audit.edit_checker(audit.checker.source.replace("CHECKS: list[Check] = [\n", own))
    audit.shrink(scripted.needs_the_rule, search=0, limit=4)
    text = audit.report(tmp_path / "report.html", log_text=False).read_text(encoding="utf-8")
    assert "private" not in text.partition("<main>")[2].partition("</main>")[0].lower()
    assert str(audit.coverage) in text


def test_an_audit_without_a_study_says_that_nothing_was_measured(tmp_path):
    page = Page(p2l.Audit.from_text(scripted.PROMPT).report(tmp_path / "report.html"))
    assert "No study has been run" in page.text


def test_the_chart_shows_the_attempts_of_before_and_after():
    study = scripted.audit_of().shrink(scripted.needs_the_rule, search=0, prompts={MARKUP: "Sort the ticket."})
    before, after, sizes, *_ = study.chart().data
    assert before.x == ("attempt 1", "attempt 2", "attempt 3", "attempt 4", "gave up")
    assert before.y == (20, 0, 0, 0, 0)
    assert sum(after.y) == 20
    assert sizes.x == tuple(step.prompt_tokens for step in study.steps)
    for chart in (study.chart(), size_chart(study.ladder()), charts.retries_chart(study)):
        assert "<img" not in json.dumps(chart.to_dict())


def test_attempts_in_the_logs_are_charted_with_no_model():
    audit = p2l.Audit.from_text(scripted.PROMPT)
    for trial in range(200):
        attempts = 1 if trial < 120 else 3
        for attempt in range(1, attempts + 1):
            passed = attempt == attempts
            error = None if passed else "ticket: expected an integer"
            audit.record(
                Run(f"Ticket {trial}", "{}", passed, error, trial=str(trial), attempt=attempt, time=trial * 3600)
            )
    health = audit.health()
    assert charts.logged_attempts_chart(health).data[0].y == (120, 0, 80, 0)
    assert len(charts.health_chart(health).layout.shapes) == 1
