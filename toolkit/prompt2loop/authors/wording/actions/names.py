"""Find the commands, modules, tables, tools and paths that a clause names, and tell which is which."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from prompt2loop.authors.wording.actions import lexicon
from prompt2loop.authors.wording.actions.topic import Topic
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.prompts.grammar.matching import any_of
from prompt2loop.prompts.grammar.vocabulary import VERB
from prompt2loop.records import Span

Sort = Literal["command", "module", "python", "table", "column", "tool", "path", "fragment", ""]

_PROGRAM = any_of(" ".join(lexicon.PROGRAMS))
_ARGUMENT = (
    rf"(?: (?:--?[a-zA-Z0-9][\w=-]*|{any_of(' '.join(lexicon.SUBCOMMANDS))}(?![\w-])|[0-7]{{3}}\b"
    r"|origin(?: main| master)?\b|[/.](?= |$)))"
)
_CANDIDATE = re.compile(
    rf"(?P<literal>{LITERAL})"
    rf"|(?<![\w./-])(?:(?P<command>(?i:{_PROGRAM})(?![\w/-]|\.\w){_ARGUMENT}{{0,5}})"
    r"|(?P<word>[\w.*~/@-]*[\w*/](?:\(\))?))"
)
_NEVER_A_NAME = re.compile(
    rf"{VERB}|"
    + any_of("""
        a an the any all no not never nor or and of in on to from with for as at by only other these those this that it
        them is are must should can may do does your our following query join access tables? columns? tools? modules?
        library libraries packages? fields? commands? functions? same right correct new old first next last each every
        instead rather than except e.g i.e etc and/or anything nothing you we please ever either under inside directory
        folder files? which whole entire available allowed relevant appropriate provided given listed wrong one two
        three
    """)
)
_BETWEEN = re.compile(r"(?:,? (?:or|and|nor|and/or) |, ?| ?/ ?)(?:the )?")
_NOUNS: dict[Sort, str] = {
    "table": r"tables?|views?",
    "column": r"columns?",
    "tool": r"tools?",
    "module": r"modules?|library|libraries|packages?|imports?",
    "command": r"commands?|flags?",
    "path": r"director(?:y|ies)|folders?|dirs?",
}
_ANY_NOUN = re.compile(rf"\b(?:{'|'.join(_NOUNS.values())}|fields?|importing|imported)\b")
_FILE = re.compile(
    r"[\w.*~/-]*(?:/[\w.*-]*|\.(?:lock|json|toml|ya?ml|md|txt|cfg|ini|py|tsx?|jsx?|go|rs|sum|mod|xml|pem|key|csv|sql|sh"
    r"|html|css|tf|tfstate|proto|snap|db|ipynb))|\.[a-z][\w.*-]+|Makefile|Dockerfile|LICENSE|CHANGELOG|node_modules"
)
_SPELT_AS_CODE = re.compile(r"[_/*]|\w\.\w\w|^\.\w|\(\)|^--?\w|[a-z][a-z][A-Z]")
_FRAGMENT = re.compile(
    r"^[.@#!]\w|\w(?:!|\(\))$|^(?:#\[|#|//) ?\w|^[=!]=$|^console\.|^(?:var|goto|debugger|any|unsafe)$"
)
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.*]*")
_LIST_FOLLOWS = (
    r" (?:that )?you (?:may|can) \w+ is|(?: (?:(?:that )?you(?: \w+){1,4}?|allowed|permitted|available(?: to you)?))?"
    r"(?::| are(?: (?:limited|restricted|confined) to)?:?| other than| except| besides| but)"
)
_FILE_VERB = (
    r"\b(?:edit|modif|chang|touch|writ|alter|updat|overwrit|delet|remov|read|open|commit|stag|access|off[- ]limits)"
)


class _Candidate(NamedTuple):
    text: str
    start: int
    end: int
    quote: str  # "`", '"', or "" for none
    marked: bool  # its quotes or its spelling show that it is code


class _Named(NamedTuple):
    name: _Candidate
    noun: Sort
    clause: Clause
    topic: Topic

    @property
    def before(self) -> str:
        return self.clause.words[: self.name.start]

    @property
    def after(self) -> str:
        return self.clause.words[self.name.end :]

    @property
    def about_sql(self) -> bool:
        return self.topic.sql or self.clause_says(r"quer(?:y|ies|ying)|join|select|schema")

    def clause_says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.clause.words))


@dataclass(frozen=True)
class NameList:
    """Names of one sort that stand in a list: "`os`, `sys` or `subprocess`"."""

    sort: Sort
    texts: list[str]
    span: Span
    noun: bool  # the clause says what they are: "the `orders` table"


def find_names(clause: Clause, topic: Topic) -> list[NameList]:
    found = []
    has_noun = _ANY_NOUN.search(clause.words)
    for group in _lists(clause):
        noun = _noun_beside(group, clause, topic) if has_noun else ""
        mentions = [_Named(each, noun, clause, topic) for each in group]
        for sort, run in groupby(mentions, key=_sort_of):
            members = [mention.name for mention in run]
            span = (members[0].start, members[-1].end)
            if sort:
                found.append(
                    NameList(sort, [each.text.removeprefix("import ") for each in members], span, noun == sort)
                )
    return found


def _candidates(clause: Clause) -> Iterator[_Candidate]:
    for match in _CANDIDATE.finditer(clause.cased):
        text = match[0]
        if match["literal"]:
            literal = clause.literals(*match.span())[0]
            if literal.quote in ("`", '"') and 0 < len(literal.text.strip()) <= 80:
                yield _Candidate(literal.text.strip(), *match.span(), literal.quote, True)
        elif match["command"]:
            program, space, rest = text.partition(" ")
            yield _Candidate(program.lower() + space + rest, *match.span(), "", True)
        elif text in lexicon.AGENT_TOOLS and match.start() > 0:
            yield _Candidate(text, *match.span(), "", False)
        elif text == "print" or (not _NEVER_A_NAME.fullmatch(text.lower()) and re.search("[A-Za-z]", text)):
            yield _Candidate(text, *match.span(), "", bool(_SPELT_AS_CODE.search(text)))


def _lists(clause: Clause) -> list[list[_Candidate]]:
    lists: list[list[_Candidate]] = []
    for each in _candidates(clause):
        if lists and _BETWEEN.fullmatch(clause.words[lists[-1][-1].end : each.start]):
            lists[-1].append(each)
        else:
            lists.append([each])
    return lists


def _noun_beside(group: list[_Candidate], clause: Clause, topic: Topic) -> Sort:
    """What the clause calls these names: "the orders table", "modules: os, sys", "import numpy"."""
    before, after, marked = clause.words[: group[0].start], clause.words[group[-1].end :], group[0].marked
    for sort, noun in _NOUNS.items():
        noun = f"{noun}|fields?" if sort == "column" and topic.sql else noun
        if follows := re.match(rf" (?:{noun})\b", after):
            is_adjective = len(group) == 1 and follows[0].endswith("s")  # "the wide tables"
            if marked or (re.search(r"\bthe (?:old |legacy )?$", before) and not is_adjective):
                return sort
        if re.search(rf"\b(?:{noun})(?:{_LIST_FOLLOWS}){'?' if marked else ''} \(?$|\bthe (?:{noun}) $", before):
            return sort
    is_imported = re.search(r"\bimport(?:s|ing)?(?: of| from| only)? $", before)
    return "module" if is_imported or re.match(r" \w+ (?:not|never) be imported", after) else ""


def _sort_of(mention: _Named) -> Sort:
    """The surest evidence first: the clause's own noun, then a known name, then the prompt's topic."""
    word = mention.name.text.lower()
    if not (mention.name.marked or mention.noun or word in lexicon.KNOWN_WORDS or word in mention.topic.tables):
        return _as_sql(mention) if "_v" in mention.clause.words else ""
    tests = (_by_noun, _as_command, _as_python, _as_module, _as_path, _as_sql, _as_tool)
    is_fragment = _FRAGMENT.search(mention.name.text) and (
        mention.name.quote == "`" or word.endswith("()") or word.startswith(("console.", "@ts-"))
    )
    return next(filter(None, (test(mention) for test in tests)), "fragment" if is_fragment else "")


def _by_noun(mention: _Named) -> Sort:
    text, noun, topic = mention.name.text, mention.noun, mention.topic
    if noun in ("table", "column") and _IDENTIFIER.fullmatch(text):
        return noun if mention.about_sql or noun == "table" else ""
    if noun == "tool" and re.fullmatch(r"[\w.-]+(?:\(\))?", text) and text not in lexicon.PROGRAMS:
        return "tool"
    if noun == "module" and re.fullmatch(r"[\w.-]+", text) and not topic.other_language:
        is_known = text.lower().partition(".")[0] in lexicon.MODULES
        return (
            "module" if is_known or (mention.name.marked and (topic.python or "import" in mention.clause.words)) else ""
        )
    return "path" if noun == "path" and " " not in text and text != "read-only" else ""


def _as_command(mention: _Named) -> Sort:
    name = mention.name
    first = name.text.split()[0]
    if re.match(r"--?[A-Za-z]", first) or first in lexicon.PROGRAMS:
        is_command = not re.search(r"\bimport(?:ing)? $", mention.before)
    elif first in lexicon.WORDLIKE_PROGRAMS:
        is_command = name.quote == "`" or mention.noun == "command"
    else:
        is_run = mention.noun == "command" or re.search(r"\b(?:run|running|execute|executing) $", mention.before)
        is_command = bool(is_run and name.quote == "`" and re.fullmatch(r"[a-z./][\w./-]*", first))
    return "command" if is_command else ""


def _as_python(mention: _Named) -> Sort:
    """A builtin, or something in a known module: `eval`, `os.system`."""
    name = mention.name
    text = name.text.removesuffix("()")
    if mention.topic.other_language or not _IDENTIFIER.fullmatch(text) or _FILE.fullmatch(name.text):
        return ""
    if text.lower() in ("eval", "exec") or (
        text in lexicon.PYTHON_BUILTINS and (name.quote == "`" or text != name.text)
    ):
        return "python"
    if text == "print":
        is_verb = re.search(r"(?:^|\b(?:not|never|to|and|or|should|must) )$", mention.before)
        about_code = mention.topic.python or mention.clause_says(r"code|scripts?|debug\w*|logg\w+")
        return "python" if (about_code and not is_verb) or re.match(r" (?:statement|call)", mention.after) else ""
    root, dot, _ = text.lower().partition(".")
    if dot and (root in lexicon.MODULES or root in lexicon.CUSTOMARY_NAMES):
        return "module" if text in lexicon.SUBMODULES else "python"
    return "python" if text != name.text and mention.topic.python and not mention.topic.uses_tools else ""


def _as_module(mention: _Named) -> Sort:
    text, topic = mention.name.text.lower(), mention.topic
    if topic.other_language or not (
        text in lexicon.MODULES or re.fullmatch(r"import [\w.]+|from [\w.]+ import \w+", text)
    ):
        return ""
    if text in lexicon.UNMISTAKABLE_MODULES or " " in text:
        return "module"
    is_quoted = mention.name.quote == "`"
    if text not in lexicon.PACKAGES | lexicon.OFTEN_BANNED_MODULES:
        return "module" if is_quoted and topic.python else ""
    has_company = not lexicon.UNMISTAKABLE_MODULES.isdisjoint(re.findall(r"[\w-]+", mention.clause.text.lower()))
    is_used = mention.before.endswith("use ") and re.match(r"$|,| for http", mention.after)
    is_imported = is_used or mention.clause_says(r"import\w*|installed")
    return "module" if is_quoted or has_company or topic.python or is_imported else ""


def _as_path(mention: _Named) -> Sort:
    text = mention.name.text
    # Slashes also join words: "read/write".
    joins_words = not mention.name.quote and re.fullmatch(r"(?!src/)[A-Za-z]+(?:/[A-Za-z]+)+", text)
    return "path" if _FILE.fullmatch(text) and re.search(_FILE_VERB, mention.clause.words) and not joins_words else ""


def _as_sql(mention: _Named) -> Sort:
    name = mention.name
    if not _IDENTIFIER.fullmatch(name.text) or name.text.isupper():
        return ""
    versions = re.findall(r"\b([a-z_]+)_v\d\b", mention.clause.text)  # "orders_v2, never orders"
    if name.text.lower() in mention.topic.tables or (mention.about_sql and name.text in versions):
        return "table"
    if not (name.marked and mention.about_sql):
        return ""
    is_source = re.search(r"\b(?:query|querying|join|joining|from|against)\b", mention.before)
    is_table = is_source or re.match(" (?:is|are) deprecated", mention.after)
    return "table" if is_table and not mention.clause_says("columns?") else ""


def _as_tool(mention: _Named) -> Sort:
    name, topic = mention.name, mention.topic
    if name.text in lexicon.AGENT_TOOLS:
        return "tool" if name.quote == "`" or re.search(r"\b(?:use|call|not|of|never) $", mention.before) else ""
    if not name.marked or name.text.isupper() or not re.fullmatch(r"[A-Za-z_][\w-]*(?:\(\))?", name.text):
        return ""
    is_called = mention.clause_says(r"call(?:s|ing|ed)?|invok\w+") and not topic.other_language and name.quote != '"'
    return "tool" if is_called or name.text.lower() in topic.tools else ""
