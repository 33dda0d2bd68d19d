"""Read what a clause bans, or allows alone, among the things that it names."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prompt2loop.checks.code_fragments import no_code_fragments
from prompt2loop.checks.path_rules import changes_only_within, protected_paths
from prompt2loop.checks.python_rules import no_imports, no_python_names, only_imports
from prompt2loop.checks.shell_rules import no_commands, only_commands
from prompt2loop.checks.sql_rules import no_sql_columns, no_sql_tables, only_sql_tables
from prompt2loop.checks.tool_rules import no_tools, only_tools
from prompt2loop.compiler.actions.findings import Finding, listed
from prompt2loop.compiler.actions.lexicon import IMPORT_NAMES, MODULES
from prompt2loop.compiler.actions.names import Names, find_names
from prompt2loop.compiler.actions.reach import rules_out
from prompt2loop.compiler.actions.shell import ADVICE, command_pattern
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import Clause

_GONE = re.compile(
    r"(?: (?:tables?|columns?|modules?|library|packages?|tools?|commands?|directory|folder))? "
    r"(?:(?:is|are) (?:not (?:installed|available)|unavailable|deprecated|obsolete|retired|disabled|read-only|frozen)"
    r"|(?:does|do) not exist|is \w+ and (?:must|should) (?:not|never) (?:appear|be used)"
    r"|(?:must|should) (?:not|never) be \w+ed)\b"
)
_ONLY = re.compile(
    r"\b(?:only|solely|exclusively|(?:stick|restricted|limited|confined) to|(?:limit|restrict|confine) \w+(?: \w+)? to"
    r"|nothing but|(?:allowed|permitted|approved) \w+(?::| are))(?!\w)"
)
_BUT_FOR = re.compile(
    r"\b(?:any(?:thing|where)?|no(?:thing)?|files?|tables?|imports?|tools?|commands?)\b[\w -]{0,40},? "
    r"(?P<word>except(?: for)?|other than|apart from|besides|outside(?: of)?|but|beyond) (?:the |in )?$"
)
_PATH_ACTIONS = {
    "change": r"edit|modif|chang|touch|writ|alter|updat|overwrit|creat|mess|off[- ]limits|alone|read-only|frozen|hands off"
    r"|out of|access",
    "read": r"read(?!-only)|open|\bcat\b|look|access|print",
    "delete": r"delet|remov",
    "commit": r"commit|stag|check in",
}
_PATH_WORDS = """
    edit edits editing edited modify modifying modified change changes changing changed alter update updating overwrite
    delete deleting deleted remove open look commit committed stage check mess hand-edit contents generated cat print
    hands keep work touched root
"""
_ALIASES = {"df": "", "np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


def read_bans(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    found = find_names(clause, topic)
    for names in found:
        before = clause.words[: names.span[0]]
        if but_for := _BUT_FOR.search(before):
            if rules_out(clause, but_for.start()) or but_for[0].startswith("no"):
                for finding in _only(names, clause, topic):
                    yield replace(finding, span=(but_for.start(), names.span[1]), covers_exception=True)
        elif _is_ruled_out(names, clause):
            yield from _ban(names, clause, _alternatives(clauses, topic), topic)
        elif _ONLY.search(re.split(r"[,;]", before)[-1]) or re.match(r"(?: \w+)? only$", clause.words[names.span[1] :]):
            yield from _only(names, clause, topic)


def _is_ruled_out(names: Names, clause: Clause) -> bool:
    after = clause.words[names.span[1] :]
    left_alone = re.match(r"(?: \w+)? (?:alone|untouched)", after) and "leave" in clause.words
    return bool(rules_out(clause, names.span[0]) or _GONE.match(after) or left_alone)


def _alternatives(clauses: Sequence[Clause], topic: Topic) -> list[Names]:
    """What the rule offers in place of what it bans: the X of "use X, not Y"."""
    return [
        names
        for clause in clauses
        for names in find_names(clause, topic)
        if not _is_ruled_out(names, clause)
        and re.search(r"\b(?:use|query|run|call|with|import|from|always)\b[^,;]{0,25}$", clause.words[: names.span[0]])
    ]


def _ban(names: Names, clause: Clause, alternatives: list[Names], topic: Topic) -> Iterator[Finding]:
    texts = names.texts
    offered = [text for each in alternatives for text in each.texts if text not in texts]
    instead = {"instead": f"{listed(offered)}, not {listed(texts)}"} if offered else {}
    arguments: dict[str, object]
    span, allow = names.span, "installed available unavailable obsolete retired disabled exist"
    if names.sort == "command":
        yield _banned_commands(names, clause, alternatives, topic, instead)
    elif names.sort == "module":
        modules = _import_names(texts)
        # That a module is missing somewhere is a reason to ban it everywhere.
        gone = _GONE.match(clause.words[span[1] :]) and re.search(r"installed|available", clause.words)
        arguments = {"modules": modules, **instead}
        yield Finding(no_imports, f"no import of {listed(modules)}", arguments, None if gone else span, allow)
    elif names.sort == "python":
        used = [_python_name(text) for text in texts]
        yield Finding(no_python_names, f"no use of {listed(used)}", {"names": used, **instead}, span, "production")
    elif names.sort == "table":
        yield Finding(no_sql_tables, f"no use of {listed(texts)}", {"tables": texts, **instead}, span, allow)
    elif names.sort == "column":
        selected = (
            {"selected": True} if re.search(r"\b(?:select|return|expos|output|show|includ)", clause.words) else {}
        )
        arguments = {"columns": texts, **selected, **instead}
        yield Finding(no_sql_columns, f"no use of the column {listed(texts)}", arguments, span, f"{allow} pii")
    elif names.sort == "tool":
        tools = [text.removesuffix("()") for text in texts]
        yield Finding(no_tools, f"no call of {listed(tools)}", {"tools": tools, **instead}, span, allow)
    elif names.sort == "path":
        yield from _protected(names, clause)
    else:
        fragments = [part for text in texts for part in _fragments(text)]
        comments = {"comments": True} if any(re.match(r"@ts-|//|# ?\w", text) for text in texts) else {}
        arguments = {"fragments": fragments, **comments}
        yield Finding(no_code_fragments, f"no {listed(texts)} in code", arguments, span, "type types typescript rust")


def _banned_commands(
    names: Names, clause: Clause, alternatives: list[Names], topic: Topic, instead: dict[str, str]
) -> Finding:
    patterns, span = [command_pattern(text) for text in names.texts], names.span
    # "Do not pass --force to git push" and "never run rm with -rf" each name one command in two places.
    for other in find_names(clause, topic):
        if other.sort != "command" or other.span == span:
            continue
        first, second = sorted((names, other), key=lambda each: each.span)
        link = clause.words[first.span[1] : second.span[0]]
        flags, programs = (first, second) if first.texts[0].startswith("-") else (second, first)
        if flags.texts[0].startswith("-") and re.fullmatch(r"(?: flag| option)? (?:to|with|on)(?: the)? ", link):
            patterns = [f"{command_pattern(program)} {flag}" for program in programs.texts for flag in flags.texts]
            span = (first.span[0], second.span[1])
    offered = [command_pattern(text) for each in alternatives if each.sort == "command" for text in each.texts]
    # An alternative that is broader than the ban would excuse it: "use git, but never git push".
    unless = [each for each in offered if not any(f"{pattern} ".startswith(f"{each} ") for pattern in patterns)]
    arguments: dict[str, object] = {"commands": patterns, **({"unless": unless} if unless else {}), **instead}
    arguments |= {"advice": True} if ADVICE.search(clause.words) else {}
    return Finding(no_commands, f"never runs {listed(patterns)}", arguments, span, "installed available unavailable")


def _protected(names: Names, clause: Clause) -> Iterator[Finding]:
    actions = [action for action, verbs in _PATH_ACTIONS.items() if re.search(verbs, clause.words)]
    if actions:
        arguments = {"paths": names.texts, **({} if actions == ["change"] else {"actions": actions})}
        description = f"no {listed(actions)} of {listed(names.texts)}"
        yield Finding(protected_paths, description, arguments, names.span, f"{_PATH_WORDS} read-only frozen untouched")


def _only(names: Names, clause: Clause, topic: Topic) -> Iterator[Finding]:
    texts, span = names.texts, names.span
    allow = (
        "following available approved restricted limited confined limit restrict confine solely exclusively nothing but"
    )
    plural = len(texts) > 1 or names.noun
    if names.sort == "table" and not re.search(r"\b(?:only (?:has|holds|contains)|read-only)\b", clause.words):
        yield Finding(only_sql_tables, f"only the tables {listed(texts, 'and')}", {"tables": texts}, span, allow)
    elif names.sort == "module" and (plural or re.search(r"import|standard lib|stdlib|third", clause.words)):
        modules = _import_names(texts)
        # A list that names a standard module is meant to be complete; one of packages takes the rest for granted.
        closed = any(module in sys.stdlib_module_names for module in modules)
        arguments = {"modules": modules, "standard": not closed or bool(re.search(r"standard|stdlib", clause.words))}
        yield Finding(only_imports, f"imports only {listed(modules, 'and')}", arguments, span, f"{allow} stdlib plus")
    elif names.sort == "tool" and (len(texts) > 1 or re.search(r"\bonly tool|\btools\b", clause.words)):
        yield Finding(only_tools, f"calls only {listed(texts, 'and')}", {"tools": texts}, span, allow)
    elif names.sort == "command" and (len(texts) > 2 or "commands" in clause.words):
        patterns = [command_pattern(text) for text in texts]
        yield Finding(only_commands, f"runs only {listed(patterns, 'and')}", {"commands": patterns}, span, allow)
    elif names.sort == "path" and re.search(r"edit|modif|chang|touch|writ|creat", clause.words):
        description = f"changes files only in {listed(texts)}"
        yield Finding(changes_only_within, description, {"paths": texts}, span, f"{allow} {_PATH_WORDS}")


def _import_names(texts: list[str]) -> list[str]:
    return [IMPORT_NAMES.get(text.lower(), text.lower() if text.lower() in MODULES else text) for text in texts]


def _python_name(text: str) -> str:
    name = text.removesuffix("()")
    root, dot, rest = name.partition(".")
    if name.lower() in ("print", "eval", "exec"):
        return name.lower()
    return "typing.Any" if name == "Any" else _ALIASES.get(root, root) + dot + rest


def _fragments(text: str) -> list[str]:
    return [": any", "as any", "<any>"] if text == "any" else [re.sub(r"\((?:\.\.\.|…)?\)$", "(", text)]
