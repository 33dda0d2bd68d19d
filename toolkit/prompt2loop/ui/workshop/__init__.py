"""The workshop's widgets: the quiz, and the group's answers in one view."""

from prompt2loop.ui.workshop.poll import PollView
from prompt2loop.ui.workshop.quiz import QuizView

__all__ = ["PollView", "QuizView"]
