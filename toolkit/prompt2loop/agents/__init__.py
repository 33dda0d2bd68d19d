"""Loops for agents: tool use, a model as judge, and revision against a critique."""

from prompt2loop.agents.advice import advise_against_loop
from prompt2loop.agents.files import file_tools
from prompt2loop.agents.judge import Agreement, Judge
from prompt2loop.agents.refinement import refine
from prompt2loop.agents.tool_loop import run_agent

__all__ = [
    "Agreement",
    "Judge",
    "advise_against_loop",
    "file_tools",
    "refine",
    "run_agent",
]
