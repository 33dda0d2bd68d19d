"""Gather what the sentences of a prompt say about the reply's keys and fields."""

import re
from collections.abc import Iterator
from dataclasses import replace

from prompt2loop.authors.wording.structured.absence import main_part, read_absence, read_gloss
from prompt2loop.authors.wording.structured.coverage import is_covered
from prompt2loop.authors.wording.structured.declarations import Declarations, with_columns
from prompt2loop.authors.wording.structured.formats import Formats
from prompt2loop.authors.wording.structured.key_lists import KeyList, find_key_lists, forbids_other_keys, read_top_level
from prompt2loop.authors.wording.structured.mentions import KEY_WORD, FieldName, find_mentions
from prompt2loop.authors.wording.structured.phrase import Phrase
from prompt2loop.authors.wording.structured.shape import Ask, Catalog, Keys, Need, Shape
from prompt2loop.authors.wording.structured.values import read_value
from prompt2loop.checks.schemas import child, leaf, parent_of
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, Parsed
from prompt2loop.records import Declined, Rule

SHORT = 4  # a prompt of so few rules cannot be expected to say "JSON" or to declare its fields

Placed = tuple[FieldName, str]  # a name in a clause, and its path

_REQUIRED = re.compile(
    r"\b(?:required|mandatory|compulsory|present|be (?:there|included|set|filled)|always (?:include|set|fill|return))"
    r"|^(?:always )?(?:set|fill)\b"
)
_OMITTED = re.compile(
    r"\b(?:never|not)\b[^,]*\b(?:omit\w*|leave out|left out|drop\w*|skip\w*|missing|absent|optional)\b"
)
_TECHNICAL = re.compile(
    r"\b(?:bool|boolean|float|integer|int|string|array|null|json|numeric|(?:a|whole) number)\b|between -?\d"
)
_THE_REPLY = re.compile(r"\b(?:the|your) (?:\w+ )?(?:reply|response|output|answer|json)\b|\b(?:keys|dates)\b")
_SAME_FIELD = re.compile(rf"(?:it|they|this|each|these)\b|(?:the |\w+ )?(?:values?|options|list|range)\b|{LITERAL}")
_NO_FIELD = re.compile(r"\b(?:columns?|database|tables?|variables?|param\w*|arguments?|functions?|tools?|files?)\b")
_OF_A_TOOL = re.compile(
    r"\b(?:arguments?|param(?:eter)?s?) (?:of|to|for) (?:the )?(?:`|\w+_\w|\w+ (?:tool|function))"
    r"|[`_]\w*`? (?:argument|param(?:eter)?|tool|calls?)\b"
    r"|\b(?:call(?:s|ing)?|invok\w+|pass(?:ed)? to) (?:to |of )?(?:the )?(?:`[\w.]+`|\w+_\w+|\w+ tool)"
)
_SOURCE_LINE = re.compile(r"""^"\w+": ?"[^"]*", ?"\w+":|\bField\(|^class \w+\(""")
_SOMEBODY_ELSE = re.compile(
    r"(?:our|my|their|the) (?!json|output|repl|respons|answer|result|top|root|only|allowed|parser)"
)


def read_fields(parsed: Parsed, formats: Formats, examples: Shape) -> tuple[Shape, Catalog]:
    """Reads twice, since a rule may speak of a field before the rule that declares it."""
    lists = {need.field for need in examples.needs if need.ask.keywords.get("type") == "array"}
    paths = examples.sketched
    for _ in range(2):
        found, catalog = examples.copy(), Catalog(dict.fromkeys(paths), lists, sketched=frozenset(examples.sketched))
        reader = _FieldReader(found, catalog, formats, is_short=len(parsed) <= SHORT)
        for rule, clauses, column in with_columns(parsed):
            for clause in clauses:
                reader.read(rule, clause, column)
        paths = [*examples.sketched, *(child(keys.parent, name) for keys in found.keys for name in keys.required)]
        if not found.keys and not lists:
            break
    return found, catalog


def _not_on_the_reply(rule: Rule, clause: Clause) -> str:
    if _OF_A_TOOL.search(f"{clause.condition} {clause.text}".lower()) or _OF_A_TOOL.search(rule.lead_in.lower()):
        return "it is about a tool's arguments, not the reply"
    return "it is a sample of code or data, not a sentence" if _SOURCE_LINE.search(clause.text) else ""


class _FieldReader:
    def __init__(self, found: Shape, catalog: Catalog, formats: Formats, *, is_short: bool) -> None:
        self.found, self.catalog = found, catalog
        self.declarations = Declarations(catalog)
        self.demanding = {rule.id for name in ("json", "yaml") for rule, _ in formats.demands.get(name, ())}
        self.is_short = is_short
        self.is_structured = bool(self.demanding or (is_short and {"json", "yaml"} & formats.mentioned))
        self.topic: tuple[int, list[str]] = (0, [])  # a line, and the fields that it last spoke of

    def read(self, rule: Rule, stated: Clause, column: int) -> None:
        clause = main_part(stated)
        if clause.about_input or clause.mood in (Mood.REASON, Mood.QUESTION) or "not matter" in clause.words:
            return
        if reason := _not_on_the_reply(rule, clause):
            if clause.literals() and re.search(r"\b(?:be|is|are)\b|[:=]", clause.words):
                self._decline(rule, reason)
            return
        declared = self._read_declaration(rule, clause, column)
        mentions = [declared[0]] if declared else self._mentions(clause)
        if clause.mood == Mood.STATEMENT and self._is_somebody_elses(clause, mentions):
            return
        self._add(read_top_level(rule, clause, is_demand=rule.id in self.demanding and not declared))
        lists = list(self._key_lists(clause, mentions, declared[0].end if declared else 0))
        end = lists[0].start if lists else len(clause.words)
        placed = [declared] if declared else self._place(rule, clause, [one for one in mentions if one.start < end])
        if placed:
            self.topic = (rule.line, [path for _, path in placed])
            self._read_mentions(rule, clause, placed, end, is_declaration=bool(declared))
        paths = [path for _, path in placed]
        for each in lists:
            self._read_key_list(rule, each, paths)
        if not lists:
            paths = paths or self._read_without_names(rule, clause)
            if paths or self.is_structured or self.is_short:
                read_absence(self.found, rule, stated, paths, [mention.name for mention, _ in placed])
        if clause.cased.endswith(":") and not declared:
            self.declarations.introduce(self.catalog.owner(clause, paths, len(clause.words)) or "")

    def _add(self, needs: list[Need]) -> None:
        self.found.needs += needs
        self.catalog.lists.update(need.field for need in needs if need.ask.keywords.get("type") == "array")

    def _decline(self, rule: Rule, reason: str) -> None:
        self.found.declined.append(Declined(rule.id, reason))

    def _mentions(self, clause: Clause) -> list[FieldName]:
        found = find_mentions(clause, self.catalog.names)
        if _NO_FIELD.search(clause.words) and not re.search(rf"\b(?:json|yaml|{KEY_WORD})\b", clause.words):
            found = [each for each in found if each.name in self.catalog.names]
        if all(each.sure for each in found) or not self.is_short:
            return [each for each in found if each.sure]
        # On its own, "confidence is a float" is about a field, and "Refunds are one of our costs" is not.
        is_choice = re.search(rf"{LITERAL}(?:,| or) {LITERAL}|\bone of", clause.words)
        is_code = not clause.cased[0].isupper() or self.is_structured or clause.words.startswith(("set ", "for "))
        is_field = _TECHNICAL.search(clause.words) or (is_code and is_choice)
        return [each for each in found if each.sure or (is_field and each.name.islower())]

    def _is_somebody_elses(self, clause: Clause, mentions: list[FieldName]) -> bool:
        """As in "our API returns a `status` field"."""
        subject_end = clause.words.find(clause.subject) + len(clause.subject)
        is_field = any(each.start < subject_end for each in mentions) or re.search(KEY_WORD, clause.subject)
        is_on_a_form = not self.is_structured and re.search(
            r" field (?:only )?(?:accepts|takes|allows|holds|fits) .*char", clause.words
        )
        return bool(is_on_a_form or (_SOMEBODY_ELSE.match(clause.subject) and not is_field))

    def _place(self, rule: Rule, clause: Clause, mentions: list[FieldName]) -> list[Placed]:
        placed = []
        for mention in mentions:
            if (path := self.catalog.place(mention.name, clause, mention.start)) is None:
                self._decline(rule, f"more than one field is named `{mention.name}`")
                return []
            placed.append((mention, path))
        return placed

    def _read_declaration(self, rule: Rule, clause: Clause, column: int) -> Placed | None:
        opens_line = column >= 0 and self.topic[0] != rule.line and rule.statement.count(clause.text[:8])
        if not (self.is_structured or self.is_short) or not opens_line:
            return None
        if not (declared := self.declarations.read(rule, clause, column)):
            return None
        mention, path, is_demanded = declared
        if re.search(r"\b(?:objects?|dict\w*|each|with|containing)\b|:$|^\S+:? \(?(?:list|array)\)?$", clause.words):
            self.catalog.objects.add(path)
        if re.match(r"[^.]{0,60}?(?<!not )\b(?:required|mandatory)(?: ?[,;:)]|$)", clause.words):
            self.found.optional.discard(path)  # even if an example does without it
            is_demanded = True
        if is_demanded:
            self.found.keys.append(Keys(rule, parent_of(path), (leaf(path),)))
        return mention, path

    def _key_lists(self, clause: Clause, mentions: list[FieldName], start: int) -> Iterator[KeyList]:
        for each in find_key_lists(clause, start):
            after_field = any(mention.start < each.start for mention in mentions)
            if each.names_keys(self.catalog, after_field=after_field, is_structured=self.is_structured):
                yield each

    def _read_key_list(self, rule: Rule, listed: KeyList, mentioned: list[str]) -> None:
        clause = listed.clause
        parent = self.catalog.owner(clause, mentioned, listed.mentions[0].start)
        if parent is None:
            return self._decline(rule, "it is unclear which object has these keys")
        if not parent and not any(each.name in self.catalog.paths for each in listed.mentions):
            parent = parent_of(self.catalog.place(listed.mentions[0].name, clause) or "")
        paths = [child(parent, each.name) for each in listed.mentions]
        self.topic = (rule.line, paths if len(paths) == 1 else [])
        if listed.is_banned and not clause.doubt:
            whole = is_covered(clause, paths)
            return self._add([Need(rule, path, Ask({"not": {}}), whole=whole) for path in paths])
        for path in paths:
            self.catalog.add(path)
        if clause.doubt and not (listed.is_closed and not clause.condition):
            self.found.optional.update(paths)
            return self._decline(rule, clause.doubt)
        spans = listed.spans if len(paths) > 1 else [(listed.spans[0][0], len(clause.words))]
        for path, span in zip(paths, spans, strict=True):
            phrase = Phrase(clause, leaf(path), *span, [each.span for each in listed.mentions])
            self._read_phrase(rule, phrase, path, whole=False)
            read_gloss(self.found, path, phrase.text)
        is_closed = listed.is_closed and not listed.is_cut_short
        for owner in dict.fromkeys(map(parent_of, paths)):  # a key may be written as `address.city`
            required = tuple(leaf(path) for path in paths if parent_of(path) == owner and listed.is_required)
            self.found.keys.append(Keys(rule, owner, required, closed=is_closed and owner == parent))
        return None

    def _read_without_names(self, rule: Rule, clause: Clause) -> list[str]:
        """Read a ban on other keys, or one that goes on about the last field: "It is never empty"."""
        is_of_keys = self.is_structured or self.found.keys or (self.is_short and re.search(r"\bkeys?\b", clause.words))
        if is_of_keys and forbids_other_keys(clause):
            self.found.closing.append((rule, is_covered(clause)))
            return []
        line, paths = self.topic
        if (
            line != rule.line
            or _THE_REPLY.search(clause.words)
            or (clause.subject and not _SAME_FIELD.match(clause.subject))
        ):
            return []
        if not clause.subject and len(clause.words.split()) > 14:  # a sentence of its own, about something else
            return []
        for path in paths:
            self._read_phrase(rule, Phrase(clause, leaf(path), 0, len(clause.words)), path, whole=False)
        return paths

    def _read_mentions(self, rule: Rule, clause: Clause, placed: list[Placed], end: int, is_declaration: bool) -> None:
        groups = self._groups(clause, placed)
        if not groups:
            return self._decline(rule, "it relates one field to another")
        hidden = [mention.span for mention, _ in placed]
        starts = [0, *(group[0][0].start for group in groups[1:]), end]
        for group, start, stop in zip(groups, starts, starts[1:], strict=False):
            for mention, path in group:
                phrase = Phrase(clause, mention.name, start, stop, hidden)
                self._read_phrase(rule, phrase, path, whole=not is_declaration)
                required = _REQUIRED.search(phrase.words)
                is_required = (required and not clause.forbids(required.start())) or _OMITTED.search(phrase.words)
                if is_required and not clause.doubt and not is_declaration:
                    self.catalog.add(path)
                    self.found.keys.append(Keys(rule, parent_of(path), (leaf(path),), listed=False))
        return None

    def _is_surely_field(self, clause: Clause, path: str) -> bool:
        """Declining keeps a rule from the other readers, and "never run `make`" is theirs."""
        return path in self.catalog.paths or bool(re.search(rf"\b(?:{KEY_WORD}|json)\b", clause.words))

    def _groups(self, clause: Clause, placed: list[Placed]) -> list[list[Placed]]:
        """The fields that share a predicate, as in "`a` and `b` are strings". Empty if one is compared to another."""
        groups = [[placed[0]]]
        for mention, path in placed[1:]:
            between = clause.words[groups[-1][-1][0].end : mention.start]
            if re.fullmatch(r"(?: fields?)?(?:,? (?:and|or|nor) |, )(?:the )?", between):
                groups[-1].append((mention, path))
            elif re.search(r"(?:\band|[,;])(?: \w+){0,2} $", between):
                groups.append([(mention, path)])
            else:
                return []
        return groups

    def _read_phrase(self, rule: Rule, phrase: Phrase, path: str, *, whole: bool) -> None:
        clause = phrase.clause
        asks = read_value(phrase, is_list=path in self.catalog.lists)
        choices = [value for ask in asks for value in ask.keywords.get("enum", ())]
        if choices and clause.negated and clause.exception.startswith(("except", "other than", "besides")):
            clause = replace(clause, exception="")  # "no size except S or L"
        if choices and clause.mood == Mood.PERMISSION and re.search(r"\b(?:can|may) be\b(?!.*\balso)", clause.words):
            clause = replace(clause, mood=Mood.ORDER)  # '`size` can be "S" or "L"' lists all that it can be
        if asks and not clause.doubt:
            whole = whole and is_covered(clause, [*self.catalog.paths, phrase.name, *choices])
            self._add([Need(rule, path, ask, whole=whole) for ask in asks])
            self.catalog.add(path)
        elif (asks or phrase.quantities or clause.negated) and self._is_surely_field(clause, path):
            self._decline(rule, clause.doubt or f"no check fits what it asks of `{phrase.name}`")
