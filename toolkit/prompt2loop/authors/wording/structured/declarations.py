"""Read lists that declare a field to a line: "- total (number): the amount due"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from prompt2loop.authors.wording.structured.mentions import KEY_WORD, FieldName
from prompt2loop.authors.wording.structured.shape import Catalog
from prompt2loop.checks.schemas import child
from prompt2loop.prompts.grammar import LITERAL, Clause, Parsed, parse_text
from prompt2loop.records import Rule

_DECLARATION = re.compile(rf"({LITERAL}|[a-z_][\w.\[\]-]{{0,60}})(?= ?(?:[:(=—–]|- |$))")
_INTRODUCES = re.compile(
    rf"\b(?:{KEY_WORD}|json|yaml|schema|object|structure"
    r"|(?:each|every) \w+ (?:must |should )?(?:has|have|contains?))\b|字段"
)
_OF_INPUT = re.compile(r"\binputs?\b|receive|given|\btools?\b|argument|parameter")
_LABEL = re.compile(r"[`\"]?[a-z_]\w*[`\"]? ?(?:[:(—–]|- ).*\b(?:objects?|list|array)\b|[`\"]?[a-z_]\w*[`\"]?:$")
_NESTED = "The object has these fields:"
_A_CHOICE = re.compile(r"\b(?:may|any of|some of|one of|possible|rules?|notes?|guidelines?)\b")


@dataclass
class Declarations:
    """Follows a list down its lines, since a line's indentation says which object it belongs to."""

    catalog: Catalog
    container: str = ""  # the object that the sentence above the list speaks of
    _above: list[tuple[int, str]] = field(default_factory=list)  # (column, path) of the enclosing lines

    def introduce(self, container: str) -> None:
        self.container, self._above = container, []

    def read(self, rule: Rule, clause: Clause, column: int) -> tuple[FieldName, str, bool] | None:
        """The field that the clause declares, its path, and whether the list is one of keys that must be there."""
        introduction = (rule.lead_in or "".join(rule.headings[-1:])).lower()
        self._above = [each for each in self._above if each[0] < column]
        in_list = _INTRODUCES.search(introduction) and not _OF_INPUT.search(
            introduction.partition("json")[2] or introduction
        )
        match = _DECLARATION.match(clause.words)
        if not match or not (in_list or self._above):
            return None
        quoted = clause.literals(0, match.end())
        name = quoted[0].text.strip("\"'") if quoted else clause.cased[: match.end()]
        if not re.fullmatch(r"[^\W\d][\w .\[\]-]*", name) or not (
            quoted or name[0].islower() or name in self.catalog.names
        ):
            return None  # "Note: ..."
        if self._above and not self._is_under_object(rule):
            return None  # the values of a field, each with its meaning
        path = self._place(name, rule, clause)
        self._above.append((column, path))
        self.catalog.add(path)
        lead = parse_text(rule.lead_in)[-1:]
        is_listing = bool(rule.lead_in or re.search(KEY_WORD, introduction))
        is_demanded = is_listing and not _A_CHOICE.search(introduction) and not (lead and lead[0].doubt)
        return FieldName(name, 0, match.end()), path, is_demanded

    def _is_under_object(self, rule: Rule) -> bool:
        return self._above[-1][1] in self.catalog.objects or bool(_LABEL.match(rule.lead_in))

    def _place(self, name: str, rule: Rule, clause: Clause) -> str:
        if self._above:
            return child(self.catalog.inside(self._above[-1][1]), name)
        shown = self.catalog.place(name, clause)
        if shown in self.catalog.sketched and not self.container:
            return shown or ""
        return child((self.container if rule.lead_in else "") or self.catalog.root, name)


def with_columns(parsed: Parsed) -> Iterator[tuple[Rule, list[Clause], int]]:
    """Each rule with its clauses, and the column at which its text starts: -1 if it continues a line."""
    end = line = column = 0
    labels: dict[str, int] = {}
    statements = {rule.statement for rule, _ in parsed}
    for rule, clauses in parsed:
        label = rule.lead_in if rule.form == "item" and rule.lead_in not in statements else ""
        # A line with items under it may have been taken for their label: "- orders: a list of objects".
        if _LABEL.match(label) and label not in labels:
            labels[label] = column + 1
            yield replace(rule, statement=label, lead_in=_NESTED, line=rule.line - 1), parse_text(label), column
        gap = rule.start - end - (rule.line - line)
        if rule.line != line:
            column = labels.get(label, gap if gap < 20 else column)
        yield rule, clauses, -1 if rule.line == line else column
        end, line = rule.end, rule.line + rule.text.count("\n")
