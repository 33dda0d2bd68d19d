"""Whether a clause says anything beyond the form of the reply. If it does, a check cannot replace it."""

import re
from collections.abc import Iterable

from prompt2loop.prompts.grammar import NUMBER, Clause
from prompt2loop.prompts.grammar.matching import any_of
from prompt2loop.prompts.grammar.vocabulary import OPENER

_ABOUT_FORM = re.compile(
    any_of("""
        a an the this that these those it its your you we i all any each every no not never nothing anything else other
        others and or nor of in into inside on as to at by for with without from than between through before after
        around outside up be is are must should shall has have needs? can may will do does only either one following
        same respond reply replies responses? answers? outputs? return emit produce give send provide print write put
        wrap wrapped use add include contains? keep set make sure ensure formats? formatted written enclose invent
        exceed leave left hold holds match matches start starts end ends copy copied exactly verbatim appears? comes?
        json yaml xml csv valid invalid raw pure plain bare strict single real actual proper well-formed parse?able
        entire whole object objects? arrays? lists? strings? numbers? numeric integers? int floats? decimals? booleans?
        true false null empty blank non-empty positive negative non-negative fields? keys? propert(?:y|ies) values?
        extra additional unknown new markdown code fences? blocks? backticks? text prose explanations? commentary
        preamble comments trailing commas? double quotes? quoted most least more less fewer greater longer under over
        above below max maximum min minimum long words? characters? sentences? items? entries places? inclusive range
        yyyy mm dd hh ss iso dates? lower-?case upper-?case letters? digits? unique duplicates? input email source
        document message allowed type tags? rows? columns? header itself ever regex pattern
    """)
    + f"|{OPENER}"
)
# What a clause may ask for, each with what the description of a check that tests it says.
_TESTED_BY = {
    r"unique|distinct|duplicates?": "repeated",
    r"lower[- ]?case": "lower",
    r"upper[- ]?case|capitals": "upper|capital",
    r"(?:non-?)?empty|blank": "some text|at least|no value among",
    r"positive|(?:non-?)?negative": "more than|at least",
    r"required|mandatory": "the key",
    r"words|sentences?": "word|sentence",
    r"decimal places?": "multiple of",
    r"verbatim|copied": "input",
    r"regex|pattern|iso|dates?|yyyy": "matching|date|time|code",
    r"(?:starts?|ends?) with": "with|json|tags|and",
}


def is_accounted_for(clause: Clause, descriptions: Iterable[str]) -> bool:
    """Whether these checks test each number and each demand on form that the clause has, in brackets too."""
    said = " ".join(descriptions).lower()
    ends = {end for each in clause.quantities for end in (each.low, each.high) if end not in (None, 0, 1)}
    numbers = {float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", said)}
    is_spelt = "code" in said  # "a three-letter ISO 4217 code"
    if not is_spelt and any(numbers.isdisjoint({end - 1, end, end + 1}) for end in ends if end):
        return False
    if re.search(r"\([^()]*\b(?:must|never|not|no|only|always|should)\b|:$", clause.words):  # or it opens a list
        return False
    return all(
        re.search(tested, said) for asked, tested in _TESTED_BY.items() if re.search(rf"\b(?:{asked})\b", clause.words)
    )


def is_covered(clause: Clause, named: Iterable[object] = ()) -> bool:
    """`named` holds the fields and values that the checks already speak of."""
    words = re.sub(r"\([^()]*\)", " ", re.sub(NUMBER, " ", clause.words))
    known = {word for each in named for word in re.findall(r"[^\W\d]+", str(each).lower())}
    return all(
        word in known or _ABOUT_FORM.fullmatch(word) or all(map(_ABOUT_FORM.fullmatch, word.split("-")))
        for word in re.findall(r"[^\W\d]+(?:-[^\W\d]+)*", words)
    )
