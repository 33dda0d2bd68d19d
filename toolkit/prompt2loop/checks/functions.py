"""Write one check as a Python function under its quoted rule."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from inspect import signature
from typing import Any, NamedTuple

from prompt2loop.checks import judging
from prompt2loop.checks.builtin.json_shape import fits_schema, schema_faults
from prompt2loop.checks.builtin.yaml_text import find_yaml
from prompt2loop.checks.expressions import LAYOUT, LONGEST, VALUES, Bound, Translator, parse
from prompt2loop.checks.literals import WIDTH, Call, Code, break_line, verbatim, write_docstring, write_literal
from prompt2loop.checks.reading.parts import in_parts
from prompt2loop.checks.searching import matches
from prompt2loop.records import CheckSpec, InputError

_FIELD_CODE = (judging.applies_if, judging.require, judging.for_each, judging.data_in, judging.turn_of)
_RESERVED = {
    "reply",
    "judge",
    "faults",
    "cache",
    *(each.__name__ for each in (*_FIELD_CODE, fits_schema, schema_faults, find_yaml, in_parts)),
}


class FieldError(InputError):
    """Names the field of a check that is wrong. Whoever knows the check's name and file adds them."""

    def __init__(self, field: str, problem: object) -> None:
        super().__init__(f"`{field}`: {str(problem).rstrip('.')}.")
        self.field = field


class Body(NamedTuple):
    text: str
    needs: list[Callable[..., Any]]  # the functions that it calls


def reads_data(spec: CheckSpec) -> bool:
    return spec.schema is not None or (spec.builtin is not None and "find" in signature(spec.builtin).parameters)


def write_body(spec: CheckSpec) -> Body:
    """Raises FieldError for an expression that is not allowed, so no caller can get the code of one."""
    writer = _Writer(spec)
    return Body(writer.body(), [each for each in writer.translator.needs if each is not cache])


def write_function(name: str, spec: CheckSpec, body: Body) -> str:
    gap = "\n" * body.text.startswith("    def ")
    docstring = f"{write_docstring(spec.quote)}\n{gap}" if spec.quote.strip() else ""
    return f'def {name}(reply: "Reply") -> "Faults":\n{docstring}{body.text}\n'


def mentions(spec: CheckSpec) -> Iterator[ast.expr]:
    """Every expression of a valid check."""
    yield from (parse(text) for text in (spec.when, spec.require, *spec.let.values()) if text)
    yield from (node for _, node, _ in _placeholders(spec.say) if node)
    if spec.each:
        yield loop_of(spec.each).iter


@contextmanager
def in_field(field: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError(field, error) from None


class _Writer:
    def __init__(self, spec: CheckSpec) -> None:
        self.spec = spec
        self.find = find_yaml if spec.reads == "yaml" else None
        written = " ".join([spec.each, spec.when, spec.require, spec.say, *spec.let, *spec.let.values()])
        own = [spec.builtin.__name__] if spec.builtin else []
        self.translator = Translator([*_RESERVED, *own], re.findall(r"\w+", written), self.find)
        self.scope: dict[str, Bound] = {}
        self.lines: list[str] = []
        self.indent = 4
        self.defining: set[str] = set()

    def body(self) -> str:
        spec, item = self.spec, None
        if spec.each:
            with in_field("each"):
                loop = loop_of(spec.each)
                items, weight = self._translate(loop.iter)
                target, bound = self.translator.bind(loop.target, weight)
                if clash := bound.keys() & spec.let.keys():
                    raise InputError(f"`{min(clash)}` is defined in `let` too. Rename one of them")
            self.scope |= bound
            item = Code(target.id if isinstance(target, ast.Name) else self.translator.local("judge"))
            self.lines += [*[""] * bool(self.lines), f'    def judge({item.text}: Any) -> "Faults":']
            self.indent = 8
            if not isinstance(target, ast.Name):
                self._write(item, f"{ast.unparse(target).removeprefix('(').removesuffix(')')} = ")
        if spec.when:
            self._write(self._call(judging.applies_if, self._condition("when", spec.when)))
        self._write(self._verdict(item), "return ")
        written = self.lines
        needs, self.lines = dict(self.translator.needs), []
        for name in spec.let.keys() - self.scope.keys():  # unused, but a mistake in it should be seen
            self._define(name, surely=False)
        self.translator.needs, self.lines = needs, written
        if spec.each:
            self.lines.append("")
            self.indent = 4
            self._write(self._call(judging.for_each, Code("reply"), items, Code("judge")), "return ")
        return "\n".join(self.lines)

    def _verdict(self, item: Code | None) -> Call:
        spec = self.spec
        if spec.require:
            return self._require(self._condition("require", spec.require))
        find = {"find": Code(self._call(self.find).function)} if self.find and reads_data(spec) else {}
        if spec.builtin:
            turn = self._call(judging.turn_of, Code("reply"), item) if item else Code("reply")
            faults = self._call(spec.builtin, turn, **spec.args, **find)
            if spec.args.keys() & {"part", "section"}:
                faults = self._call(in_parts, turn, Code(faults.function), **spec.args, **find)
        else:
            search = {"search": Code(self._call(matches).function)} if '"pattern"' in json.dumps(spec.schema) else {}
            if item:
                faults = self._call(schema_faults, self._call(judging.data_in, item), spec.schema, **search)
            else:
                faults = self._call(fits_schema, Code("reply"), spec.schema, **find, **search)
        if not spec.say:
            return faults
        self._write(Call("list", (faults,)), "faults = ")
        return self._require(Code("not faults"))

    def _require(self, condition: Code) -> Call:
        template, values = "", []
        with in_field("say"):
            for text, node, layout in _placeholders(self.spec.say):
                template += verbatim(text) + "{}" * (node is not None)
                if node:
                    self._define_for(node, surely=False)
                    visit = self.translator.formatted(node, self.scope, layout) if layout else None
                    values.append(ast.unparse((visit or self.translator.visit(node, self.scope))[0]))
        if not template:
            said = f"This breaks the rule: {self.spec.quote}" if self.spec.quote else f"expected {self.spec.require}"
            template = verbatim(said)
        shown = [Code(f"lambda: [{', '.join(values)}]")] if values else []
        return self._call(judging.require, condition, template, *shown)

    def _condition(self, field: str, text: str) -> Code:
        with in_field(field):
            tree = parse(text)
            if isinstance(tree, ast.GeneratorExp | ast.Tuple):
                raise InputError("as it stands it is always true. Wrap a loop in all() or any(), and join with `and`")
            return self._translate(tree)[0]

    def _translate(self, tree: ast.expr) -> tuple[Code, int]:
        self._define_for(tree, surely=True)
        node, weight = self.translator.visit(tree, self.scope)
        return Code(ast.unparse(node)), weight

    def _define_for(self, tree: ast.expr, surely: bool) -> None:
        certain = set(_surely_read(tree)) if surely else set()
        for name in (each for each in self.spec.let if each in _names_read(tree) and each not in self.scope):
            if name not in self.defining:
                self._define(name, name in certain)
            elif name not in ("text", *VALUES):
                raise InputError(f"`{name}` is defined in terms of itself. Rename one of them")

    def _define(self, name: str, surely: bool) -> None:
        """A value that the check may not need is worked out when it is first used."""
        self.defining.add(name)
        with in_field(f"let.{name}"):
            tree = parse(self.spec.let[name])
            if isinstance(tree, ast.GeneratorExp):  # it would be used up by its first reader
                tree = ast.ListComp(tree.elt, tree.generators)
            self._define_for(tree, surely)
            node, weight = self.translator.visit(tree, self.scope)
            local = self.translator.local(name)
        value = ast.unparse(node)
        self._write(Code(value) if surely else self._call(cache, Code(f"lambda: {value}")), f"{local} = ")
        self.scope[name] = Bound(local if surely else f"{local}()", weight)

    def _call(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Call:
        self.translator.needs[function] = None
        return Call(function.__name__, args, keywords)

    def _write(self, value: Call | Code, before: str = "") -> None:
        """Expressions are laid out more simply than a team's formatter would, so it is asked to leave them."""
        lines = write_literal(value, indent=self.indent, before=before).split("\n")
        if any(len(line) > WIDTH for line in lines):
            if isinstance(value, Code):
                margin = " " * self.indent
                lines = [f"{margin}{before}(", f"{margin}    {value.text}", f"{margin})"]
            lines = [part for line in lines for part in break_line(line)]
            lines[-1] += "  # fmt: skip"
        self.lines += lines


def loop_of(each: str) -> ast.comprehension:
    text = each.strip().removeprefix("for ")
    if not re.match(r"[\w\s,()]+?\sin\b", text):
        raise InputError("write a name, `in` and a list. To judge the whole reply, leave it out and use `text`")
    tree = parse(f"[0 for {text}\n]")
    if not isinstance(tree, ast.ListComp) or len(tree.generators) != 1 or tree.generators[0].ifs:
        raise InputError("it takes one `name in expression`. Put a condition in `when`, and a second loop in brackets")
    return tree.generators[0]


def _placeholders(say: str) -> Iterator[tuple[str, ast.expr | None, str]]:
    """Each stretch of text, with the expression that follows it in braces and that one's format."""
    if len(say) > LONGEST:
        raise InputError(f"it is over {LONGEST:,} characters long. Shorten it")
    while found := re.match(r"((?:\{\{|[^{])*+)(\{?)", say):
        text, say = found[1].replace("{{", "{").replace("}}", "}"), say[found.end() :]
        if not found[2]:
            yield text, None, ""
            return
        for closing in re.finditer(rf"(?:![rs])?(?::({LAYOUT}))?\}}", say):
            try:
                node = parse(say[: closing.start()] or "?")
            except InputError:
                continue
            yield text, node, closing[1] or ""
            say = say[closing.end() :]
            break
        else:
            raise InputError(f"`{{{say[:40]}` holds no expression. For a brace itself, write two: {{{{")


def _names_read(tree: ast.expr) -> set[str]:
    """A function's name is not one, so that `rows = 'rows(text)'` is no circle."""
    functions = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and id(node) not in functions}


def _surely_read(node: ast.AST) -> Iterator[str]:
    children: Iterable[ast.AST]
    match node:
        case ast.Name():
            yield node.id
            return
        case ast.BoolOp():
            children = node.values[:1]
        case ast.IfExp():
            children = [node.test]
        case ast.Compare():
            children = [node.left, node.comparators[0]]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            children = [node.generators[0].iter]
        case ast.Call(func=ast.Name()):
            children = [*node.args, *node.keywords]
        case ast.Lambda():
            children = []
        case _:
            children = ast.iter_child_nodes(node)
    for child in children:
        yield from _surely_read(child)
