"""One spelling for what people write in many ways: contractions, shorthand, emphasis and spacing."""

from prompt2loop.compiler.grammar.matching import compiled

_NEVER = r"\b(?:under no circumstances|at no (?:point|time)|on no account),? (?:should|must|may|can|are)"
_SPELLINGS = [
    (r"’", "'"),
    (r"(?<![\w*])(\*\*|__)(?=[^\W_]|[\ue000-\uf8ff])([^*\n]{1,300}?)(?<=\S)\1(?![\w*])(?<![a-z]__)", r"\2"),
    (r"(?<![\w*])\*(not|never|only|must|always|exactly|no|all|any|every)\*", r"\1"),
    (r"\b(?:under no circumstances|at no (?:point|time))(?!,? (?:should|must|may|can|are)\b),?", "never"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\bshan't\b", "shall not"),
    (r"\b(do|does|did|is|are|was|were|should|must|would|could|need|has|have)n'?t\b", r"\1 not"),
    (r"\b(it|that|there)'s(?= been\b)", r"\1 has"),
    (r"\b(it|that|there|here|what)'s\b", r"\1 is"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(you|we|they|it|i)'ll\b", r"\1 will"),
    (r"\b(you|we|they|i)'d\b", r"\1 would"),
    (r"\b(you|we|they|i)'ve\b", r"\1 have"),
    (r"\bi'm\b", "I am"),
    (r"\b(?:pls|plz)\b", "please"),
    (r"\bw/o\b", "without"),
    (r"\bw/(?= )", "with"),
    (r"\b(?:b/c|bc|cuz|coz)\b(?= )", "because"),
    (r"\b(?:gotta|got to)\b", "have to"),
    (r"\bur\b", "your"),
    (rf"{_NEVER} you (?:to )?", "never "),
    (rf"{_NEVER} ((?:\S+ ){{1,5}}?)(appear|be|contain|include|exceed|have|use|show|go|mention)\b", r"\1must not \2"),
    (r"\b(?:not|never)( \w+(?: in| with)?) any(?:thing| language) (?:other than|but|except|besides)\b", r"only\1"),
    (r"\bdo only\b", "only"),
    (r"\bnot (?:one|a single) (word|character|sentence|line) (?:over|more than) (\d+)", r"at most \2 \1s"),
    (r",? (?:ok|okay|got it|understood|yeah|right|alright|thanks|thx)\?$", "."),
    (r" & ", " and "),
    (r"\b(max|min|approx|chars|incl|excl)\.(?= ?(?:\d|of\b|length\b))", r"\1"),
    (r"[^\S\n]+", " "),
]


def respell(masked: str) -> str:
    for pattern, replacement in _SPELLINGS:
        masked = compiled(f"(?i){pattern}").sub(replacement, masked)
    return masked.strip()


def lower(text: str) -> str:
    """Lower the case and keep every position, which `str.lower` does not for a few letters such as İ."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(letter.lower()[0] for letter in text)
