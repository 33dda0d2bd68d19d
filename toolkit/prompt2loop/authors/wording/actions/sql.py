"""Read rules about SQL."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, given
from prompt2loop.authors.wording.actions.lexicon import SQL_DIALECTS
from prompt2loop.checks.builtin import sql_rules as checks
from prompt2loop.checks.builtin.sql_names import sql_filters_on
from prompt2loop.wording import listed

_LANGUAGE = rf"(?:(?:{'|'.join(SQL_DIALECTS)})(?: sql)?|(?:ansi |standard )?sql)"
_QUERY = rf"(?:{_LANGUAGE}(?: (?:query|statement|code))?|query)"
_VERBS = "INSERT|UPDATE|DELETE|DROP|ALTER|TRUNCATE|CREATE|GRANT|REVOKE|MERGE|REPLACE|DDL|DML"
_VERB = rf"(?:{_VERBS})s?(?: (?:TABLE|INTO|FROM|DATABASE))?"
_VERB_GROUPS = {"DDL": ["CREATE", "ALTER", "DROP", "TRUNCATE"], "DML": ["INSERT", "UPDATE", "DELETE", "MERGE"]}
_SOUNDS_LIKE_SQL = (
    rf"(?-i:(?:{_VERBS})s?\b[^.]{{0,200}}\b(?:{_VERBS}|TABLE)s?|D[DM]L|SELECTs|ORDER BY|DROP is|LIMIT$)"
    r"|select(?:ing)? \*"
    r"|star selects?|select[- ]star"
    r"|(?:sub-?)?quer(?:y|ies)|ctes?|cross joins?|database|db|warehouse|truncate|(?:limit|where|order by) clause"
    r"|statements? per|mutating statements|(?:select|insert|update|delete|drop) statements?"
)
_ONLY_SQL = (
    rf"(?:only|just|nothing but) (?:(?:with|output|return|the|a|one|single|raw|bare|final|valid) )*{_QUERY}"
    r"(?= ?$|[,:(]| (?:and|with|without|in|as|itself|text)\b)"
    rf"|{_QUERY} (?:only|alone|and nothing else)(?= ?$|[,:(])"
    rf"|(?:raw|bare) {_QUERY}(?= ?$|[,:(]| (?:and|with|without|only)\b)"
    rf"|(?:response|reply|answer|output) (?:must|should) be (?:one|a single|an?) {_LANGUAGE} (?:query|statement)(?= ?$)"
)
_GIVES = r"repl(?:y|ies)|respon\w+|answers?|outputs?|return|give|send|print|emit|write|^(?:only|just|raw|sql|nothing)"
_UNFENCED = r"raw|bare|plain|nothing else|markdown|fences?|backticks|code blocks?|as[- ]is|directly|straight|verbatim"
_READ_ONLY = (
    r"reads?[- ]?only|read access only|(?:stick to|nothing but) selects?|selects?(?: statements"
    r"| queries)?,? and nothing else"
    r"|only (?:ever )?(?:\w+ ){0,2}?(?-i:SELECT)s?(?! \*)"
    r"|only (?:\w+ )?select (?:statements?|quer(?:y|ies))"
    r"|selects?(?: statements?| quer(?:y|ies))?(?:[- ]only| is the only statement)"
    r"|(?:be|is) an? (?:single |plain )?(?-i:SELECT)(?! \*)|only (?:ever )?read(?: data| from the database|$)"
)
_WRITES = (
    r"(?:modif(?:y|ies|ying)|chang(?:e|es|ing)|alter(?:s|ing)?|mutat(?:e|es|ing)|writ(?:e|es|ing) to)(?: or \w+)? "
    r"(?:the |any )?(?:data(?:base)?|db|rows)(?: or (?:the )?schema)?|write (?:operations|queries|statements)|writes"
    r"|mutations|mutating (?:statements|queries)"
    r"|anything (?:but|other than|except) (?:an? )?selects?"
)
_STAR = (
    r"select(?:ing)? ?\*(?: from)?|select[- ]star|(?:star|wildcard)[- ]selects?|select(?:ing)? all (?:the )?columns"
    r"|(?:\*|asterisk|wildcard)(?= (?:in|to) (?:an? |the )?select)"
)
_NAMED_COLUMNS = (
    r"(?:list|name|spell out|specify|enumerate) (?:out )?(?:the |all |every |each |your )*columns?(?: names)?"
    r"(?: you need)? (?:explicitly|by name)|explicit column (?:names|lists?)|explicitly (?:list|name) (?:the )?columns"
)
_FILTER = re.compile(
    r"\b(?:filter(?:s|ed|ing)?|scoped?|condition|predicate|where clause) (?:\w+ ){0,3}?(?:on|by) (?:the )?"
    r"`?([a-z]+_\w+|(?<=`)\w+)|\bWHERE `?(\w+_\w+)"
    r"|\b(\w+_\w+)`? (?:filter|predicate|condition|in (?:the|its|every) WHERE)",
    re.IGNORECASE,
)
_CLAUSES = {
    "WHERE": r"(?-i:WHERE)(?= ?$|,| clause| condition| on| in)|where clause",
    "ORDER BY": r"order by(?= ?$|,| clause| on| in)",
}
_LIMIT_WORDS = """
    lack lacks missing limit cap capped rows row selects per append keep most unless except aggregate aggregates
    cancelled ask fetch request retrieve
"""
_STATEMENT_WORDS = "update updates delete deletes selects filter"
_CONSTRUCTS = {
    "CROSS JOIN": r"cross[- ]joins?|cartesian (?:joins?|products?)",
    "JOIN": r"(?:(?<=no )|(?<=use )|(?<=any )|(?<=avoid )|^)joins?",
    "subquery": r"sub-?quer(?:y|ies)|sub-?selects?|nested (?:selects?|queries)",
    "CTE": r"ctes?|common table expressions?|(?-i:WITH) clauses?",
    "UNION": r"(?-i:UNIONs?)(?! ALL)",
}


def is_about_sql(reading: Wording) -> bool:
    return reading.topic.sql or reading.rule_says(_SOUNDS_LIKE_SQL)


def _is_surely_sql(reading: Wording) -> bool:
    """A search engine takes queries too, and a check that the reply is SQL would reject every one of those."""
    return reading.topic.sql or reading.rule_says("database|db")


def _alone(reading: Wording) -> Iterator[Demand]:
    """Reply with only the SQL."""
    span = reading.wants(_ONLY_SQL) if _is_surely_sql(reading) and reading.says(_GIVES) else None
    if span and not reading.topic.wants_json:
        asks_for_fence = reading.topic.wants_fence or reading.wants("code block|fenced?")
        arguments = {"fence": False} if reading.rule_says(_UNFENCED) and not asks_for_fence else {}
        allow = "explanation explanations commentary prose markdown fences itself text me"
        yield Demand(checks.sql_alone, "only the SQL query", arguments, span, allow)


def _valid(reading: Wording) -> Iterator[Demand]:
    """The query must be valid SQLite."""
    span = reading.wants(rf"(?:syntactically )?(?:valid|correct|legal|parse?able|well-formed) {_LANGUAGE}")
    if not span and _is_surely_sql(reading) and reading.says("sql|query|queries"):
        parses = r"syntactically (?:valid|correct)|(?:must|should|has to|needs to) (?:\w+ )?(?:parse|be valid)"
        span = reading.wants(parses) or reading.bans("syntax errors?")
    if span and reading.demands:
        is_optional = reading.says("any|all|every|each|queries|or")
        arguments = given(dialect=reading.topic.dialect, required=not (is_optional or reading.topic.wants_json))
        yield Demand(checks.sql_parses, "valid SQL", arguments, span, "syntax errors error cleanly dialect")


def _one_statement(reading: Wording) -> Iterator[Demand]:
    """Write exactly one statement."""
    several = r"(?:(?:multiple|several|more than one|two|stacked|chained|stack|chain|batch) )+"
    span = reading.bans(rf"{several}(?:{_LANGUAGE} )?(?:statements?|query|queries)|multi-statement")
    if not span and reading.says("only|exactly|single|per|at a time|most|just|max"):
        span = reading.wants(rf"(?:one|1|a single) (?:{_LANGUAGE} |select |read-only |valid )*(?:statement|query)")
    if span and (_is_surely_sql(reading) or reading.rule_says("driver")):
        allow = "per exactly most max request question turn message semicolons semicolon separated"
        yield Demand(checks.sql_one_statement, "one SQL statement", {}, span, allow)


def _read_only(reading: Wording) -> Iterator[Demand]:
    """SELECT statements only. Never modify the database."""
    span = reading.wants(_READ_ONLY) or reading.bans(_WRITES)
    of_data = reading.says("sql|query|queries|database|db|selects?|statements?|warehouse|replica|access|connection")
    of_another = reading.named("table") or reading.named("path") or re.match(r"(?!you )\w+ ha(?:ve|s) ", reading.words)
    is_of_columns = reading.says(r"only select (?:the|col\w+)")
    if span and (of_data or len(reading.words) < 30) and not (of_another or is_of_columns):
        allow, covers = "selects stay remain connection replica type", "select" in reading.clause.exception.lower()
        yield Demand(checks.sql_read_only, "read-only SQL", {}, span, allow, covers_exception=covers)


def _banned_statements(reading: Wording) -> Iterator[Demand]:
    """Never generate DROP or DELETE."""
    if reading.says("without|unless|with no|lacks?|missing") or reading.named("table"):
        return
    for span in reading.spans(rf"{_VERB}(?:(?:,? (?:or|and|nor) |, ?| ?/ ?){_VERB})*"):
        written = reading.written(span)
        verbs = re.findall(_VERBS, written.upper())
        # In a sentence that is all capitals, "DO NOT CREATE" names no statement.
        stands_out = re.search("[A-Z]{3}|`", written) and (not reading.clause.cased.isupper() or "DROP" in verbs)
        is_keyword = stands_out or len(verbs) > 2 or re.match(r" (?:statement|quer)", reading.words[span[1] :])
        if is_keyword and reading.rules_out(span[0]):
            verbs = list(dict.fromkeys(each for verb in verbs for each in _VERB_GROUPS.get(verb, [verb])))
            yield Demand(
                checks.no_sql_statements, f"no {listed(verbs)}", {"verbs": verbs}, span, "rows operations changes"
            )


def _limit(reading: Wording) -> Iterator[Demand]:
    """Every query needs a LIMIT. Return at most 100 rows."""
    clause = reading.clause
    rows = [each for each in clause.quantities if each.noun.startswith(("row", "record", "result"))]
    keyword = reading.wants(r"(?-i:LIMIT)(?: \d+)?|limit clause|(?:an?|row) limit")
    if not keyword and clause.quantities and clause.negated:
        keyword = reading.says("(?-i:LIMIT)")
    caps_rows = rows and reading.says(r"limit|cap|query|queries|returns?")
    if not (keyword or caps_rows) or not reading.demands or reading.says("defaults?"):
        return
    spans = [keyword] if keyword else []
    most = int(quoted[1]) if (quoted := re.search(r"LIMIT (\d{1,9})", clause.text)) else None
    if quantity := next(iter(rows or clause.quantities), None):
        if (most := reading.most(quantity)) is None:
            return
        spans.append((quantity.start, quantity.end))
    arguments = given(at_most=most)
    if most and reading.says(r"^(?:the |any )?limit (?:clause )?(?:must|should|may|can)|(?:never|not) (?:use|set)"):
        arguments["required"] = False
    excepts_totals = bool(re.search(r"aggregat|\bcount", clause.exception))
    if excepts_totals or not reading.says("(?-i:LIMIT)|limit clause|an? limit"):
        arguments["aggregates"] = False
    span = (min(start for start, _ in spans), max(end for _, end in spans))
    description = f"a LIMIT of at most {most}" if most else "a LIMIT"
    yield Demand(checks.sql_limit, description, arguments, span, _LIMIT_WORDS, covers_exception=excepts_totals)


def _required_clauses(reading: Wording) -> Iterator[Demand]:
    """Never DELETE without a WHERE. Always filter on tenant_id."""
    if not reading.demands:
        return
    named = _FILTER.search(reading.clause.text)
    if named and (span := reading.wants(re.escape(named[0].replace("`", "")))):
        column = named[1] or named[2] or named[3]
        tables = [text for names in reading.named("table") for text in names.texts if text != column]
        allow, whole = f"{_STATEMENT_WORDS} where {' '.join(tables).lower()}", "=" not in reading.clause.text
        arguments = given(column=column, tables=tables)
        yield Demand(sql_filters_on, f"a filter on {column}", arguments, span, allow, whole=whole)
        return
    verbs = [verb for verb in ("UPDATE", "DELETE", "SELECT") if reading.says(f"{verb}s?")]
    for name, pattern in _CLAUSES.items():
        lacks = reading.says(f"with no (?:{pattern})") if re.match("never |do not |no ", reading.words) else None
        span = reading.wants(pattern) or lacks
        if span and not re.search(r"\b(?:in|inside|of) (?:the|a|your) $", reading.words[: span[0]]):
            yield Demand(checks.sql_clause, f"has {name}", given(clause=name, verbs=verbs), span, _STATEMENT_WORDS)


def _constructs(reading: Wording) -> Iterator[Demand]:
    """Never use SELECT *. No subqueries."""
    if span := reading.bans(_STAR) or reading.wants(_NAMED_COLUMNS):
        yield Demand(checks.no_select_star, "no SELECT *", {}, span, "production lazy list star asterisk wildcard")
    comments = {"comment": r"(?:sql |inline )?comments"} if reading.says("sql|query|queries") else {}
    for construct, pattern in (_CONSTRUCTS | comments).items():
        if span := reading.bans(pattern):
            yield Demand(checks.no_sql_construct, f"no {construct} in SQL", {"construct": construct}, span)


SQL_READERS: list[Reader] = [
    _alone,
    _valid,
    _one_statement,
    _read_only,
    _banned_statements,
    _limit,
    _required_clauses,
    _constructs,
]
