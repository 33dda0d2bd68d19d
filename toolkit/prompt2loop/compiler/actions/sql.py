"""Read rules about SQL."""

import re
from collections.abc import Iterator, Sequence

from prompt2loop.checks import sql_rules as checks
from prompt2loop.compiler.actions.findings import Finding, banned, find_phrases, listed, says, wanted
from prompt2loop.compiler.actions.lexicon import SQL_DIALECTS
from prompt2loop.compiler.actions.names import find_names
from prompt2loop.compiler.actions.reach import demands, rules_out
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import Clause

_LANGUAGE = rf"(?:(?:{'|'.join(SQL_DIALECTS)})(?: sql)?|(?:ansi |standard )?sql)"
_QUERY = rf"(?:{_LANGUAGE}(?: (?:query|statement|code))?|query)"
_VERBS = "INSERT|UPDATE|DELETE|DROP|ALTER|TRUNCATE|CREATE|GRANT|REVOKE|MERGE|REPLACE|PRAGMA|ATTACH"
_VERB_GROUPS = {"DDL": ["CREATE", "ALTER", "DROP", "TRUNCATE"], "DML": ["INSERT", "UPDATE", "DELETE", "MERGE"]}
_CONSTRUCTS = {
    "CROSS JOIN": r"cross[- ]joins?|cartesian (?:joins?|products?)",
    "NATURAL JOIN": r"natural joins?",
    "RIGHT JOIN": r"right (?:outer )?joins?",
    "FULL JOIN": r"full (?:outer )?joins?",
    "LEFT JOIN": r"left (?:outer )?joins?",
    "comma join": r"(?:implicit|comma(?:-separated)?)[- ]joins?",
    "JOIN": r"(?:(?<=no )|(?<=use )|(?<=any )|(?<=avoid )|(?<=or )|^)joins?",
    "subquery": r"sub-?quer(?:y|ies)|sub-?selects?|nested (?:selects?|queries)",
    "CTE": r"ctes?|common table expressions?|(?-i:WITH) clauses?",
    "window function": r"window functions?",
    "UNION": r"(?-i:UNIONs?)(?! ALL)",
    "DISTINCT": r"(?-i:(?:SELECT )?DISTINCT)",
    "HAVING": r"(?-i:HAVING)",
    "OFFSET": r"(?-i:OFFSET)",
    "ILIKE": r"ilike",
}
_READ_ONLY = (
    r"reads?[- ]?only|stick to selects?|only (?:ever )?(?:\w+ ){0,2}?(?-i:SELECT)s?(?! \*)"
    r"|only (?:\w+ )?select (?:statements?|quer(?:y|ies))"
    r"|selects?(?: statements?| quer(?:y|ies))?[- ]only|(?:be|is) an? (?:single |plain )?(?-i:SELECT)(?! \*)"
    r"|nothing but selects?|only (?:ever )?read (?:data|from the database)"
)
_WRITES = (
    r"(?:modif(?:y|ies|ying)|chang(?:e|es|ing)|alter(?:s|ing)?|mutat(?:e|es|ing)|writ(?:e|es|ing) to)(?: or \w+)? "
    r"(?:the |any )?(?:data(?:base)?|db|rows)(?: or (?:the )?schema)?|write (?:operations|queries|statements)|writes"
)
_SOUNDS_LIKE_SQL = re.compile(
    rf"\b(?:{_VERBS})\b[^.]{{0,200}}\b(?:{_VERBS}|TABLE)\b|\b(?:D[DM]L|SELECTs|ORDER BY)\b"
    r"|(?i:select(?:ing)? \*|\b(?:(?:sub-?)?quer(?:y|ies)|ctes?|cross join|database|db|warehouse|truncate)\b"
    r"|\b(?:limit|where|order by) clause|\bstatements? per\b|\b(?:select|insert|update|delete|drop) statements?)"
)


def read_sql(clause: Clause, clauses: Sequence[Clause], topic: Topic) -> Iterator[Finding]:
    rule = " ".join(each.text for each in clauses)
    if not (topic.sql or _SOUNDS_LIKE_SQL.search(rule)):
        return
    # A search engine takes queries too, and a check that the reply is SQL would reject every one of those.
    if topic.sql or re.search(r"(?i)statement|database|db", rule):
        yield from _form(clause, rule.lower(), topic)
    yield from _clauses(clause, topic)
    yield from _statements(clause, topic)
    yield from _style(clause, topic)


def _form(clause: Clause, rule: str, topic: Topic) -> Iterator[Finding]:
    alone = wanted(
        clause,
        rf"(?:only|just|nothing but) (?:(?:with|output|return|the|a|one|single|raw|bare|final|valid) )*{_QUERY}"
        r"(?= ?$|[,:(]| (?:and|with|without|in|as|itself|text)\b)"
        rf"|{_QUERY} (?:only|alone|and nothing else)(?= ?$|[,:(])"
        rf"|(?:raw|bare) {_QUERY}(?= ?$|[,:(]| (?:and|with|without|only)\b)",
    )
    if alone and re.search(
        r"\b(?:repl|respon|answer|output|return|give|send|print|emit|write)|^(?:only|just|raw|sql|nothing)",
        clause.words,
    ):
        strict = (
            r"\b(?:raw|bare|plain|nothing else|markdown|fences?|backticks|code blocks?|as[- ]is|as it is|directly"
            r"|straight|verbatim)\b"
        )
        asks_fence = topic.wants_fence or wanted(clause, r"code block|fenced?")
        arguments: dict[str, object] = {"fence": False} if re.search(strict, rule) and not asks_fence else {}
        allow = "nothing but explanation explanations commentary prose markdown fences itself text back me"
        yield Finding(checks.sql_alone, "only the SQL query", arguments, alone, allow)
    valid = wanted(clause, rf"(?:syntactically )?(?:valid|correct|legal|parse?able|well-formed) {_LANGUAGE}")
    if not valid and re.search(r"\b(?:sql|quer(?:y|ies))\b", clause.words):
        valid = wanted(
            clause, r"syntactically (?:valid|correct)|(?:must|should|has to|needs to) (?:\w+ )?(?:parse|be valid)"
        )
        valid = valid or banned(clause, r"syntax errors?")
    if valid and demands(clause):
        arguments = {"dialect": topic.dialect} if topic.dialect else {}
        plural = re.search(r"\b(?:any|all|every|each|queries)\b", clause.words)
        allow = "syntax errors error cleanly dialect"
        yield Finding(checks.sql_parses, "valid SQL", arguments | ({} if plural else {"required": True}), valid, allow)
    one = wanted(clause, rf"(?:one|1|a single) (?:{_LANGUAGE} |select |read-only |valid )*(?:statement|query)")
    several = banned(
        clause,
        rf"(?:(?:multiple|several|more than one|two|stacked|chained|stack|chain|batch) )+(?:{_LANGUAGE} )?"
        r"(?:statements?|quer(?:y|ies))|multi-statement",
    )
    if one and re.search(r"\b(?:response|reply|answer|output) (?:must|should) be\b", clause.words) and topic.sql:
        yield Finding(checks.sql_alone, "only the SQL query", {}, one)
    if span := several or (
        one if re.search(r"\b(?:only|exactly|single|per|at a time|most|just|max)\b", clause.words) else None
    ):
        allow = "per exactly most max request question turn message semicolons semicolon separated"
        yield Finding(checks.sql_one_statement, "one SQL statement", {}, span, allow)


def _clauses(clause: Clause, topic: Topic) -> Iterator[Finding]:
    if not (demands(clause) or rules_out(clause, 0)):
        return
    yield from _limit(clause)
    verbs = [verb for verb in ("UPDATE", "DELETE", "SELECT") if says(clause, rf"{verb}s?")]
    allow = "update updates delete deletes selects filter"
    column = re.search(
        r"\b(?:filter(?:s|ed|ing)?|scoped?|restrict(?:ed)?|condition|predicate|where clause) (?:\w+ ){0,3}?"
        r"(?:on|by|to) (?:the )?`?([a-z]+_\w+|(?<=`)\w+)"
        r"|\bWHERE `?(\w+_\w+)|`?\b(\w+_\w+)`? (?:filter|predicate|condition|in (?:the|its|every) WHERE)",
        clause.text,
        re.IGNORECASE,
    )
    if column and (span := wanted(clause, re.escape(column[0].replace("`", "").strip()))):
        name = column[1] or column[2] or column[3]
        tables = [
            text for names in find_names(clause, topic) if names.sort == "table" for text in names.texts if text != name
        ]
        arguments = {"column": name, **({"tables": tables} if tables else {})}
        allow = f"{allow} against where {' '.join(tables).lower()}"
        yield Finding(
            checks.sql_filters_on, f"a filter on {name}", arguments, span, allow, whole="=" not in clause.text
        )
        return
    for name, pattern in (
        ("WHERE", r"(?-i:WHERE)(?= ?$|,| clause| condition| on| in)|where clause"),
        ("ORDER BY", r"order by(?= ?$|,| clause| on| in)"),
    ):
        if (span := wanted(clause, pattern)) and not re.search(
            r"\b(?:in|inside|of) (?:the|a|your) $", clause.words[: span[0]]
        ):
            arguments = {"clause": name, **({"verbs": verbs} if verbs else {})}
            yield Finding(checks.sql_clause, f"a {name} clause", arguments, span, allow)


def _limit(clause: Clause) -> Iterator[Finding]:
    keyword = wanted(clause, r"(?-i:LIMIT)(?: \d+)?|limit clause|(?:an?|row) limit")
    about_rows = [each for each in clause.quantities if each.noun.startswith(("row", "record", "result"))]
    if not keyword and not (about_rows and re.search(r"\b(?:limit|cap|quer(?:y|ies)|return)", clause.words)):
        keyword = says(clause, r"(?-i:LIMIT)") if clause.quantities and clause.negated else None
        if not keyword:
            return
    quantity = next(iter(about_rows or clause.quantities), None)
    bound = clause.required(quantity) if quantity else None
    most = bound.counts[1] if bound else None
    if not quantity and (quoted := re.search(r"LIMIT (\d{1,9})", clause.text)):
        most = int(quoted[1])
    if (quantity and most is None) or re.search(r"\bdefault", clause.words):
        return
    spans = [span for span in (keyword, quantity and (quantity.start, quantity.end)) if span]
    span = (min(start for start, _ in spans), max(end for _, end in spans))
    arguments: dict[str, object] = {"at_most": most} if most else {}
    if (
        most
        and keyword
        and re.search(
            r"^(?:the |any )?limit\b.*\b(?:must|should|may|can)|\b(?:never|not) (?:use|set)",
            clause.text.lower().replace("`", ""),
        )
    ):
        arguments["required"] = False
    totals = bool(re.search(r"aggregat|\bcount", clause.exception))
    if totals or (about_rows and not says(clause, "(?-i:LIMIT)|limit clause")):
        arguments["aggregates"] = False
    allow = (
        "lack lacks missing limit cap capped rows row selects per append keep most unless except aggregate aggregates"
    )
    yield Finding(
        checks.sql_limit,
        f"a LIMIT of at most {most}" if most else "a LIMIT",
        arguments,
        span,
        allow,
        covers_exception=totals,
    )


def _statements(clause: Clause, topic: Topic) -> Iterator[Finding]:
    about_data = re.search(
        r"\b(?:sql|quer(?:y|ies)|database|db|select|statements?|warehouse|replica|access|connection)",
        clause.text.lower(),
    )
    names_table = any(names.sort in ("table", "path") for names in find_names(clause, topic))
    span = wanted(clause, _READ_ONLY) or banned(
        clause, rf"{_WRITES}|anything (?:but|other than|except) (?:an? )?selects?"
    )
    if (
        span
        and (about_data or len(clause.words) < 30)
        and not names_table
        and not re.search(r"\bonly select (?:the|col)", clause.words)
    ):
        allow = "selects stay remain keep connection replica nothing but"
        yield Finding(
            checks.sql_read_only,
            "read-only SQL",
            {},
            span,
            allow,
            covers_exception="select" in clause.exception.lower(),
        )
    if says(clause, r"without|unless|with no|lacks?|missing"):
        return
    verb = rf"(?:{_VERBS}|DDL|DML)s?(?: (?:TABLE|INTO|FROM|DATABASE))?"
    for span in find_phrases(clause, rf"{verb}(?:(?:,? (?:or|and|nor) |, ?| ?/ ?){verb})*"):
        written = clause.restore(clause.cased[span[0] : span[1]])
        verbs = re.findall(rf"{_VERBS}|DDL|DML", written.upper())
        is_keyword = (
            re.search(r"[A-Z]{3}|`", written)
            or len(verbs) > 2
            or re.match(r" (?:statements?|quer)", clause.words[span[1] :])
        )
        shouted = clause.cased.isupper() and len(verbs) == 1 and not re.search(r"DROP|TRUNCATE|STATEMENT", clause.cased)
        if rules_out(clause, span[0]) and is_keyword and not shouted:
            verbs = list(dict.fromkeys(each for verb in verbs for each in _VERB_GROUPS.get(verb, [verb])))
            yield Finding(
                checks.no_sql_statements, f"no {listed(verbs)}", {"verbs": verbs}, span, "rows operations ddl dml"
            )


def _style(clause: Clause, topic: Topic) -> Iterator[Finding]:
    star = banned(
        clause,
        r"select(?:ing)? ?\*(?: from)?|select[- ]star|star[- ]selects?|select(?:ing)? all (?:the )?columns"
        r"|(?:\*|asterisk|wildcard)(?= (?:in|to) (?:an? |the )?select)",
    )
    explicit = wanted(
        clause,
        r"(?:list|name|spell out|specify|enumerate) (?:out )?(?:the |all |every |each |your )*columns?(?: names)?"
        r"(?: you need)? (?:explicitly|by name)|explicit column (?:names|lists?)"
        r"|explicitly (?:list|name) (?:the )?columns",
    )
    if span := star or explicit:
        yield Finding(checks.no_select_star, "no SELECT *", {}, span, "production lazy")
    for construct, pattern in _CONSTRUCTS.items():
        if span := banned(clause, pattern):
            yield Finding(checks.no_sql_construct, f"no {construct}", {"construct": construct}, span)
    if re.search(r"\b(?:sql|quer(?:y|ies))\b", clause.words) and (span := banned(clause, r"(?:sql |inline )?comments")):
        yield Finding(checks.no_sql_construct, "no comments in SQL", {"construct": "comment"}, span)
    if span := banned(clause, r"(?-i:[A-Z_]{3,}\(\))(?:(?:,? or |, )(?-i:[A-Z_]{3,}\(\)))*"):
        names = re.findall(r"[A-Z_]{3,}(?=\()", clause.restore(clause.cased[span[0] : span[1]]))
        yield Finding(checks.no_sql_functions, f"no {listed(names)}", {"names": names}, span)
    if says(clause, r"keywords?") and demands(clause):
        for upper, pattern in (
            (True, r"upper[- ]?cased?|capitals|capitali[sz]ed?|(?:all[- ])?caps"),
            (False, r"lower[- ]?cased?"),
        ):
            if span := wanted(clause, pattern):
                description = f"SQL keywords in {'capitals' if upper else 'lower case'}"
                yield Finding(checks.sql_keyword_case, description, {"upper": upper}, span)
                break
    ending = re.search(r"\b(?:end|ends|terminat\w+|trailing|finish|close)\b", clause.words)
    if ending and (span := says(clause, r"(?:trailing )?(?:semi-?colons?|;)")):
        needed = not rules_out(clause, span[0])
        description = f"{'a' if needed else 'no'} semicolon after the SQL"
        yield Finding(checks.sql_semicolon, description, {"wanted": needed}, span, "terminate terminated finish close")
