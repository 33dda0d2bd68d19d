"""From a prompt's file to its text, from text to rules and their clauses, and back to a shorter text."""

from prompt2loop.prompts.files import prompt_from_bytes, read_prompt
from prompt2loop.prompts.leaning import leans_among
from prompt2loop.prompts.removal import remove_rules
from prompt2loop.prompts.rules import split

__all__ = ["leans_among", "prompt_from_bytes", "read_prompt", "remove_rules", "split"]
