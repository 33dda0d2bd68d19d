"""Text that a prompt hands over to be worked on. It may give orders, but not to the model."""

import re

from prompt2loop.prompts.mood import is_directive
from prompt2loop.prompts.sentences import mask_enclosed

_WORK = (
    "summari[sz]e|translate|proofread|rewrite|rephrase|paraphrase|reword|classify|categori[sz]e|correct|fix|edit|expand"
    "|shorten|simplify|improve|polish|convert|critique|analy[sz]e|review|label|rate|extract|identify"
    "|(?:reply|respond) to"
)
_TEXT = (
    "text|sentence|paragraph|passage|email|e-mail|message|letter|article|review|tweet|post|note|notice|essay|story|poem"
    "|excerpt|transcript|comment|ticket|statement|phrase|headline|announcement|complaint|memo|draft|description"
)
_HANDS_OVER = re.compile(
    rf"(?:please |now |(?:can|could) you (?:please )?)?(?:{_WORK})\b[^:]{{0,80}}?"
    rf"(?:\b(?:the following|this|these) (?:[\w-]+ ){{0,2}}?(?:{_TEXT})s?\b|\bthe (?:{_TEXT})s? below\b"
    r"|\b(?:the following|this)(?=:| (?:in|into|to|for|from)\b))(?P<rest>[^:]{0,160}):"
    r"|(?:please )?(?:translate|proofread|paraphrase) (?:the following|this) \w+(?: (?:in|into|to|from) \w+){0,2}:"
    rf"|(?:here is|here's|below is) (?:the|my|an?) (?:[\w-]+ )?(?:{_TEXT})(?: to \w+)?:"
    rf"|(?:the )?(?:{_TEXT}) to (?:{_WORK}):",
    re.IGNORECASE,
)
_ANNOUNCES_RULES = re.compile(
    r"(?i)\b(?:rules?|guidelines|instructions|steps|constraints|requirements|format|as follows|like|way|these|one of"
    r"|following|keys|fields|labels|categories)\b|\bas$"
)
_ABOUT_THE_WORK = re.compile(
    r"(?i)\b(?:answers?|responses?|repl(?:y|ies)|respond|output|translation|summary|rewrite|version|request|tone|style"
    r"|words?|keywords?|sentences?|paragraphs?|bullets?|letters?|commas?|lowercase|json|markdown|format\w*|title|sections?"
    r"|language|meaning|emojis?|explain|explanations?|concise|brief|formal|original)\b"
)


def end_of_handover(sentence: str) -> int:
    """Where the colon ends in "Translate this into French: ...", or 0 if the sentence hands no text over."""
    match = _HANDS_OVER.match(mask_enclosed(sentence[:400])) if ":" in sentence else None
    if not match or _ANNOUNCES_RULES.search(match["rest"] or "") or sentence[match.end() : match.end() + 1].strip():
        return 0
    return match.end()


def speaks_of_the_work(sentence: str) -> bool:
    """Whether an order after the text is one for the model: nothing else marks where unquoted text ends."""
    return bool(_ABOUT_THE_WORK.search(sentence)) and (is_directive(sentence) or sentence.lower().startswith("your "))


def is_marked_off(text: str) -> bool:
    """Whether quotes, code marks or a template's braces already show what the text is."""
    return text.startswith(('"', "“", "'", "‘", "`", "{", "<", "[", "$"))
