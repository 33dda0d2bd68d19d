"""The quiz and the merge, in real JupyterLab."""

import tomllib
from pathlib import Path

from playwright.sync_api import expect

import prompt2loop as p2l
from tests.ui import tickets

MARKUP = '<b class="injected">bold</b>'


def choose(page, words, kind):
    button = page.locator(".p2l-ballot", has_text=words).get_by_role("button", name=kind)
    button.click()
    expect(button).to_contain_class("p2l-chosen")


def test_from_a_blind_quiz_to_the_groups_decision_in_the_audit(notebook, monkeypatch):
    (notebook.folder / "prompt.md").write_text(f"{tickets.PROMPT}- Our logo is {MARKUP} on the website.\n")
    monkeypatch.chdir(notebook.folder)
    notebook.open('import prompt2loop as p2l\naudit = p2l.Audit("prompt.md")\naudit.quiz()', "audit.merge_answers()")
    quiz, poll = (notebook.page.locator(".p2l-workshop").nth(index) for index in (0, 1))
    expect(poll.locator("h3")).to_have_text("There are no answers yet.")

    choose(quiz, "friendly tone", "filler")
    choose(quiz, "Our logo", "context")
    expect(quiz).not_to_contain_text("which only a reader can assess")
    quiz.get_by_role("button", name="Finish and compare").click()
    expect(quiz.get_by_role("alert")).to_contain_text("Give your name")
    quiz.get_by_placeholder("Your name").fill("one")
    quiz.get_by_placeholder("Your name").press("Enter")
    expect(quiz.locator("h3")).to_have_text("You and the tool agree on 1 of 2 rules.")
    expect(quiz.locator("tbody tr").first).to_contain_text("which only a reader can assess")
    with notebook.page.expect_download() as download:
        quiz.get_by_role("link", name="Download it").click()
    assert len(tomllib.loads(Path(download.value.path()).read_text())["rules"]) == 2

    colleague = p2l.Audit("prompt.md", db=":memory:").quiz()
    colleague.answer("Use a warm, friendly tone.", "judgement")
    colleague.finish("two")
    poll.get_by_role("button", name="Look for new files").click()
    expect(poll.locator("h3")).to_have_text("2 people disagree on 1 of 2 rules.")
    expect(poll.locator(".p2l-ballot").first).to_contain_text("friendly tone")
    expect(poll.locator(".p2l-ballot").last).to_contain_text(MARKUP)
    expect(notebook.page.locator(".injected")).to_have_count(0)

    choose(poll, "friendly tone", "filler")
    audit = p2l.Audit(db="prompt.audit.db")
    assert [each.rule.kind for each in audit.rule_stats() if each.relabelled] == ["filler"]
    poll.get_by_role("button", name="Undo").click()
    expect(poll).to_contain_text("Undone: relabel")
    assert not any(each.relabelled for each in audit.rule_stats())
