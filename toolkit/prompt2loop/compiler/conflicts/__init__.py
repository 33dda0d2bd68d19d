"""Contradictions and duplicates among a prompt's rules."""

from prompt2loop.compiler.conflicts.finder import find_conflicts

__all__ = ["find_conflicts"]
