"""Read rules about how Python is written."""

import re
from collections.abc import Iterator, Sequence

from prompt2loop.checks import python_rules as checks
from prompt2loop.compiler.actions.findings import Finding, banned, find_phrases, says, wanted
from prompt2loop.compiler.actions.names import find_names
from prompt2loop.compiler.actions.reach import Span, demands, rules_out
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import Clause

# Each construct with the ways to say it, and whether those could mean something else where the topic is not Python.
_CONSTRUCTS = [
    (
        "bare except",
        r"(?:bare|naked|blank|empty|blanket)[- ]excepts?:?|except:(?! ?pass)"
        r"|except (?:with no|without an?) (?:exception )?(?:type|class)",
        False,
    ),
    (
        "catch-all except",
        r"except (?:base)?exception:?|catch(?:ing)? (?:the )?(?:generic|broad|base|bare) exceptions?"
        r"|(?:broad|catch-all) except(?:ions?|s)?",
        False,
    ),
    (
        "except that only passes",
        r"except: ?pass|(?:silently )?swallow(?:ing)? (?:exceptions|errors)(?: silently)?",
        True,
    ),
    ("wildcard import", r"(?:wildcard|star|\*)[- ]imports?|(?:from \S+ )?import \*", False),
    ("relative import", r"relative imports?", False),
    (
        "import inside a function",
        r"(?:local|inline|function-level) imports?"
        r"|imports? (?:inside|within|in) (?:of )?(?:a )?functions?(?: bod(?:y|ies))?",
        False,
    ),
    ("mutable default argument", r"mutable defaults?(?: (?:arg(?:ument)?s?|param(?:eter)?s?|values?))*", False),
    ("recursion", r"recursion|recursive (?:functions?|calls?|solutions?)", False),
    ("global statement", r"global (?:statements?|keyword|variables|state)|globals|global(?=$|,)", True),
    ("assert statement", r"assert(?:s| statements?)?", True),
    ("lambda", r"lambdas?(?: (?:functions?|expressions?))?", True),
    ("class", r"(?:defin(?:e|ing) )?classes", True),
    ("f-string", r"f-?strings?", False),
    ("for loop", r"for[- ]loops?|(?<!while )(?<!while-)(?<!nested )(?:explicit )?loops", True),
    ("while loop", r"while[- ]loops?|(?<!for )(?<!for-)(?<!nested )(?:explicit )?loops", True),
    ("comprehension", r"(?:list )?comprehensions", False),
    ("walrus operator", r"walrus(?: operator)?", True),
    ("match statement", r"match(?:/case)? statements?", True),
]
_SOUNDS_LIKE_CODE = r"`|\b(?:python|code|except|keyword|statements?|functions?|operator|loops?|lambdas)\b"
_PYTHON = r"python(?: ?3(?:\.\d+)?)?"
_VALID = (
    rf"(?:syntactically )?(?:valid|correct|legal|runnable|executable|parse?able) {_PYTHON}(?: syntax)?"
    rf"|pars(?:es?|e?able) as {_PYTHON}|{_PYTHON} (?:\w+ )?that (?:parses|compiles)|ast\.parse(?:\(\))?"
)
_VALID_CODE = (
    r"syntactically (?:valid|correct)|valid syntax"
    r"|(?:must|should|has to|needs to) (?:at least |actually |always )?(?:parse|compile)"
)
_THIRD_PARTY = (
    r"(?:(?:third|3rd)[- ]party|external|non-?standard|pip(?:-installed)?|pypi|outside) "
    r"(?:python )?(?:librar(?:y|ies)|libs?|packages?|dependenc(?:y|ies)|deps|modules?|imports?)"
)
_STANDARD = r"(?:python(?:'s)? )?(?:standard[- ]lib(?:rary)?|std ?lib|built-?in modules)"
_FUNCTION_WORDS = """
    def defs signature signatures parameter parameters params argument arguments args value values type types public
    class classes members their typed describing explaining what short brief one-line google numpy google-style
    numpy-style sphinx pep 257 start begin starts document documented top-level
"""


def read_python(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    if topic.other_language and not says(clause, "python"):
        return
    is_code = topic.python or bool(re.search(_SOUNDS_LIKE_CODE, clause.text.lower()))
    for construct, pattern, ambiguous in _CONSTRUCTS:
        if (is_code or not ambiguous) and (span := banned(clause, pattern)):
            allow = "production validation catch"
            yield Finding(checks.no_python_construct, f"no {construct}", {"construct": construct}, span, allow)
    if ((keyword := re.search(r"\b(\w+) ?= ?(True|False)\b", clause.text)) and not topic.uses_tools) or (
        keyword and keyword[1] in ("shell", "verify", "inplace")
    ):
        if span := banned(clause, re.escape(keyword[0])):
            arguments = {"keyword": keyword[1], "value": keyword[2]}
            yield Finding(checks.no_python_argument, f"no {keyword[0]}", arguments, span, "subprocess pandas")
    if topic.python and not topic.sql and (span := banned(clause, r"(?:inline |code )?comments")):
        yield Finding(checks.no_python_comments, "no comments in code", span=span)
    yield from _syntax(clause, clauses, topic)
    yield from _imports(clause, topic)
    if demands(clause) or rules_out(clause, 0) or " names are " in clause.words:
        yield from _definitions(clause, topic)


def _syntax(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    rule = " ".join(each.words for each in clauses)
    only = wanted(
        clause,
        rf"(?:only|just|nothing but) (?:with |output |return |the |raw |valid )*{_PYTHON}(?: code| source)?"
        rf"|{_PYTHON}(?: code| source)* only|raw {_PYTHON}",
    )
    only = only if only and not says(clause, rf"{_STANDARD}|use|install|support") else None
    span = only or wanted(clause, _VALID)
    if (
        not span
        and (topic.python or "ast.parse" in rule)
        and not topic.sql
        and not re.search(r"\b(?:json|yaml|xml)\b", rule)
    ):
        span = wanted(clause, _VALID_CODE) or banned(clause, r"syntax ?errors?")
    if not span or not (demands(clause) or rules_out(clause, span[0])):
        return
    whole_reply = re.search(r"\b(?:repl(?:y|ies)|respon\w+|answers?|outputs?|return|send)\b", clause.words)
    some_code = re.search(
        r"\b(?:any|all|every|each) (?:\w+ )?(?:code|snippets?|blocks?|examples?)\b|snippets|examples|blocks",
        clause.words,
    )
    bare = bool(only or re.search(r"nothing else|no (?:prose|explanations?|commentary)|\bexec\b|as[- ]is", rule))
    required = bool(only or whole_reply) and not some_code
    arguments = {key: True for key, value in (("required", required), ("bare", required and bare)) if value}
    description = "only Python code" if "bare" in arguments else "Python with no syntax error"
    allow = "syntax errors error nothing but cleanly entire whole back parse parses"
    yield Finding(
        checks.python_parses,
        description,
        arguments,
        span,
        allow,
        whole=not re.search(r"compile|runnable|executable", rule),
    )


def _imports(clause: Clause, topic: Topic) -> Iterator[Finding]:
    if any(names.sort == "module" and not rules_out(clause, names.span[0]) for names in find_names(clause, topic)):
        return
    beyond = banned(
        clause, rf"(?:outside(?: of)?|beyond|other than|except|but|not in|not part of) (?:the )?{_STANDARD}"
    )
    standard = (
        wanted(clause, _STANDARD)
        if re.search(r"\b(?:only|stick|nothing but|restrict|limit|just|pure)", clause.words)
        else None
    )
    if span := beyond or standard or (None if clause.exception else banned(clause, _THIRD_PARTY)):
        allow = "nothing but available installed restrict restricted limit limited pure"
        yield Finding(
            checks.only_imports, "imports only the standard library", {}, span, allow, covers_exception=bool(beyond)
        )
    elif re.fullmatch(
        r"(?:no imports?(?: statements)?|(?:do not|never) (?:import anything|use (?:any )?imports?(?: statements)?))"
        r"(?: at all| allowed| whatsoever)?",
        clause.words,
    ):
        yield Finding(checks.only_imports, "no imports", {"standard": False})


def _required(clause: Clause, pattern: str) -> Span | None:
    """Where the clause asks for a thing to be there, and does not just head a topic with it or say what it is like."""
    for span in find_phrases(clause, pattern):
        after = clause.words[span[1] :]
        describes = re.match(
            r" (?:must|should|are|is)\b(?! (?:be )?(?:\w+ly )?(?:required|mandatory|present|a must|used))", after
        )
        if not (rules_out(clause, span[0]) or describes or re.match(r": (?!required|mandatory|always|yes)", after)):
            return span
    return None


def _definitions(clause: Clause, topic: Topic) -> Iterator[Finding]:
    words = clause.words
    public = {"public": True} if "public" in words else {}
    hints = r"type[- ]?(?:hint(?:s|ed|ing)?|annotat(?:ions?|ed))|annotate|fully[- ]typed|return types?"
    if span := _required(clause, hints) or banned(clause, r"(?:untyped|unannotated) (?:functions?|defs?)"):
        of_returns, of_parameters = re.search(r"\breturn", words), re.search(r"\b(?:param|arg|signature|input)", words)
        parts = {"parameters": False} if of_returns and not of_parameters and "including" not in words else {}
        parts |= {"returns": False} if of_parameters and not of_returns and "signature" not in words else {}
        if "annotate" not in words.split() or re.search(r"function|param|arg|type", words):
            allow = f"{_FUNCTION_WORDS} docstring docstrings hints annotations annotation hint"
            whole = not re.search(r"member|variable|attribute", words)
            yield Finding(
                checks.python_type_hints, "type hints on every function", parts | public, span, allow, whole=whole
            )
    styled = re.search(r"\b(?:google|numpy|sphinx|pep|style|format|describ|explain)", words)
    if (span := _required(clause, r"doc ?strings?")) and not re.search(r"\b(?:keep|update|in docstrings?)\b", words):
        classes = {"classes": True} if "class" in words else {}
        classes |= {"functions": False} if classes and not re.search(r"function|method", words) else {}
        if re.search(r"function|method|class|def\b|every|always|required|mandatory|include|add", words):
            allow = f"{_FUNCTION_WORDS} hints annotations"
            yield Finding(
                checks.python_docstrings,
                "a docstring in every definition",
                classes | public,
                span,
                allow,
                whole=not styled and "module" not in words,
            )
    for quantity in clause.quantities:
        bound = clause.required(quantity)
        most = bound.counts[1] if bound and not bound.plain and not bound.approximate else None
        if most and quantity.noun.startswith("line") and re.search(r"\b(?:functions?|methods?)\b", words):
            allow = "keep long short length body bodies"
            yield Finding(
                checks.python_function_length,
                f"functions of at most {most} lines",
                {"at_most": most},
                (quantity.start, quantity.end),
                allow,
            )
    yield from _naming(clause, topic)
    named = re.search(
        r"\b(?:function|class) (?:must be |should be )?(?:named|called) `?(\w+)"
        r"|\b(?:name|call) (?:the|your) function `?(\w+)",
        clause.text,
    )
    if (
        named
        and not clause.negated
        and not topic.uses_tools
        and re.search(r"\b(?:define|write|implement|must|should|name|call)\b", words)
    ):
        name = named[1] or named[2]
        yield Finding(checks.python_defines, f"defines {name}", {"name": name}, whole=False)


def _naming(clause: Clause, topic: Topic) -> Iterator[Finding]:
    if re.search(r"\b(?:json|keys?|fields?|columns?|files?)\b", clause.words):
        return
    snake, pascal = wanted(clause, r"snake[_ -]?case"), wanted(clause, r"pascal ?case|capwords")
    for of, noun, span in (
        ("functions", "function|method", snake),
        ("variables", "variable", snake),
        ("classes", "class", topic.python and pascal),
    ):
        if span and re.search(rf"\b(?:{noun})", clause.words):
            allow = "name names named naming variable variables class classes pascalcase snake_case constants"
            yield Finding(checks.python_naming, f"{of} named by convention", {"of": of}, span, allow)
