from pathlib import Path

import pytest

import prompt2loop as p2l
from tests.audit import shop
from tests.workshop.group import hand_in, question


def test_the_tools_answers_are_withheld_until_yours_are_handed_in():
    quiz = shop.audit_of().quiz()
    quiz.answer(question(quiz, "friendly"), "context")
    quiz.answer(question(quiz, "emoji"), "missing feedback")
    assert {(each.tool, each.reason) for each in quiz.questions} == {(None, "")}
    assert "judgement" not in repr(quiz)

    path = quiz.finish("one")

    assert path == quiz.file == Path("answers/one.toml")
    assert "judgement" not in path.read_text()
    assert question(quiz, "friendly").tool == "judgement"
    assert quiz.summary == "You and the tool agree on 1 of 2 rules."
    with pytest.raises(p2l.InputError, match="seen the tool's answers"):
        quiz.answer(question(quiz, "friendly"), "judgement")
    with pytest.raises(p2l.InputError, match="count twice"):
        quiz.finish("two")
    assert quiz.finish("one") == path  # the cell was run again


def test_answers_outlast_a_restart_and_relabel_nothing():
    audit = shop.audit_of(db="shop.audit.db")
    quiz = audit.quiz()
    quiz.answer(question(quiz, "friendly"), "filler")
    quiz.answer(question(quiz, "emoji"), "filler")
    quiz.answer(question(quiz, "emoji"), None)
    audit.close()

    reopened = p2l.Audit(db="shop.audit.db")
    assert [(each.text, each.answer) for each in reopened.quiz().questions if each.answer] == [
        ("Be friendly.", "filler")
    ]
    assert shop.rule(reopened, "friendly").kind == "judgement"


def test_everyone_is_asked_the_same_rules_of_every_kind_whatever_their_logs_and_labels():
    plain, worked_on = shop.audit_of(None), shop.audit_of()
    for rule in worked_on.rules:
        worked_on.relabel(rule, "filler")

    asked = [each.id for each in plain.quiz(limit=4).questions]

    assert asked == [each.id for each in worked_on.quiz(limit=4).questions]
    assert {rule.kind for rule in plain.rules if rule.id in asked} == {"context", "feedback", "judgement", "filler"}
    assert len(plain.quiz(limit=None).questions) == len(plain.rules)


def test_your_own_label_is_not_passed_off_as_the_tools():
    audit = shop.audit_of()
    audit.relabel(shop.rule(audit, "friendly"), "filler")
    quiz = audit.quiz()
    quiz.answer(question(quiz, "friendly"), "filler")
    quiz.finish("one")
    assert question(quiz, "friendly").tool == "judgement"


def test_a_namesakes_file_is_not_replaced_and_the_quiz_stays_blind():
    theirs = hand_in("one", friendly="filler").read_bytes()
    quiz = shop.audit_of().quiz()
    quiz.answer(question(quiz, "friendly"), "context")

    with pytest.raises(p2l.InputError, match="holds other answers"):
        quiz.finish("one")

    assert Path("answers/one.toml").read_bytes() == theirs
    assert question(quiz, "friendly").tool is None


@pytest.mark.parametrize(("name", "file"), [("../up", "up"), ("QA: team/2", "QA team 2"), ("Zoë 李", "Zoë 李")])
def test_any_name_gives_a_file_in_the_folder(name, file):
    assert hand_in(name, friendly="filler") == Path("answers", f"{file}.toml")
    assert shop.audit_of().merge_answers().people == [file]


def test_a_new_prompt_begins_a_new_blind_quiz():
    audit = shop.audit_of()
    quiz = audit.quiz()
    quiz.answer(question(quiz, "friendly"), "filler")
    quiz.finish("one")
    audit.set_prompt("You write release notes.\nBe brief.")
    assert quiz.file is None
    assert [each.tool for each in quiz.questions] == [None, None]


def test_bad_input_says_what_to_do():
    audit = shop.audit_of()
    quiz = audit.quiz()
    with pytest.raises(p2l.InputError, match="at least one rule"):
        quiz.finish("one")
    with pytest.raises(p2l.InputError, match="not a kind of rule"):
        quiz.answer(quiz.questions[0], "tone")
    quiz.answer(quiz.questions[0], "context")
    with pytest.raises(p2l.InputError, match="your name"):
        quiz.finish(" . ")
    with pytest.raises(p2l.InputError, match="limit"):
        audit.quiz(limit=0)
    with pytest.raises(p2l.InputError, match="Load a prompt"):
        p2l.Audit(db=":memory:").quiz()
