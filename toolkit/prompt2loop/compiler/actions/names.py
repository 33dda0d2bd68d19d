"""Find the commands, modules, tables, tools and paths that a clause names, and tell which is which."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from prompt2loop.compiler.actions import lexicon
from prompt2loop.compiler.actions.reach import Span
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import VERB, any_of

Sort = Literal["command", "module", "python", "table", "column", "tool", "path", "fragment", ""]

_PROGRAM = any_of(" ".join(lexicon.PROGRAMS))
# Without backticks, "make up" and "go down" are English.
_WORDLIKE = (
    r"(?:(?:make|go)(?= (?:test|build|lint|clean|install|deploy|vet|fmt)\b)|poetry|helm|composer"
    r"|(?:kill|find|tail|python|node|tar)(?= -\w))"
)
_ARGUMENT = (
    rf"(?: (?:--?[a-zA-Z0-9][\w=-]*|{any_of(' '.join(lexicon.SUBCOMMANDS))}(?![\w-])|[0-7]{{3}}\b"
    r"|origin(?: main| master)?\b|[/.](?= |$)))"
)
_CANDIDATE = re.compile(
    rf"(?P<literal>{LITERAL})"
    rf"|(?<![\w./-])(?:(?P<command>(?i:{_PROGRAM})(?![\w/-]|\.\w){_ARGUMENT}{{0,5}}|{_WORDLIKE}{_ARGUMENT}{{1,5}})"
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
_FILE = re.compile(
    r"[\w.*~/-]*(?:/[\w.*-]*|\.(?:lock|json|toml|ya?ml|md|txt|cfg|ini|py|tsx?|jsx?|go|rs|sum|mod|xml|pem|key|csv|sql|sh"
    r"|html|css|tf|tfstate|proto|snap|db|ipynb))|\.[a-z][\w.*-]+|Makefile|Dockerfile|LICENSE|CHANGELOG|node_modules"
)
FILE_VERB = (
    r"\b(?:edit|modif|chang|touch|writ|alter|updat|overwrit|delet|remov|read|open|creat|commit|stag|check in|mess|cat\b"
    r"|access|look|hand-edit|off[- ]limits|stay|leave|keep out|hands off|work)"
)


class _Candidate(NamedTuple):
    text: str
    start: int
    end: int
    quote: str  # "`", '"', or "" for none
    marked: bool  # its quotes or its spelling show that it is code


@dataclass(frozen=True)
class Names:
    """Names of one sort that stand in a list: "`os`, `sys` or `subprocess`"."""

    sort: Sort
    texts: list[str]
    span: Span
    noun: bool  # the clause says what they are: "the `orders` table"


def find_names(clause: Clause, topic: Topic) -> list[Names]:
    found = []
    for group in _lists(clause):
        start, end = group[0].start, group[-1].end
        noun = _noun_beside(
            clause.words[:start], clause.words[end:], topic, marked=group[0].marked, several=len(group) > 1
        )
        sorted_names = [(_sort_of(each, noun, clause, topic), each) for each in group]
        for sort, pairs in groupby(sorted_names, key=lambda pair: pair[0]):
            members = [each for _, each in pairs]
            if sort:
                suffix = ".*" if sort == "table" and clause.words[end:].startswith(" schema") else ""
                texts = [each.text.removeprefix("import ") + suffix for each in members]
                found.append(Names(sort, texts, (members[0].start, members[-1].end), noun == sort))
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
        elif not _NEVER_A_NAME.fullmatch(text.lower()) and re.search("[A-Za-z]", text):
            marked = re.search(r"_|\w\.\w\w|^\.\w|\(\)|^--?\w|/$|^[~/]|\*|[a-z][a-z][A-Z]", text) or "/" in text
            yield _Candidate(text, *match.span(), "", bool(marked))
        elif text.lower() in ("print", "open") and match.start() > 0:
            yield _Candidate(text, *match.span(), "", False)


def _lists(clause: Clause) -> list[list[_Candidate]]:
    lists: list[list[_Candidate]] = []
    for each in _candidates(clause):
        if lists and _BETWEEN.fullmatch(clause.words[lists[-1][-1].end : each.start]):
            lists[-1].append(each)
        else:
            lists.append([each])
    return lists


def _noun_beside(before: str, after: str, topic: Topic, *, marked: bool, several: bool) -> Sort:
    for sort, noun in _NOUNS.items():
        noun = f"{noun}|fields?" if sort == "column" and topic.sql else noun
        follows = re.match(rf" (?:{noun})\b", after)
        # In "the wide tables" the one word is an adjective.
        is_name = (
            follows and (several or not follows[0].endswith("s")) and re.search(r"\bthe (?:old |legacy )?$", before)
        )
        follows = follows if marked or is_name else None
        link = r"(?: (?:you (?:can|may) \w+|allowed|available))?(?::| are:?| is| other than| except| besides| but)"
        if follows or re.search(rf"\b(?:{noun})(?:{link}){'?' if marked else ''} \(?$|\bthe (?:{noun}) $", before):
            return sort
    return "module" if re.search(r"\bimport(?:s|ing)?(?: of| from| only)? $", before) else ""


def _sort_of(name: _Candidate, noun: Sort, clause: Clause, topic: Topic) -> Sort:
    text, before = name.text, clause.words[: name.start]
    is_identifier = bool(re.fullmatch(r"[A-Za-z_][\w.*]*", text))
    about_sql = topic.sql or bool(re.search(r"\b(?:quer(?:y|ies|ying)|join|select|schema)\b", clause.words))
    if re.fullmatch(r"import [\w.]+", text):
        return "module"
    if noun in ("table", "column") and is_identifier:
        return noun if about_sql or (noun == "table" and (name.marked or "the" in before.split())) else ""
    if noun == "tool" and re.fullmatch(r"[\w.-]+(?:\(\))?", text) and text not in lexicon.PROGRAMS:
        return "tool"
    if noun == "module" and re.fullmatch(r"[\w.-]+", text) and not topic.other_language:
        is_known = text.lower().partition(".")[0] in lexicon.MODULES
        return "module" if is_known or (name.marked and (topic.python or "import" in before)) else ""
    if noun == "path" and " " not in text and text != "read-only":
        return "path"
    if _is_command(name, noun, before):
        return "command"
    if sort := _python_sort(name, clause, topic):
        return sort
    if about_sql and name.marked and is_identifier and clause.words[name.end :].startswith(" schema"):
        return "table"
    if _FILE.fullmatch(text) and re.search(FILE_VERB, clause.words) and _is_path(name):
        return "path"
    if text in lexicon.AGENT_TOOLS and (name.quote == "`" or re.search(r"\b(?:use|call|not|of|never) $", before)):
        return "tool"
    if not name.marked and text.lower() not in topic.tables:
        return ""
    return _sort_by_topic(name, clause, topic, about_sql=about_sql)


def _is_command(name: _Candidate, noun: Sort, before: str) -> bool:
    first, *rest = name.text.split()
    if first.startswith("--"):
        return len(first) > 3
    if first in lexicon.PROGRAMS:
        return not re.search(r"\bimport(?:ing)? $", before)
    if first in lexicon.WORDLIKE_PROGRAMS:
        return name.quote == "`" or (bool(rest) and not name.quote) or noun == "command"
    runs = noun == "command" or re.search(r"\b(?:run|running|execute|executing) $", before)
    return bool(runs and name.quote == "`" and re.fullmatch(r"[a-z./][\w./-]*", first))


def _is_path(name: _Candidate) -> bool:
    """Slashes also join words: "and/or", "read/write"."""
    return bool(name.quote) or not re.fullmatch(r"[A-Za-z]+(?:/[A-Za-z]+)+", name.text) or name.text.startswith("src/")


def _python_sort(name: _Candidate, clause: Clause, topic: Topic) -> Sort:
    text = name.text.removesuffix("()")
    root = text.lower().partition(".")[0]
    if topic.other_language or not re.fullmatch(r"\.?[A-Za-z_][\w.-]*", text) or (_FILE.fullmatch(name.text) and root):
        return ""
    about_code = topic.python or bool(
        re.search(r"\b(?:code|scripts?|statements?|calls?|debug\w*|logg\w+)\b", clause.words)
    )
    if text.lower() in ("eval", "exec") or (
        text in lexicon.PYTHON_BUILTINS and (name.quote == "`" or "(" in name.text)
    ):
        return "python"
    if (
        text == "print"
        and about_code
        and not re.search(r"\b(?:not|never|to|and|or|should|must) $", clause.words[: name.start])
    ):
        return "python"
    if re.match(r" (?:statements?|calls?)\b", clause.words[name.end :]) and text.lower() == "print":
        return "python"
    if "." in text and (root in lexicon.MODULES or root in ("np", "pd", "plt")):
        return "module" if text in ("os.path", "urllib.request", "matplotlib.pyplot", "xml.etree") else "python"
    if root in lexicon.UNMISTAKABLE_MODULES and not re.search(r"\b(?:red|giant|about|mention)\b", clause.words):
        return "module"
    if root in lexicon.MODULES and not name.text.endswith(")"):
        beside_module = any(word in lexicon.UNMISTAKABLE_MODULES for word in re.findall(r"[\w-]+", clause.text.lower()))
        is_package = root in lexicon.PACKAGES or root in ("pickle", "os", "sys", "re", "threading")
        if (name.quote == "`" and (topic.python or is_package or root in lexicon.UNMISTAKABLE_MODULES)) or (
            is_package and (beside_module or topic.python)
        ):
            return "module"
        return (
            "module"
            if root == "pickle" or (re.search(r"\bimport(?:ed)?\b|\binstalled\b", clause.words) and is_package)
            else ""
        )
    return "python" if topic.python and (name.text.endswith("()") or text == "Any") and not topic.uses_tools else ""


def _sort_by_topic(name: _Candidate, clause: Clause, topic: Topic, *, about_sql: bool) -> Sort:
    text, before = name.text, clause.words[: name.start]
    if re.fullmatch(r"[A-Za-z_][\w.*]*", text) and not text.isupper():
        reads_from = re.search(r"\b(?:query|querying|join|joining|from|against)\b", before)
        is_gone = re.match(r" (?:is|are) (?:deprecated|obsolete|retired|off[- ]limits)", clause.words[name.end :])
        if text.lower() in topic.tables or (about_sql and (reads_from or is_gone) and "column" not in clause.words):
            return "table"
        if about_sql and re.search(r"\b(?:select|selecting|return|expose|output)\b", before) and name.quote != '"':
            return "column"
    if re.fullmatch(r"(?:df|\w*frame)\.\w+\(\)", text):
        return "python"
    if re.fullmatch(r"[A-Za-z_][\w-]*(?:\(\))?", text) and not text.isupper():
        is_called = re.search(r"\b(?:call|calls|calling|called|invoke|invoking|invoked)\b", clause.words)
        if text.lower() in topic.tools or (is_called and not topic.other_language and name.quote != '"'):
            return "tool"
    is_code = re.search(r"^[.@#!]\w|\w!$|\w\(\)$|^console\.|^#\[|^(?:#|//) ?\w|^[=!]=$|^(?:var|goto|debugger)$", text)
    if (is_code and (name.quote == "`" or text.startswith(("console.", "@ts-")) or text.endswith("()"))) or (
        text in ("any", "unsafe") and name.quote == "`"
    ):
        return "fragment"
    return ""
