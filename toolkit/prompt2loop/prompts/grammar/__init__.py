"""A small grammar of rules: what is constrained, how, with which values, and under which condition or exception."""

from prompt2loop.prompts.grammar.clause import Clause, Mood
from prompt2loop.prompts.grammar.parser import Parsed, parse, parse_rules, parse_text
from prompt2loop.prompts.grammar.quantities import NUMBER, Quantity
from prompt2loop.prompts.grammar.spelling import LITERAL

__all__ = [
    "LITERAL",
    "NUMBER",
    "Clause",
    "Mood",
    "Parsed",
    "Quantity",
    "parse",
    "parse_rules",
    "parse_text",
]
