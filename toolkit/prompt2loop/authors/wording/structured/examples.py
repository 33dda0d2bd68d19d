"""Read the shape of the reply from a schema, a template or an example in the prompt."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from prompt2loop.authors.wording.structured.phrase import Phrase, scalar
from prompt2loop.authors.wording.structured.shape import Ask, Keys, Need, Shape
from prompt2loop.authors.wording.structured.sketches import Member, Node, Sketch, find_sketches
from prompt2loop.authors.wording.structured.types import TYPE_WORDS
from prompt2loop.authors.wording.structured.values import read_value
from prompt2loop.checks.given_schemas import usable_schema
from prompt2loop.checks.schemas import child, requirements, type_of
from prompt2loop.prompts.grammar import parse_text
from prompt2loop.records import InputError, Rule

_OUTPUT = re.compile(
    r"output|return|respon|repl[yi]|answer|format|structure|schema|shape|template|like this|as follows|emit|produce"
    r"|interface|assistant:|json|输出|返回|格式|接口"
)
_INPUT = re.compile(
    r"\binputs?\b|receive|\bgiven\b|you(?: will|'ll)? get|arrive|\btools?\b|argument|payload|request|config|\bapi\b"
    r"|\b(?:bad|wrong|incorrect|invalid|never|not|don't|avoid)\b|\buser:|输入|错误"
)
_CASE = re.compile(r"\b(?:if|when|otherwise|unless|in case|on (?:error|failure))\b|如果")
_UNSURE_TYPE = re.compile(r"list|array|numer|number|score|count|amount|true|false|bool|null|total|price|\bage\b|%")


def read_examples(rules: Sequence[Rule]) -> Shape:
    found = Shape()
    shown = [(rule, sketch, lead) for rule, sketch, lead in _sketches(rules) if not _INPUT.search(lead)]
    named = {sketch.name: sketch.node for _, sketch, _ in shown if sketch.name}
    used = {word for node in named.values() for word in re.findall(r"\w+", str(_leaves(node)))}
    shown = [each for each in shown if each[1].name not in used and _OUTPUT.search(each[2])]
    always = [each for each in shown if not _CASE.search(each[2])]
    if not always:
        found.has_alternative = bool(shown)
        return found
    rule, main, _ = min(always, key=lambda each: _rank(each[0], each[2]))
    if _read_schema(rule, main, found):
        return found
    top = _top_keys(main.node)
    others = [sketch.node for _, sketch, _ in shown if sketch is not main]
    alike = [node for node in others if 2 * len(top & _top_keys(node)) >= len(_top_keys(node))]
    found.has_alternative = len(alike) < len(others)
    _Walk(rule, named, found).visit("", "", [main.node, *alike])
    return found


def _rank(rule: Rule, lead: str) -> tuple[bool, bool]:
    """A stated format outranks the examples of it, and one under "Output" outranks one that stands elsewhere."""
    headings = " ".join(rule.headings).lower()
    is_example = rule.form == "example" or bool(re.search("example|示例", f"{lead} {headings}"))
    return is_example, not re.search("output|respon|return|repl[yi]|输出", f"{lead} {headings}")


def _sketches(rules: Sequence[Rule]) -> Iterator[tuple[Rule, Sketch, str]]:
    """Each sketch, with the words that introduce it."""
    for index, rule in enumerate(rules):
        end = 0
        for sketch in find_sketches(rule.text) if "{" in rule.text else ():
            own = re.sub(r"```\w*", "", rule.text[end : sketch.start]).strip().rpartition("\n")[2][-200:]
            earlier = rules[index - 1] if index and rules[index - 1].headings == rule.headings else None
            before = rule.lead_in or (earlier.text[-200:] if earlier and earlier.form in ("sentence", "item") else "")
            if rule.form in ("sentence", "item"):
                own += rule.text[sketch.end :][:80]
            is_labelled = rule.form == "example" and re.search(r"(?i)^(?!.*example).*:", own)
            near = [own] if is_labelled else [own, before, *rule.headings[::-1]]
            lead = next((each for each in map(str.lower, near) if _OUTPUT.search(each) or _INPUT.search(each)), "")
            lead = re.sub(r"\b(?:do not|don't|never|not) (?:add|include|wrap|use any|deviate|change)\b", "", lead)
            if any(re.search(r"\binputs?\b", each) and "output" not in each for each in map(str.lower, rule.headings)):
                lead = lead if "output" in lead else "input"
            yield rule, sketch, f"{lead} {own.lower() if _CASE.search(own.lower()) else ''}"
            end = sketch.end


def _top_keys(node: Node) -> set[str]:
    return set(node) if isinstance(node, dict) else _top_keys(node[0]) if isinstance(node, list) and node else set()


def _leaves(node: Node) -> list[str]:
    parts = [entry.node for entry in node.values()] if isinstance(node, dict) else node
    return [node] if isinstance(node, str) else [leaf for part in parts for leaf in _leaves(part)]


def _read_schema(rule: Rule, sketch: Sketch, found: Shape) -> bool:
    """Take the sketch as it is, if it is a JSON Schema."""
    keys = _top_keys(sketch.node)
    if not ("$schema" in keys or {"type", "properties"} <= keys or _leaves(sketch.node)[:1] == ['"array"']):
        return False
    try:
        schema = usable_schema(json.loads(rule.text[sketch.start : sketch.end]))
    except (InputError, ValueError):
        return True
    found.needs.append(Need(rule, "", Ask(schema)))
    found.sketched += [name for name, _, _ in requirements(schema) if name]
    return True


@dataclass
class _Walk:
    rule: Rule
    named: Mapping[str, Node]
    found: Shape

    def visit(self, path: str, name: str, nodes: list[Node]) -> None:
        """`nodes` is what each sketch has at this path, the main one first."""
        first = nodes[0]
        if path.count(".") + path.count("[") > 8:  # an interface may refer to itself
            return
        if "null" in nodes:
            self.found.allowed.append((path, None))
        if isinstance(first, str):
            self._visit_leaf(path, name, first, nodes[1:])
            return
        alike = [node for node in nodes if isinstance(node, type(first))]
        if len(alike) + nodes.count("null") == len(nodes):
            self._add(path, Ask({"type": "array" if isinstance(first, list) else "object"}))
        if isinstance(first, dict):
            self._visit_object(path, [node for node in nodes if isinstance(node, dict)])
        elif items := [item for node in nodes if isinstance(node, list) for item in node]:
            self.visit(f"{path}[]", name, items)

    def _visit_object(self, path: str, objects: list[dict[str, Member]]) -> None:
        required = []
        for key in dict.fromkeys(key for each in objects for key in each):
            if not re.fullmatch(r"[^\W\d][\w :$-]{0,60}", key) or re.fullmatch(r"(?:key|field|name|item)_?[1-9n]", key):
                return  # the keys are placeholders themselves
            entries = [each[key] for each in objects if key in each]
            self.found.sketched.append(child(path, key))
            self.visit(child(path, key), key, [entry.node for entry in entries])
            self._describe(child(path, key), key, entries[0].comment)
            notes = f"{entries[0].comment} {entries[0].node if isinstance(entries[0].node, str) else ''}".lower()
            is_optional = entries[0].optional or re.search(r"optional(?!\[)|\bomit|only (?:if|when|for)", notes)
            if len(entries) < len(objects):
                self.found.optional.add(child(path, key))
            # A key such as "rating:" is a slip, which a model may copy or correct.
            if len(entries) == len(objects) and not is_optional and not key.endswith(":"):
                required.append(key)
        self.found.keys.append(Keys(self.rule, path, tuple(required)))

    def _visit_leaf(self, path: str, name: str, text: str, others: list[Node]) -> None:
        nullable = r"\s*(?:\||\bor\b|/)\s*(?:null|None|undefined)\b|\b(?:null|None)\s*(?:\||or\b)\s*"
        plain = re.sub(nullable, "", text)
        if plain != text:
            self.found.allowed.append((path, None))
        if listed := re.fullmatch(r"(?:[Ll]ist|Array|Sequence)[\[<](.*)[\]>]|\(?(.*?)\)?\[\]", plain):
            self.visit(path, name, [[listed[1] or listed[2]], *others])
        elif plain in self.named:
            self.visit(path, name, [self.named[plain], *others])
        else:
            self.found.samples += [(path, each[1:-1]) for each in others if isinstance(each, str) and each[0] == '"']
            for ask, guessed in self._leaf_asks(path, name, plain, others):
                self._add(path, ask, guessed=guessed)

    def _leaf_asks(self, path: str, name: str, text: str, others: list[Node]) -> Iterator[tuple[Ask, bool]]:
        inner = (text[1:-1] if re.fullmatch(r'"[^"]*"|\'[^\']*\'', text) else text).strip("<> ")
        value = scalar(text)
        options = [each.strip(" \"'") for each in inner.split("|")]
        kinds = [kind for each in options for kind, words in TYPE_WORDS.items() if re.fullmatch(words, each.lower())]
        if not isinstance(value, str):
            kind = type_of(value).replace("integer", "number")
            seen = {type_of(scalar(each)).replace("integer", "number") for each in others if isinstance(each, str)}
            if value is not None and seen <= {kind, "null"}:
                yield Ask({"type": kind}), True
        elif len(kinds) == len(options):
            yield Ask({"type": kinds[0] if len(kinds) == 1 else kinds}), False
        elif {each.lower() for each in options} == {"true", "false"}:
            if not text.startswith('"'):
                yield Ask({"type": "boolean"}), False
        elif len(options) > 1 and all(re.fullmatch(r"\w[\w /+-]{0,30}", each) for each in options):
            if not kinds:
                yield Ask({"enum": options if '"' in text else [*map(scalar, options)]}), False
        elif not self._describe(path, name, inner, quoted=text[0] in "\"'") and text[0] in "\"'":
            is_description = re.match(r"(?i)[<(\[{$]|(?:the|an?|your|whether|how)\b", text[1:]) or name in inner
            is_unsure = _UNSURE_TYPE.search(f"{name} {inner}".lower().replace("_", " "))
            if not is_description and not is_unsure and all(str(each)[0] in "\"'n" for each in others):
                yield Ask({"type": "string"}), True

    def _describe(self, path: str, name: str, text: str, *, quoted: bool = False) -> bool:
        """Read a placeholder or a comment, such as "integer from 1 to 5"."""
        if re.search(r"\bnull\b", text):
            self.found.allowed.append((path, None))
        asks = []
        for clause in parse_text(f"value: {text}") if text else ():
            if not clause.doubt:
                asks += read_value(Phrase(clause, name, 0, len(clause.words), [(0, 5)] * (clause.sentence == 0)))
        for ask in asks:
            # Inside quotation marks, "a number from 1 to 5" may come back as a number or as a string.
            if not (quoted and ask.keywords.get("type", "string") != "string"):
                self._add(path, Ask(ask.arguments, ask.function, ask.below, "" if quoted else ask.implies))
        return bool(asks)

    def _add(self, path: str, ask: Ask, *, guessed: bool = True) -> None:
        self.found.needs.append(Need(self.rule, path, ask, guessed=guessed))
