"""A synthetic group that takes the quiz on the bicycle shop's prompt."""

from tests.audit import shop


def question(quiz, words):
    return next(each for each in quiz.questions if words in each.text)


def hand_in(name, prompt=shop.PROMPT, db=None, **answers):
    """Answers go by a word of the rule. Returns the file."""
    audit = shop.audit_of(None, prompt, db=db)
    quiz = audit.quiz()
    for word, kind in answers.items():
        quiz.answer(question(quiz, word), kind)
    path = quiz.finish(name)
    audit.close()
    return path


def three_hand_in():
    """They split three ways on "friendly" and two to one on "cheap", and all call "Double-check" judgement."""
    agreed = {"emoji": "feedback", "Double": "judgement"}
    hand_in("one", friendly="judgement", cheap="feedback", **agreed)
    hand_in("two", friendly="filler", cheap="filler", **agreed)
    hand_in("three", friendly="context", cheap="filler", **agreed)
