"""Read rules about how Python is written."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, given
from prompt2loop.checks.builtin import python_rules as checks
from prompt2loop.records import Span

_BARE_EXCEPT = r"(?:bare|naked|blank|empty|blanket)[- ]excepts?:?|except:(?! ?pass)"
_WILDCARD_IMPORT = r"(?:wildcard|star|\*)[- ]imports?|(?:from \S+ )?import \*"
_IMPORTS_AT_TOP = r"imports (?:\w+ ){0,3}?at the top of (?:the|a|each) (?:file|module)"
_PYTHON = r"python(?: ?3(?:\.\d+)?)?"
_ONLY_PYTHON = (
    rf"(?:only|just|nothing but) (?:(?:with|output|return|the|raw|valid) )*{_PYTHON}(?: code| source)?"
    rf"|{_PYTHON}(?: code| source)* only|raw {_PYTHON}"
)
_VALID_PYTHON = (
    rf"(?:syntactically )?(?:valid|correct|legal|runnable|executable|parse?able) {_PYTHON}(?: syntax)?"
    rf"|pars(?:es?|e?able) as {_PYTHON}|{_PYTHON} (?:\w+ ){{0,2}}(?<!not )(?:parses|compiles)|ast\.parse(?:\(\))?"
)
_VALID_CODE = (
    r"syntactically (?:valid|correct)|valid syntax"
    r"|(?:must|should|has to|needs to) (?:at least |\w+ly )?(?:parse|compile)"
)
_THIRD_PARTY = (
    r"(?:(?:third|3rd)[- ]party|external|non-?standard|pip(?:-installed)?|pypi|outside) "
    r"(?:python )?(?:librar(?:y|ies)|libs?|packages?|dependenc(?:y|ies)|deps|modules?|imports?)"
)
_STANDARD = r"(?:python(?:'s)? )?(?:standard[- ]lib(?:rary)?|std ?lib|built-?in modules)"
_HINTS = (
    r"(?:fully )?type[- ]?(?:hint(?:s|ed|ing)?|annotat(?:ions?|ed))|annotate(?=.*(?:function|param|arg|type))"
    r"|fully[- ]typed"
    r"|return types?"
)
_DESCRIBED = re.compile(
    r" (?:must|should|are|is)\b(?! (?:be )?(?:\w+ly )?(?:required|mandatory|present|a must|used))"
    r"|: (?!required|mandatory|always|yes)"
)
_DEFINITION_WORDS = """
    def defs signature signatures parameter parameters params argument arguments args value values type types public
    class classes members their typed describing explaining what short brief one-line google numpy google-style
    numpy-style sphinx pep 257 start begin starts document documented top-level docstring docstrings hint hints
    annotation annotations
"""


def is_about_python(reading: Wording) -> bool:
    return not reading.topic.other_language or bool(reading.says("python"))


def _constructs(reading: Wording) -> Iterator[Demand]:
    """No bare excepts. Imports go at the top of the file."""
    spans = {
        "bare except": reading.bans(_BARE_EXCEPT),
        "wildcard import": reading.bans(_WILDCARD_IMPORT),
        "import inside a function": reading.wants(_IMPORTS_AT_TOP),
    }
    for name, span in spans.items():
        if span:
            yield Demand(
                checks.no_python_construct, f"no {name}", {"construct": name}, span, "production catch go place"
            )


def _syntax(reading: Wording) -> Iterator[Demand]:
    """The code must be valid Python. Reply with Python only."""
    only = None if reading.says(rf"{_STANDARD}|use|install|support") else reading.wants(_ONLY_PYTHON)
    span = only or reading.wants(_VALID_PYTHON)
    if not span and reading.topic.python and not reading.topic.sql and not reading.rule_says("json|yaml|xml"):
        span = reading.wants(_VALID_CODE) or reading.bans(r"syntax ?errors?")
    if not span or not (reading.demands or reading.rules_out(span[0])):
        return
    of_any_code = reading.says(
        r"(?:any|all|every|each) (?:\w+ )?(?:code|snippet|block|example)|snippets|examples|blocks"
    )
    says = reading.rule_says if reading.clause.subject == "it" else reading.says
    of_reply = only or says(r"repl(?:y|ies)|respon\w+|answers?|outputs?|return|send|hand in|submit")
    required = bool(of_reply) and not (of_any_code or reading.says("or") or reading.topic.wants_json)
    bare = required and bool(
        only or reading.rule_says(r"nothing else|no (?:prose|explanations?|commentary)|exec(?:'?e?d)?|as[- ]is")
    )
    description = "only Python code" if bare else "Python with no syntax error"
    allow = "syntax errors error cleanly parse parses compiles 3 " + " ".join(re.findall(r"3\.\d+", reading.words))
    whole = not reading.rule_says("runnable|executable")
    yield Demand(checks.python_parses, description, given(required=required, bare=bare), span, allow, whole=whole)


def _standard_library(reading: Wording) -> Iterator[Demand]:
    """Use only the standard library. No third-party packages."""
    if any(not reading.rules_out(names.span[0]) for names in reading.named("module")):
        return
    beyond = reading.bans(rf"(?:outside(?: of)?|beyond|other than|except|but|not in|not part of) (?:the )?{_STANDARD}")
    span = beyond or (None if reading.clause.exception else reading.bans(_THIRD_PARTY))
    if not span and reading.says(r"only|stick|nothing but|restrict\w*|limit\w*|just|pure"):
        span = reading.wants(_STANDARD)
    if span:
        allow = "available installed restrict restricted limit limited pure"
        description = "imports only the standard library"
        yield Demand(checks.only_imports, description, {}, span, allow, covers_exception=bool(beyond))


def _required(reading: Wording, pattern: str) -> Span | None:
    """Where the clause asks for a thing to be there, and does not just head a topic with it or say what it is like."""
    spans = reading.spans(pattern) if reading.demands else ()
    return next(
        (span for span in spans if not (reading.rules_out(span[0]) or _DESCRIBED.match(reading.words, span[1]))), None
    )


def _type_hints(reading: Wording) -> Iterator[Demand]:
    """Every function needs type hints."""
    span = _required(reading, _HINTS)
    if not span:
        return
    arguments = given(public=bool(reading.says("public")))
    of_returns, of_parameters = reading.says(r"returns?"), reading.says(r"(?:param|arg|input)\w*")
    if bool(of_returns) != bool(of_parameters) and not reading.says("including|signatures?"):
        arguments["parameters" if of_returns else "returns"] = False
    whole = not reading.says("members?|variables?|attributes?")
    yield Demand(
        checks.python_type_hints, "type hints on every function", arguments, span, _DEFINITION_WORDS, whole=whole
    )


def _docstrings(reading: Wording) -> Iterator[Demand]:
    """Give each function a docstring."""
    span = _required(reading, r"doc ?strings?")
    functions, classes = reading.says("functions?|methods?|defs?"), reading.says("class|classes")
    is_general = functions or classes or reading.says("every|always|required|mandatory|include|add")
    if not span or not is_general or reading.says("keep|update|in docstrings?"):
        return
    arguments = given(classes=bool(classes), public=bool(reading.says("public")))
    if classes and not functions:
        arguments["functions"] = False
    whole = not reading.says(r"(?:google|numpy|sphinx|pep|style|format|describ|explain|module)[\w-]*")
    yield Demand(
        checks.python_docstrings, "a docstring in each definition", arguments, span, _DEFINITION_WORDS, whole=whole
    )


PYTHON_READERS: list[Reader] = [_constructs, _syntax, _standard_library, _type_hints, _docstrings]
