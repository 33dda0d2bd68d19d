"""Gather what the sentences of a prompt say about the reply's keys and fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from prompt2loop.checks.json_fields import field_from_input, key_style, no_nesting
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood, parse_text
from prompt2loop.compiler.grammar.vocabulary import OUTPUT
from prompt2loop.compiler.structured.absence import Absence, main_part
from prompt2loop.compiler.structured.coverage import is_covered
from prompt2loop.compiler.structured.examples import Examples
from prompt2loop.compiler.structured.formats import Formats, Parsed
from prompt2loop.compiler.structured.mentions import KEY_WORD, KeyList, Mention, find_key_lists, find_mentions
from prompt2loop.compiler.structured.needs import Ask, Keys, Need
from prompt2loop.compiler.structured.phrase import Phrase
from prompt2loop.compiler.structured.schemas import child
from prompt2loop.compiler.structured.strings import date_format
from prompt2loop.compiler.structured.values import read_value
from prompt2loop.records import Declined, Rule

_ROOT = re.compile(
    r"\b(?:json|yaml)[- ](object|array|list|dict\w*|mapping)|\b(object|array|list)s? (?:of \w+ )?(?:in|as) json"
    r"|\b(array|list) of json|\b(?:top[- ]level|root)\b[^,]*? (?:be|is) an? (?:json )?(object|array|list)|json(对象|数组)"
)
_EACH = re.compile(
    r"\b(?:each|every|per|all)\b (?:\w+ ){0,2}?(?:objects?|items?|elements?|entr(?:y|ies)|records?)\b|\bobjects\b|, each\b"
)
_OTHER_KEYS = re.compile(
    rf"\b(?:extra|additional|other|new|more|further|unknown|unexpected|unlisted|made-up|own|invent\w*|add\w*(?: any)?)"
    rf" (?:[\w-]+ )?{KEY_WORD}|\b(?:invent|add|no|any|make up) (?:any )?(?:others|extras)\b"
    rf"|{KEY_WORD} (?:beyond|other than|besides|outside|except|(?:that|which) (?:is|are) not)"
)
_ONLY_KEYS = re.compile(
    rf"\b(?:exactly|only|just|precisely|solely|single|nothing but)\b(?: (?!json\b)[\w-]+){{0,4}} {KEY_WORD}|{KEY_WORD} only\b"
    r"|\b(?:exactly|only|just) (?:has |have |contains? |includes? )?(?=[\ue000-\uf8ff])"
)
_REQUIRED = re.compile(
    r"\b(?:required|mandatory|compulsory|present|be (?:there|included|set|filled)|always (?:include|set|fill))|^(?:always )?set\b"
)
_DECLARES = re.compile(rf"\b(?:{KEY_WORD}|json|yaml|schema|object|structure)\b|字段")
_STYLES = {
    "snake_case": "snake[_ -]?case",
    "camelCase": "camel[_ -]?case",
    "PascalCase": "pascal[_ -]?case",
    "kebab-case": "kebab[_ -]?case",
    "lower case": "lower[- ]?case",
    "upper case": "upper[- ]?case|all caps",
}


@dataclass
class Reading:
    """The state of one pass over a prompt. A pass needs the names that an earlier one found."""

    formats: Formats
    fields: list[str]  # paths
    is_short: bool  # too few rules to tell from their company what they are about
    needs: list[Need] = field(default_factory=list)
    keys: list[Keys] = field(default_factory=list)
    closing: list[tuple[Rule, bool]] = field(default_factory=list)  # rules against other keys, and whether that is all
    declined: list[Declined] = field(default_factory=list)
    absence: Absence = field(default_factory=Absence)
    lists: set[str] = field(default_factory=set)
    _container: str = ""  # the object whose keys a list is about to declare
    _items: list[tuple[int, str]] = field(default_factory=list)  # (column, path) of the declarations above
    _last: tuple[int, list[str]] = (0, [])  # the line and the fields that were last spoken of

    @property
    def is_structured(self) -> bool:
        return bool({"json", "yaml"} & {*self.formats.demands, *(self.formats.mentioned if self.is_short else ())})

    @property
    def root(self) -> str:
        return "[]" if "" in self.lists else ""

    def read(self, rule: Rule, clause: Clause, column: int) -> None:
        if clause.about_input or clause.mood in (Mood.REASON, Mood.QUESTION):
            return
        stated, clause = clause, main_part(clause)
        self._read_root(rule, clause)
        declared = self._read_declaration(rule, clause, column)
        lists = (
            [] if declared and not re.search(rf"objects?|{KEY_WORD}", clause.words) else list(find_key_lists(clause))
        )
        lists = [each for each in lists if not declared or each.start >= declared[0].end]
        head = lists[0].start if lists else len(clause.words)
        known = {path.rpartition(".")[2] for path in self.fields}
        mentions = [declared[0]] if declared else [each for each in find_mentions(clause, known) if each.start < head]
        placed = [declared] if declared else [(each, self._path(each.name, clause)) for each in mentions]
        placed = [(mention, path) for mention, path in placed if self._is_field(mention, clause)]
        paths = [path for _, path in placed]
        listed = [each for each in lists if self._read_key_list(rule, clause, each, paths)]
        if not listed:
            head = len(clause.words)
        general = not listed and self._read_general(rule, clause, bool(placed))
        if placed:
            self._last = (rule.line, paths)
            self._read_mentions(rule, clause, placed, head, bool(declared))
        elif not listed and not general and self._continues(rule, clause):
            paths = self._last[1]
            for path in paths:
                self._read_phrase(rule, Phrase(clause, _leaf(path), 0, head), path, whole=False)
        if (self.is_structured or paths or re.search(KEY_WORD, clause.words) or self.is_short) and not listed:
            self.absence.read(rule, stated, paths, [mention[1:3] for mention, _ in placed])
        if clause.cased.endswith(":") and (placed or _DECLARES.search(clause.words)):
            self._container = self._parent(clause, paths, len(clause.words))
            self._items = self._items if declared else []

    def _is_field(self, mention: Mention, clause: Clause) -> bool:
        if mention.sure:
            return True
        typed = re.search(r"\b(?:bool|boolean|float|integer|int|string|array|null)\b|between -?\d", clause.words)
        is_lower = clause.cased[0].islower() and not mention.start
        return bool(
            self.is_short
            and (typed or is_lower or self.is_structured)
            and mention.name.islower()
            and (typed or re.search(LITERAL, clause.words) or "one of" in clause.words)
        )

    def _path(self, name: str, clause: Clause) -> str:
        """Where a name lies, or "?" if it could be in several places."""
        paths = [
            path for path in dict.fromkeys(self.fields) if path == name or path.replace("[]", "").endswith(f".{name}")
        ]
        if len(paths) > 1:
            text = clause.text.lower()
            inner = [path for path in paths if "." in path and _leaf(path.rpartition(".")[0]).rstrip("s") in text]
            return inner[0] if len(inner) == 1 else "?"
        return paths[0] if paths else child(self.root, name)

    def _parent(self, clause: Clause, paths: list[str], position: int) -> str:
        """The object that a list of keys belongs to."""
        before = clause.words[: position + 30]
        if paths and paths[-1] != "?":
            is_list = paths[-1] in self.lists or _EACH.search(before) or re.search(r"\b(?:each|every)\b", before)
            return paths[-1].removesuffix("[]") + ("[]" if is_list else "")
        if each := re.search(r"\b(?:each|every) (?:of the )?(\w+)", clause.words[:position]):
            named = [
                path for path in self.fields if _leaf(path).lower().endswith((f"{each[1]}s", f"{each[1][:-1]}ies"))
            ]
            inner = named or sorted(self.lists - {""})
            if not self.root and len(inner) == 1:
                return f"{inner[0]}[]"
            return self.root or ("?" if inner or not re.search(r"json|repl|respons|output", clause.words) else "")
        return self.root

    def _read_root(self, rule: Rule, clause: Clause) -> None:
        match = _ROOT.search(clause.words)
        is_demand = any(other is rule for name in ("json", "yaml") for other, _ in self.formats.demands.get(name, ()))
        if (
            not match
            or clause.doubt
            or clause.forbids(match.start())
            or re.search(LITERAL, clause.words[: match.start()])
        ):
            return
        if not is_demand and not match[4]:
            return
        is_list = bool(re.match("array|list|数组", match[match.lastindex or 0]))
        if is_list:
            self.lists.add("")
            start = match.start(match.lastindex or 0)
            end = re.compile(rf"\b(?:with|each|where|having|containing)\b|{LITERAL}|$").search(clause.words, start)
            phrase = Phrase(clause, "items", start, end.start() if end else len(clause.words))
            asks = [ask for ask in read_value(phrase, is_list=True) if ask.keywords] or [Ask({"type": "array"})]
            self.needs += [Need(rule, "", ask, whole=is_covered(clause)) for ask in asks]
        elif not re.search(r"\b(?:each|every|per)\b|objects", clause.words[: match.end() + 5]):
            self.needs.append(Need(rule, "", Ask({"type": "object"}), whole=is_covered(clause)))

    def _read_declaration(self, rule: Rule, clause: Clause, column: int) -> tuple[Mention, str] | None:
        """Read an item such as "total (number): the amount due" in a list of fields."""
        context = (rule.lead_in or "".join(rule.headings[-1:])).lower()
        in_list = _DECLARES.search(context) and not re.search(r"input|receive|given|tool|argument", context)
        is_first = (rule.statement.startswith(clause.text[:8]) and self._last[0] != rule.line) or rule.form == "table"
        is_nested = bool(self._items) and column > self._items[0][0]
        if (
            not is_first
            or not (in_list or is_nested or rule.form == "table")
            or (not self.is_structured and not self.is_short)
        ):
            return None
        mentions = find_mentions(clause, (), is_item=True)
        if not mentions or mentions[0].start or not re.match(r" ?(?:[:(=—–]|- |$)", clause.words[mentions[0].end :]):
            return None
        name = mentions[0].name
        if name[0].isupper() and not re.match(LITERAL, clause.words) and name not in map(_leaf, self.fields):
            return None  # "Note: ..."
        self._items = [each for each in self._items if each[0] < column]
        if self._items:
            parent = self._items[-1][1]
            path = child(f"{parent}[]" if parent in self.lists else parent, name)
        elif self._container and rule.lead_in:
            path = child(self._container, name)
        else:
            path = self._path(name, clause)
            path = (
                child(self.root, name)
                if path == "?" or (rule.lead_in and "." in path and path not in self.shown)
                else path
            )
        self._items.append((column, path))
        self.fields.append(path)
        lead = parse_text(rule.lead_in)[-1:]
        is_asked = (
            bool(lead) and not lead[0].doubt and not re.search(r"\b(?:may|any of|some of|possible)\b", lead[0].words)
        )
        if (
            (is_asked or is_nested or rule.form == "table" or re.search(KEY_WORD, context))
            and "?" not in path
            and not (lead and lead[0].doubt)
        ):
            self.keys.append(Keys(rule, path.rpartition(".")[0], (name,)))
        return mentions[0], path

    shown: frozenset[str] = frozenset()  # the paths that a sketch shows

    def _read_key_list(self, rule: Rule, clause: Clause, listed: KeyList, paths: list[str]) -> bool:
        words = clause.words
        lead = words[: listed.mentions[0].start]
        says_keys = re.search(rf"\b{KEY_WORD}\b|字段", words[: listed.spans[-1][1]])
        is_object = re.search(r"json|yaml|object|\b(?:each|every) \w+", lead) or (
            paths and listed.mentions[0].sure and re.search(r"\b(?:has|have|with|needs?)\b", lead)
        )
        is_known = all(each.name in map(_leaf, self.fields) for each in listed.mentions) and not paths
        is_code = self.is_structured and not paths and all(_is_code(clause, each) for each in listed.mentions)
        is_plain = not all(each.sure for each in listed.mentions)
        if not (says_keys or is_object or is_known or is_code) or (
            is_plain and not re.search("json|yaml|object", lead) and not is_known
        ):
            return False
        if re.search(r"\b(?:values?|one of|start\w*|begin\w*|end\w*|prefix\w*|table|database)\b", lead) or (
            paths and not is_object and not re.search(r"keys|fields|properties", lead)
        ):
            return False
        is_marked = any(_is_code(clause, each) or each.name in map(_leaf, self.fields) for each in listed.mentions)
        if not is_marked and (self.shown or not re.search(r"json|yaml|object|\b(?:keys?|fields?)\b|字段", lead)):
            return False  # "keep the attributes (make, model)" names no keys
        parent = self._parent(clause, paths, listed.start)
        if parent == "?":
            self.declined.append(Declined(rule.id, "it is unclear which object has these keys"))
            return True
        places = [
            child(parent, each.name)
            if parent or not is_known or each.name in self.fields
            else self._path(each.name, clause)
            for each in listed.mentions
        ]
        self._last = (rule.line, places if len(places) == 1 else [])
        is_banned = clause.forbids(listed.mentions[0].start)
        is_only = bool(
            _ONLY_KEYS.search(words)
            or (re.search(r"\bnothing else|no others", words[listed.spans[-1][1] :]) and says_keys)
        )
        if is_banned and re.search(r"other than|besides|beyond|except|apart from", lead):
            self.fields += places
            self.keys.append(Keys(rule, parent, (), closed=True))
        elif clause.doubt:
            self.fields += places
            self.declined.append(Declined(rule.id, clause.doubt))
        elif is_banned:
            self.needs += [Need(rule, place, Ask({"not": {}}), whole=is_covered(clause)) for place in places]
        else:
            self.fields += places
            may = re.search(r"\b(?:allowed|permitted|may|can)\b", lead)
            for place, span in zip(places, listed.spans, strict=True):
                phrase = Phrase(clause, _leaf(place), *span, [each[1:3] for each in listed.mentions])
                self._read_phrase(rule, phrase, place, whole=False)
                self.absence.read_gloss(place, phrase.text)
            names = tuple(each.name for each in listed.mentions if not may)
            parents = {place.rpartition(".")[0] for place in places}
            if len(parents) == 1 and "?" not in places:
                self.keys.append(Keys(rule, parents.pop(), names, closed=is_only and "at least" not in words))
        return True

    def _read_general(self, rule: Rule, clause: Clause, has_field: bool) -> bool:
        """Read a rule about all keys or all values."""
        words = clause.words
        if not (self.is_structured or (self.is_short and re.search(r"\bkeys\b", words))) or clause.condition:
            return False
        whole = is_covered(clause)
        other = _OTHER_KEYS.search(words)
        only = (
            _ONLY_KEYS.search(words)
            if re.search(r"\b(?:these|those|listed|above|below|following|specified|schema|shown)\b", words)
            else None
        )
        if (other and clause.forbids(other.end() - 1)) or (only and not has_field and not clause.doubt):
            self.closing.append((rule, whole))
            return True
        if clause.doubt or has_field:
            return False
        asks = list(_general_asks(clause))
        self.needs += [Need(rule, self.root if ask.keywords else "", ask, whole=whole) for ask in asks]
        if re.search(r"\bdates\b|\b(?:every|each|any) date\b", words) and (
            layout := date_format(clause.text) or "date" * ("iso" in words)
        ):
            dated = [path for path in dict.fromkeys(self.fields) if re.search(r"(?:^|[_.-])date|Date|_on$", path)]
            self.needs += [Need(rule, path, Ask({"format": layout})) for path in dated if not clause.negated]
        elif re.search(r"\b(?:all|every|each) (?:\w+ )?values?\b", words):
            for ask in read_value(Phrase(clause, "", 0, len(words))):
                if ask.function is field_from_input:
                    self.needs += [Need(rule, path, ask, guessed=True) for path in dict.fromkeys(self.fields) or [""]]
                elif ask.keywords.get("type") == "string" and re.match(r"(?:all|every|each) (?:json )?value", words):
                    self.needs.append(Need(rule, self.root, Ask({"additionalProperties": ask.keywords})))
        return bool(asks)

    def _continues(self, rule: Rule, clause: Clause) -> bool:
        """Whether a clause without a name goes on about the last field: "It is never empty", "Max 20 words"."""
        if self._last[0] != rule.line or re.search(
            r"\b(?:the|your) (?:\w+ )?(?:reply|response|output|answer|json)\b", clause.words
        ):
            return False
        return not clause.subject or (
            not re.search(rf"\b{OUTPUT}\b", clause.subject)
            and bool(re.match(r"it|they|this|each|(?:the |\w+ )?(?:values?|options|list)|" + LITERAL, clause.subject))
        )

    def _read_mentions(
        self, rule: Rule, clause: Clause, placed: list[tuple[Mention, str]], end: int, declared: bool
    ) -> None:
        hidden = [mention[1:3] for mention, _ in placed]
        groups = [[placed[0]]]
        for each in placed[1:]:
            between = clause.words[groups[-1][-1][0].end : each[0].start]
            if re.fullmatch(r"(?: fields?)?(?:,? (?:and|or|nor) |, )(?:the )?", between):
                groups[-1].append(each)
            elif re.fullmatch(r" (?:\w+ )?(?:in|of|inside|under) (?:the |each |every )?(?:\w+ (?:in|of) )?", between):
                mention, _ = groups[-1][-1]
                each_of = each[1] in self.lists or re.search("each|every", clause.words[: each[0].start])
                groups[-1][-1] = (mention, child(each[1] + "[]" * bool(each_of), mention.name))
            elif re.search(r"(?:\band|[,;])(?: \w+){0,2} $", between):
                groups.append([each])
            else:
                self.declined.append(Declined(rule.id, "it relates one field to another"))
                return
        starts = [0, *(group[0][0].start for group in groups[1:]), end]
        for group, start, stop in zip(groups, starts, starts[1:], strict=False):
            for mention, path in group:
                if path == "?":
                    self.declined.append(Declined(rule.id, f"`{mention.name}` is the name of more than one field"))
                    continue
                phrase = Phrase(clause, mention.name, start, stop, hidden)
                found = self._read_phrase(rule, phrase, path, whole=not declared)
                required = _REQUIRED.search(phrase.words)
                omits = re.search(r"\b(?:omit\w*|leave out|left out|drop|skip|missing)\b", phrase.words)
                is_required = (required and not clause.forbids(required.start())) or (
                    omits and clause.negated is False and re.search(r"never|not", phrase.words)
                )
                if is_required and not clause.doubt and not declared:
                    self.keys.append(Keys(rule, path.rpartition(".")[0], (_leaf(path),)))
                if found or is_required:
                    self.fields.append(path)

    def _read_phrase(self, rule: Rule, phrase: Phrase, path: str, *, whole: bool) -> bool:
        clause = phrase.clause
        asks = read_value(phrase, is_list=path in self.lists)
        is_choice = (
            clause.mood == Mood.PERMISSION and re.search(r"\b(?:can|may) be\b", clause.words) and not clause.condition
        )
        if is_choice and any("enum" in ask.keywords for ask in asks) and "also" not in clause.words:
            clause = replace(clause, mood=Mood.ORDER)
        if clause.doubt:
            self.declined += [Declined(rule.id, clause.doubt)] * bool(asks)
            return False
        named: list[Any] = [
            *self.fields,
            phrase.name,
            *(value for ask in asks for value in ask.keywords.get("enum", ())),
        ]
        self.needs += [Need(rule, path, ask, whole=whole and is_covered(clause, named)) for ask in asks]
        if any(ask.keywords.get("type") == "array" for ask in asks):
            self.lists.add(path)
        if not asks and phrase.hidden and (phrase.quantities or clause.negated):
            self.declined.append(Declined(rule.id, f"no check fits what it asks of `{phrase.name}`"))
        return bool(asks)


def _leaf(path: str) -> str:
    return path.rpartition(".")[2].removesuffix("[]")


def _is_code(clause: Clause, mention: Mention) -> bool:
    return "_" in mention.name or any(each.quote == "`" for each in clause.literals(mention.start, mention.end))


def _general_asks(clause: Clause) -> Iterator[Ask]:
    words = clause.words
    if re.search(rf"\bkeys\b|\b{KEY_WORD} names?|\b(?:every|each) key\b", words):
        said = [(style, re.search(pattern, clause.text.lower())) for style, pattern in _STYLES.items()]
        wanted = [style for style, match in said if match and not clause.forbids(match.start())]
        yield from (Ask({"style": style}, key_style) for style in wanted[:1] if " or " not in words)
        for quantity in clause.quantities:
            bound = clause.required(quantity)
            if bound and re.fullmatch(r"(?:top-level )?keys", quantity.noun):
                limits = zip(("minProperties", "maxProperties"), bound.counts, strict=True)
                yield Ask({keyword: limit for keyword, limit in limits if limit is not None})
    nested = re.search(r"\bnest(?:ed|ing)?\b", words)
    if (nested and clause.forbids(nested.start()) and not clause.quantities) or re.search(
        r"\bflat(?: json| object|$|[,:])", words
    ):
        yield Ask({"lists": False} if re.search(r"or (?:arrays|lists)|(?:arrays|lists) or", words) else {}, no_nesting)


def read_fields(parsed: Parsed, formats: Formats, examples: Examples) -> Reading:
    lists = {need.field for need in examples.needs if need.ask.keywords.get("type") == "array"}
    fields = list(examples.fields)
    for _ in range(2):  # a rule may speak of a field before the rule that declares it
        reading = Reading(formats, list(fields), len(parsed) <= 4, lists=lists, shown=frozenset(examples.fields))
        previous_end = previous_line = column = 0
        for rule, clauses in parsed:
            if rule.line != previous_line:
                column = rule.start - previous_end - (rule.line - previous_line)
            previous_end, previous_line = rule.end, rule.line + rule.text.count("\n")
            for clause in _table_clauses(rule) if rule.form == "table" else clauses:
                reading.read(rule, clause, column)
        declared = [child(keys.parent, name) for keys in reading.keys for name in keys.required]
        fields = list(dict.fromkeys([*examples.fields, *declared]))
        if not reading.fields and not reading.needs:
            break
    return reading


def _table_clauses(rule: Rule) -> Iterator[Clause]:
    """Read each row of a table of fields as a declaration."""
    header, *rows = (
        [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))] for line in rule.text.splitlines()
    )
    if not re.fullmatch(rf"\W*(?:json )?(?:{KEY_WORD}|name)(?: name)?\W*", header[0].lower()) or re.search(
        "input|tool|param", f"{rule.lead_in}{rule.headings}".lower()
    ):
        return
    for name, *cells in rows:
        if re.search(r"\w", name):
            titles = [title.lower() for title in header[1:]]
            said = [
                ("optional" if re.match("(?i)no|false|opt|$", cell) else "required")
                if "required" in title
                else cell.replace("\\|", "|")
                for title, cell in zip(titles, cells, strict=False)
                if "example" not in title
            ]
            yield from parse_text(f"`{name.strip('`*')}`: {', '.join(filter(None, said))}")
