"""Pieces of a page: headings, lines of tags, lists."""

from collections.abc import Iterable, Mapping

from prompt2loop.ui.style.markup import Html, html, join


def heading(text: object, *aside: object) -> Html:
    return html('<div class="p2l-heading"><h4>{}</h4>{}</div>', text, join(aside))


def paragraph(text: object, *, muted: bool = False) -> Html:
    return html('<p class="{}">{}</p>', "p2l-muted" if muted else "", text) if text else Html()


def line(*parts: object) -> Html:
    """Tags and buttons side by side."""
    return html('<div class="p2l-line">{}</div>', join(parts))


def facts(named: Mapping[str, object]) -> Html:
    """Names and values in two columns, without the empty ones."""
    pairs = join(html("<dt>{}</dt><dd>{}</dd>", name, value) for name, value in named.items() if value)
    return html("<dl>{}</dl>", pairs) if pairs else Html()


def bullets(items: Iterable[object]) -> Html:
    return html("<ul>{}</ul>", join(html("<li>{}</li>", item) for item in items))


def group(*parts: object) -> Html:
    return html('<div class="p2l-group">{}</div>', join(parts))


def scrolling(content: Html) -> Html:
    return html('<div class="p2l-scroll">{}</div>', content)
