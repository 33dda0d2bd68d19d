"""Roundabout ways to put a rule on JSON, each a pattern for a whole clause, with the plain wording that it comes to."""

import re

from prompt2loop.compiler.grammar import LITERAL, NUMBER
from prompt2loop.compiler.structured.mentions import KEY_WORD

NAME = rf"(?:{LITERAL}|[a-z_][\w-]*)"
CODE = rf"(?:{LITERAL}|[a-z]+_\w+)"
NAMES = rf"(?P<names>{NAME}(?:(?:,? (?:and|or) |, ){NAME}){{0,30}})"
_CODES = rf"(?P<names>{CODE}(?:(?:,? (?:and|or) |, ){CODE}){{0,30}})"
_EITHER = rf"{CODE}(?:(?:,? (?:and|or) |, ){CODE}){{0,30}}"
_FIELD = rf"(?:the )?(?P<field>{CODE})(?: {KEY_WORD}| value)?"
_DATA = r"(?:json|yaml)(?: (?:object|reply|response|output))?"
_IN_IT = rf"(?:in|of) (?:the|your) (?:{_DATA}|output|reply|response|object)(?: you \w+)?"
_FORMAT = r"(?:(?:valid|parse?able|well-formed|proper|strict) )?(?P<format>json|yaml|xml)"
_IS_REFUSED = (
    r"(?:is|are|gets?|will be) (?:\w+ly )?"
    r"(?:wrong|useless|invalid|incomplete|rejected|discarded|dropped|thrown (?:away|out)|an? (?:error|failure|bug))"
    r"(?: (?:to us|by (?:the|our) \w+))?"
)
_IS_INVALID = rf"(?:(?:is|are) (?:never|not) (?:valid|allowed|ok|acceptable|accepted)|{_IS_REFUSED})"
_CHOKES = r"(?:chokes? on|crash(?:es)? on|rejects?|refuses?|fails? on|breaks? on|can not (?:read|parse|handle))"
# What reads the reply. A tool or an API is something that the model calls or explains.
_CONSUMER = r"(?:our|the|my) (?:(?!tool|api|endpoint|server|service|function)\w+ ){1,3}"
_HAS_KEYS = "Include the keys {names}"
_ONLY_KEYS = "Include no keys other than {names}"
_EXACT_KEYS = "Include exactly the keys {names}"
_EVERY_TIME = r"(?:,? (?:every (?:single )?time|always|no exceptions))?"
IS_VALID = "Reply with valid {format} only"

_FORMS = [
    (rf"{NAMES} (?:is|are) (?:an? |all |both )?(?:required|mandatory) (?:json )?{KEY_WORD}(?: {_IN_IT})?", _HAS_KEYS),
    (rf"{NAMES} (?:is|are) (?:all |both )?(?:required|mandatory) in (?:the|your) {_DATA}", _HAS_KEYS),
    (rf"(?:the|your) {_DATA} is (?:not (?:complete|valid)|incomplete|invalid|useless) without {NAMES}", _HAS_KEYS),
    (rf"(?:an?|any) (?:reply|response|{_DATA}) without (?:an? |the )?{_CODES} {KEY_WORD} {_IS_REFUSED}", _HAS_KEYS),
    (rf"(?:only|nothing but) {NAMES} (?:may |can |should )?(?:go|belong|appear) in (?:the|your) {_DATA}", _ONLY_KEYS),
    (rf"(?:only|nothing but) {NAMES} (?:(?:may|can|should) (?:appear|be used)|are allowed) as {KEY_WORD}", _ONLY_KEYS),
    (
        rf"(?:apart from|other than|besides|except for) {NAMES}, (?:the|your) {_DATA} (?:must|should|may) "
        rf"(?:not (?:have|contain) any|(?:have|contain) no)(?: other)? {KEY_WORD}(?: at all)?",
        _ONLY_KEYS,
    ),
    (
        rf"(?:the )?(?P<field>{CODE}) {KEY_WORD} (?:must|should|may) (?:never|not) "
        rf"(?:appear|show up|be (?:present|included|returned))(?: anywhere)? {_IN_IT}",
        "Do not include the key {field}",
    ),
    (
        rf"the only (?:\w+ )?values (?:[\w-]+ ){{0,4}}?(?:for|in|of) {_FIELD} are:? (?P<rest>.+)",
        "{field} must be one of {rest}",
    ),
    (rf"(?:an? )?(?P<rest>negative|empty|blank|null) {_FIELD} {_IS_INVALID}", "{field} must not be {rest}"),
    (rf"{_CONSUMER}{_CHOKES} anything (?:that is not|but|other than|except) {_FORMAT}", IS_VALID),
    (
        r"if (?:it|(?:the|your) (?:reply|output|answer|response)) (?:does not (?:\w+ ){1,2}|is not |fails )"
        rf"{_FORMAT}(?:\.parse|\.loads)?(?:\(\))?, it {_IS_REFUSED}",
        IS_VALID,
    ),
    (
        rf"(?:an?|any) {_DATA} (?:missing|lacking|without|that lacks) (?:any(?: one)? of )?"
        rf"(?P<any>{_EITHER}) {_IS_REFUSED}",
        "Include the keys {any}",
    ),
    (rf"(?:i|we) (?:need|want|expect) {NAMES} in (?:the|your) {_DATA}{_EVERY_TIME}", _HAS_KEYS),
    (
        rf"(?:nest|put|group) {_CODES} (?:under|inside|in) (?:an?|the) (?P<field>{CODE}) (?:object|key)",
        "The {field} object must have the keys {names}",
    ),
    (
        rf"(?:leave|keep) (?:the )?(?P<field>{CODE}) {KEY_WORD} out(?: {_IN_IT})?",
        "Do not include the key {field}",
    ),
    (
        rf"{_CONSUMER}only (?:accepts|takes|allows|supports|understands) (?:an? )?{_FIELD} "
        r"(?:of|from|between) (?P<low>-?[\d.]+) (?:to|and) (?P<high>-?[\d.]+)",
        "{field} must be between {low} and {high}",
    ),
    (
        rf"{_CONSUMER}(?:crashes|breaks|fails|chokes) (?:if|when) {_FIELD} (?:is|comes back as|comes as) "
        r"(?P<rest>null|empty|negative|an? (?:string|float|list|array))",
        "{field} must not be {rest}",
    ),
    (rf"no (?P<rest>decimals|fractions) in {_FIELD}(?:\W+whole numbers only)?", "{field} must be an integer"),
    (
        rf"(?:restrict|limit) the json {KEY_WORD} (?P<field>[a-z_]+) to (?P<rest>.+ or .+)",
        "`{field}` must be one of {rest}",
    ),
    (rf"(?:exactly )?{NUMBER} (?:json )?(?:keys|fields),? (?:and )?no (?:more|others): {NAMES}", _EXACT_KEYS),
    (rf"no (?:other )?{KEY_WORD} (?:besides|other than|except|beyond|but) {NAMES} {_IN_IT}", _ONLY_KEYS),
    (
        rf"the {KEY_WORD} {NAMES} (?:must|should|has to|have to|need to) (?:always )?(?:be (?:there|present)|exist)",
        _HAS_KEYS,
    ),
    (
        rf"(?:the|your) {_DATA} (?:needs|must have) an? (?P<a>\w+), an? (?P<b>\w+),? and an? (?P<c>\w+)",
        "Include the keys {a}, {b}, {c}",
    ),
    (rf"no \w+ {KEY_WORD}[:,] (?:just|only) {NAMES}", _ONLY_KEYS),
    (rf"nothing (?:else )?in (?:the|your) {_DATA} (?:except|but|besides|other than) {NAMES}", _ONLY_KEYS),
    (rf"(?:output|return|give) {_CODES} as json {KEY_WORD},? and nothing else", _EXACT_KEYS),
    (
        rf"(?:an? )?{_FIELD} (?P<rest>(?:above|over|below|under) -?[\d.]+) (?:{_IS_INVALID}|makes no sense)",
        "{field} must not be {rest}",
    ),
    (rf"valid (?P<field>{LITERAL})s?(?: values)?(?::| are) (?P<rest>.+)", "{field} must be one of {rest}"),
    (rf"(?:non-(?P<format>json|yaml|xml)) (?:output|repl(?:y|ies)|responses?|text) {_IS_INVALID}", IS_VALID),
    (
        rf"if you (?:send|return|output|reply with) anything (?:but|other than|except) {_FORMAT},? "
        r"(?:the|our) \w+ (?:will )?(?:die|crash|break|fail)(?:e?s)?",
        IS_VALID,
    ),
    (
        r"(?:trailing commas|comments)(?: and (?:trailing commas|comments))? are not (?:valid |legal )?json",
        "No trailing commas or comments in the JSON",
    ),
    (r".*\b(?:must|should|has to) (?:load|parse) with (?P<format>yaml)\.(?:safe_)?load(?:\(\))?", IS_VALID),
    (r"no (?P<rest>\S*<\w+>\S*)(?: tags?)?, no (?:points|score|credit|marks|grade)", "Always use {rest} tags"),
    (r"(?:hand|send|pass) back (?P<rest>(?:.* (?:as|in) )?(?:an? |only |valid )*json\b.*)", "Return {rest}"),
    (rf"make the (?:json )?{KEY_WORD} (?P<field>[a-z_]+) (?P<rest>an? .+)", "`{field}` must be {rest}"),
    (
        rf"(?:please )?(?:do not|never) (?:leave out|omit|drop) (?P<any>{_EITHER}) from (?:the|your) {_DATA}",
        "Include the keys {any}",
    ),
    (rf"whatever else [\w ]{{1,30}} {_DATA}, {_CODES} (?:must|has to|have to) be (?:there|present)", _HAS_KEYS),
    (rf"{_CONSUMER}(?:reads|needs|expects|looks for) {_CODES} (?:from|in) your {_DATA}", _HAS_KEYS),
    (rf"(?:the|your) (?:{_DATA}|object) has (?:just |only )?one key[,:] {_CODES},? and nothing else", _EXACT_KEYS),
    (
        rf"(?:we (?:only have|have only)|there are (?:only|just)) {NUMBER} \w+ for {_FIELD}: (?P<rest>.+)",
        "{field} must be one of {rest}",
    ),
    (
        rf"(?:use|pick|choose) (?:exactly )?one of (?P<rest>.+) for the (?P<field>[a-z_]+) {KEY_WORD}",
        "`{field}` must be one of {rest}",
    ),
]
PLAIN_FORMS = [(re.compile(pattern), plain) for pattern, plain in _FORMS]
