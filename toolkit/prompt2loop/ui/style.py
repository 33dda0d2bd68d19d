"""HTML built from templates that we wrote and values that we did not. A value is escaped unless it is `Html`.

A piece that is given nothing to show is empty, so its callers need not ask first.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, LiteralString

from markupsafe import Markup

from prompt2loop.records import Kind
from prompt2loop.wording import clip

STYLESHEET = Path(__file__).with_name("style.css")  # applies inside an element of class "p2l"

Html = Markup
Tone = Literal["plain", "good", "warn", "bad", "info"]

_BACKTICKS = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_ROLES = {"bad": "alert", "good": "status"}
_DIFF_CLASSES = {"+": "p2l-added", "-": "p2l-removed", "@": "p2l-muted"}


def html(template: LiteralString, *values: object) -> Html:
    """Like `str.format`. The template must be a literal, since it is the one part that is not escaped."""
    return Html(template).format(*values)


def join(parts: Iterable[object], separator: str = "") -> Html:
    return html("{}", separator).join(html("{}", part) for part in parts)


def pieces(*parts: object) -> Html:
    return join(parts)


def block(style: str, *parts: object) -> Html:
    """`style` names classes of the style sheets, without their prefix."""
    return html('<div class="{}">{}</div>', " ".join(f"p2l-{name}" for name in style.split()), join(parts))


def toned(text: object, tone: Tone) -> Html:
    return html('<span class="p2l-{} p2l-toned">{}</span>', tone, text) if text else Html()


def prose(text: str, length: int = 2000) -> Html:
    """A rule or a title on one line, with what it puts between backticks set as code."""
    parts = _BACKTICKS.split(clip(text, length))
    return join(
        html('<code class="p2l-inline">{}</code>', part) if index % 2 else part for index, part in enumerate(parts)
    )


def tag(text: str, tone: Tone = "plain") -> Html:
    return html('<span class="p2l-tag p2l-{}">{}</span>', tone, text)


def kind_tag(kind: Kind) -> Html:
    return html('<span class="p2l-tag p2l-kind" data-kind="{}">{}</span>', kind, kind.label)


def source(text: str) -> Html:
    """Where a figure comes from: logged, run live, replayed or estimated."""
    return html('<span class="p2l-source">{}</span>', text) if text else Html()


def note(body: object, tone: Tone = "info") -> Html:
    return (
        html('<div class="p2l-note p2l-{}" role="{}">{}</div>', tone, _ROLES.get(tone, "note"), body)
        if body
        else Html()
    )


def tile(label: str, value: object, detail: object = "") -> Html:
    return html('<div class="p2l-tile"><span>{}</span><b>{}</b><small>{}</small></div>', label, value, detail)


def fold(summary: object, body: object, *, opened: bool = False) -> Html:
    if not body:
        return Html()
    return html("<details{}><summary>{}</summary>{}</details>", " open" if opened else "", summary, body)


def code(body: object) -> Html:
    # A browser drops a line break that directly follows <pre>, so the text's own first one would be lost.
    return html('<pre class="p2l-code">\n{}</pre>', body)


def excerpt(text: str | None, *spans: tuple[int, int] | None, limit: int = 4000) -> Html:
    """A text of any length, as code, with these parts of it marked."""
    return code(marked(text, spans, limit=limit)) if text else Html()


def table(headings: Sequence[str], rows: Iterable[Sequence[object] | Html], *, numbers: Sequence[int] = ()) -> Html:
    """A row is its cells, or a whole <tr>. `numbers` lists the columns that are set flush right."""
    head = join(html("<th>{}</th>", heading) for heading in headings)
    body = join(
        row if isinstance(row, Html) else html("<tr>{}</tr>", join(html("<td>{}</td>", cell) for cell in row))
        for row in rows
    )
    if not body:
        return Html()
    return html(
        '<table class="p2l-table" data-numbers="{}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table>',
        " ".join(str(column + 1) for column in numbers),
        head,
        body,
    )


def marked(text: str, spans: Iterable[tuple[int, int] | None] = (), *, limit: int = 4000) -> Html:
    """The text with the spans highlighted. A long text is cut to a window that holds the first of them."""
    ordered = sorted(span for span in spans if span and span[0] < span[1] and span[0] < len(text))
    first = 0
    if len(text) > limit and ordered and ordered[0][1] > limit:
        first = max(0, ordered[0][0] - limit // 4)
    last = min(len(text), first + limit)

    parts: list[object] = [_omitted(first)]
    position = first
    for start, end in ordered:
        start, end = max(start, position), min(end, last)
        if start < end:
            parts += [text[position:start], html("<mark>{}</mark>", text[start:end])]
            position = end
    return join([*parts, text[position:last], _omitted(len(text) - last)])


def _omitted(characters: int) -> Html:
    return html('<i class="p2l-muted"> [{:,} more characters] </i>', characters) if characters else Html()


def diff_html(diff: str) -> Html:
    """A unified diff, coloured. The signs stay, so that it reads without the colour."""
    lines = (html('<span class="{}">{}\n</span>', _DIFF_CLASSES.get(line[:1], ""), line) for line in diff.split("\n"))
    return html('<pre class="p2l-code p2l-diff">{}</pre>', join(lines))


def heading(text: object, *aside: object) -> Html:
    return html('<div class="p2l-heading"><h4>{}</h4>{}</div>', text, join(aside))


def paragraph(text: object, *, muted: bool = False) -> Html:
    return html('<p class="{}">{}</p>', "p2l-muted" if muted else "", text) if text else Html()


def line(*parts: object) -> Html:
    """Tags and buttons side by side."""
    return block("line", *parts)


def facts(named: Mapping[str, object]) -> Html:
    """Names and values in two columns, without the empty ones."""
    pairs = join(html("<dt>{}</dt><dd>{}</dd>", name, value) for name, value in named.items() if value)
    return html("<dl>{}</dl>", pairs) if pairs else Html()


def bullets(items: Iterable[object]) -> Html:
    listed = join(html("<li>{}</li>", item) for item in items)
    return html("<ul>{}</ul>", listed) if listed else Html()


def group(*parts: object) -> Html:
    return block("group", *parts)


def scrolling(content: Html) -> Html:
    return block("scroll", content) if content else Html()


def card(*parts: object) -> Html:
    return block("card panel", *parts)


def brand(subject: str) -> Html:
    return html('<b>prompt<i>2</i>loop</b><span class="p2l-name">{}</span>', subject)
