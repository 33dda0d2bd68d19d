"""Read what a clause bans, or allows alone, among the things that it names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from prompt2loop.authors.wording.actions.demands import Demand, Wording, given
from prompt2loop.authors.wording.actions.lexicon import CUSTOMARY_NAMES, IMPORT_NAMES, MODULES, word_set
from prompt2loop.authors.wording.actions.names import NameList
from prompt2loop.authors.wording.actions.shell import command_pattern, is_about_advice
from prompt2loop.authors.wording.actions.tools import called_any
from prompt2loop.checks.builtin.code_fragments import no_code_fragments
from prompt2loop.checks.builtin.path_rules import changes_only_within, protected_paths
from prompt2loop.checks.builtin.python_rules import no_imports, no_python_names
from prompt2loop.checks.builtin.shell_rules import no_commands
from prompt2loop.checks.builtin.sql_names import no_sql_tables
from prompt2loop.checks.literals import verbatim
from prompt2loop.records import Span
from prompt2loop.wording import listed

_GONE = re.compile(
    r"(?: (?:tables?|columns?|modules?|library|packages?|tools?|commands?|directory|folder|files?))? "
    r"(?:(?:is|are) (?:(?P<missing>not installed|not available|unavailable)|deprecated|obsolete|retired|disabled)"
    r"|(?:does|do) not exist|(?:must|should) (?:not|never) be \w+ed)\b"
)
_GONE_WORDS = "installed available unavailable obsolete retired disabled exist"
_ONLY = re.compile(
    r"\b(?:only|solely|exclusively|(?:stick|restricted|limited|confined) to|(?:limit|restrict|confine) \w+(?: \w+)? to"
    r"|keep (?:\w+ ){1,2}(?:inside|within)|nothing but|(?:allowed|permitted|approved) \w+(?::| are))(?!\w)"
)
_ONLY_WORDS = "following available approved restricted limited confined limit restrict confine solely exclusively"
_ALL_BUT = re.compile(
    r"\b(?:any(?:thing|where)?|no(?:thing)?|files?|changes|edits|tables?|imports?|tools?|commands?)\b[\w -]{0,40},? "
    r"(?:except(?: for)?|other than|apart from|besides|outside(?: of)?|but|beyond) (?:the |in )?$"
)
_OFFERS = re.compile(r"\b(?:use|query|run|call|with|import|from|always)\b[^,;]{0,25}$")
_RUNNER = re.compile(r"(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm) exec|python3? -m|uvx|npx")
_FILTERS = word_set("cat head tail grep rg sed awk less find ls")
_CHANGES_A_TABLE = "insert|update|delete|drop|alter|truncate|modify|modified|changed?|write to|add|read-only"
_CHANGES = r"edit|modif|chang|touch|writ|alter|updat|overwrit"
_PATH_ACTIONS = {
    "change": rf"{_CHANGES}|off[- ]limits|read-only|access",
    "read": r"read(?!-only)|open|access",
    "delete": r"delet|remov",
    "commit": r"commit|stag",
}
_PATH_WORDS = """
    edit edits editing edited modify modifying modified change changes changing changed alter update updating overwrite
    delete deleting deleted remove open commit committed stage contents generated treat touched root read-only
"""
_SPELLINGS = {
    "rust": r"\w+!$|\.unwrap\(|#\[",
    "javascript": r"console\.|@ts-|debugger$",
    "python": r"# ?(?:type:|noqa)",
}
# Each list of names is weighed against every other, and a clause with more of them is pasted data.
_MOST_LISTS = 16


def read_bans(reading: Wording) -> Iterator[Demand]:
    for names in reading.names if len(reading.names) <= _MOST_LISTS else ():
        yield from (replace(each, sort=names.sort) for each in _read_list(names, reading))


def _read_list(names: NameList, reading: Wording) -> Iterator[Demand]:
    before = reading.words[: names.span[0]]
    if all_but := _ALL_BUT.search(before):
        if reading.rules_out(all_but.start()) or all_but[0].startswith("no"):
            yield from _only_paths(names, reading, (all_but.start(), names.span[1]), covers_exception=True)
    elif _is_banned(names, reading):
        yield from _BANS[names.sort](names, reading) if names.sort in _BANS else ()
    elif _ONLY.search(re.split(r"[,;]", before)[-1]):
        yield from _only_paths(names, reading, names.span, covers_exception=False)


def _only_paths(names: NameList, reading: Wording, span: Span, *, covers_exception: bool) -> Iterator[Demand]:
    if names.sort == "path" and re.search(_CHANGES, reading.words):
        description, allow = f"changes only {listed(names.texts, 'and')}", f"{_ONLY_WORDS} {_PATH_WORDS}"
        yield Demand(changes_only_within, description, {"paths": names.texts}, span, allow, "", covers_exception)


def _is_banned(names: NameList, reading: Wording) -> bool:
    after = reading.words[names.span[1] :]
    is_fixed = names.sort == "path" and re.match(r"(?: \w+)? (?:is|are|as) read-only", after)
    return bool(reading.rules_out(names.span[0]) or _GONE.match(after) or is_fixed)


def _alternatives(reading: Wording) -> Iterator[NameList]:
    """What the rule offers in place of what it bans: the X of "use X, not Y"."""
    for clause in reading.rule:
        sibling = replace(reading, clause=clause)
        for names in sibling.names:
            if not _is_banned(names, sibling) and _OFFERS.search(clause.words[: names.span[0]]):
                yield names


def _instead(names: NameList, reading: Wording) -> str:
    offered = [text for each in _alternatives(reading) for text in each.texts if text not in names.texts]
    return f"{listed(offered)}, not {listed(names.texts)}" if offered else ""


def _ban_commands(names: NameList, reading: Wording) -> Iterator[Demand]:
    patterns, span = [command_pattern(text) for text in names.texts], names.span
    # "Do not pass --force to git push" and "never run rm with -rf" each name one command in two places.
    for other in reading.named("command"):
        first, second = sorted((names, other), key=lambda each: each.span)
        link = reading.words[first.span[1] : second.span[0]]
        flags, programs = (first, second) if first.texts[0].startswith("-") else (second, first)
        if flags.texts[0].startswith("-") and re.fullmatch(r"(?: flag| option)? (?:to|with|on)(?: the)? ", link):
            patterns = [f"{command_pattern(program)} {flag}" for program in programs.texts for flag in flags.texts]
            span = (first.span[0], second.span[1])
    if " -" in patterns[0]:  # the "-f" of "git push --force or -f" is git's
        patterns = [f"{patterns[0].partition(' -')[0]} {each}" if each[0] == "-" else each for each in patterns]
    if all(re.fullmatch(r"-\w+", pattern) for pattern in patterns):
        return  # a short flag means something else to every program
    offered = [
        command_pattern(text) for each in _alternatives(reading) if each.sort == "command" for text in each.texts
    ]
    # An alternative that is broader than the ban would excuse it: "use git, but never git push".
    unless = [each for each in offered if not any(re.match(rf"{re.escape(each)}(?: |$|\d)", one) for one in patterns)]
    unless = list(dict.fromkeys([*unless, *_allowed_forms(patterns, reading)]))
    if "python" in patterns and reading.rule_says("python3") and "python3" not in patterns + unless:
        unless.append("python3")
    if {"curl", "wget"} & set(patterns) and reading.rule_says(r"\| ?(?:sudo )?(?:ba|z)?sh"):
        return  # it is the pipe that is banned
    arguments = given(
        commands=patterns,
        unless=unless,
        instead=_instead(names, reading),
        advice=is_about_advice(reading),
        # No tool for files can take the place of the `tail` in `make | tail`.
        files_only=any(each.sort == "tool" for each in _alternatives(reading)) and set(patterns) <= _FILTERS,
    )
    yield Demand(no_commands, f"never runs {listed(patterns)}", arguments, span, _GONE_WORDS)


def _allowed_forms(patterns: list[str], reading: Wording) -> Iterator[str]:
    """The longer forms of a banned command that the prompt asks for elsewhere: `uv run pytest`, `jest --ci`."""
    is_only_bare = reading.says("directly|bare|plain|raw")
    for offer in map(command_pattern, reading.topic.offers):
        runner = _RUNNER.match(offer)
        for pattern in patterns:
            if runner and (is_only_bare or f"{offer[runner.end() :]} ".startswith(f" {pattern} ")):
                yield runner[0]
            elif offer.startswith(f"{pattern} -") and is_only_bare:
                yield offer


def _ban_modules(names: NameList, reading: Wording) -> Iterator[Demand]:
    modules = _import_names(names)
    # That a module is missing somewhere is a reason to ban it everywhere.
    gone = _GONE.match(reading.words[names.span[1] :])
    span = None if gone and gone["missing"] else names.span
    # Those who prefer pytest to unittest still take their mocks from it.
    besides = ["unittest.mock"] if "unittest" in modules and not reading.rule_says(r"\S*mock\w*") else []
    arguments = given(modules=modules, besides=besides, instead=_instead(names, reading))
    yield Demand(no_imports, f"no import of {listed(modules)}", arguments, span, _GONE_WORDS)


def _ban_python_names(names: NameList, reading: Wording) -> Iterator[Demand]:
    used = [_python_name(text) for text in names.texts]
    arguments = given(names=used, instead=_instead(names, reading))
    yield Demand(no_python_names, f"no use of {listed(used)}", arguments, names.span, "production committed")


def _ban_tables(names: NameList, reading: Wording) -> Iterator[Demand]:
    if reading.says(_CHANGES_A_TABLE) and not reading.says("query|read|select|join|use|touch"):
        return  # it may still be read
    arguments = given(tables=names.texts, instead=_instead(names, reading))
    yield Demand(no_sql_tables, f"no use of the table {listed(names.texts)}", arguments, names.span, _GONE_WORDS)


def _ban_tools(names: NameList, reading: Wording) -> Iterator[Demand]:
    tools = [text.removesuffix("()") for text in names.texts]
    made, expected = called_any(tools), verbatim(_instead(names, reading) or f"no call of {listed(tools)}")
    form = {
        "when": "calls",
        "require": f"not {made}",
        "say": f"tool call: expected {expected}, got a call of {{{made}[0].name}}",
    }
    yield Demand("no_tools", f"no call of {listed(tools)}", form, names.span, _GONE_WORDS)


def _ban_paths(names: NameList, reading: Wording) -> Iterator[Demand]:
    if actions := [action for action, verbs in _PATH_ACTIONS.items() if re.search(verbs, reading.words)]:
        arguments = given(paths=names.texts, actions=actions != ["change"] and actions)
        yield Demand(
            protected_paths, f"no {listed(actions)} of {listed(names.texts)}", arguments, names.span, _PATH_WORDS
        )


def _ban_fragments(names: NameList, reading: Wording) -> Iterator[Demand]:
    fragments = []
    for text in names.texts:
        fragments += [": any", "as any", "<any>"] if text == "any" else [re.sub(r"\((?:\.\.\.|…)?\)$", "(", text)]
    spelt = (
        language for language, pattern in _SPELLINGS.items() if any(re.match(pattern, each) for each in names.texts)
    )
    language = next(spelt, reading.topic.language)
    comments = any(re.match(r"@ts-|//|# ?\w", text) for text in names.texts)
    arguments = given(
        fragments=fragments,
        language=language != "any" and language,
        comments=comments,
        edits_only=reading.topic.is_guide,
    )
    allow = "type types typescript rust comments committed"
    yield Demand(no_code_fragments, f"no {listed(names.texts)} in code", arguments, names.span, allow)


_BANS = {
    "command": _ban_commands,
    "module": _ban_modules,
    "python": _ban_python_names,
    "table": _ban_tables,
    "tool": _ban_tools,
    "path": _ban_paths,
    "fragment": _ban_fragments,
}


def _import_names(names: NameList) -> list[str]:
    texts = [re.sub(r"^from (\S+) import ", r"\1.", text) for text in names.texts]
    return [IMPORT_NAMES.get(text.lower(), text.lower() if text.lower() in MODULES else text) for text in texts]


def _python_name(text: str) -> str:
    name = text.removesuffix("()")
    root, dot, rest = name.partition(".")
    if name.lower() in ("eval", "exec"):
        return name.lower()
    return CUSTOMARY_NAMES.get(root, root) + dot + rest
