"""Commands as checkers: a test suite, a compiler, a type checker or a linter."""

from prompt2loop.agents.commands.checker import CommandChecker, command_checker

__all__ = ["CommandChecker", "command_checker"]
