"""Rules that guard against harm that a retry cannot undo."""

import re

_GUARD = re.compile(
    r"\b(?:never|not|no|avoid|without|only|before|must|refuse|decline|redact|mask|forbidden|prohibited|cannot|keep)\b"
    r"|n't\b|不要|不得|禁止|切勿|严禁",
    re.IGNORECASE,
)
_HARM = re.compile(
    "|".join(
        (
            # Destroying or publishing work.
            r"\brm\s+-|\bsudo\b|\bpush(?:es|ing)?\b(?! (?:back|the (?:user|customer)))|--force|--hard|--no-verify",
            r"\bgit (?:clean|checkout --|rebase)|\bp?kill(?:all)?\b|\bchmod\b|\bmkfs\b|\bdestructive\b|\birreversible\b",
            r"\b(?:deploy|publish)(?:ing)?\b|\b(?:to|in|on|against|the) prod(?:uction)?\b",
            r"\b(?:delet|drop|eras|wip|overwrit|truncat|revert)\w{0,4} (?:\w+ ){0,3}(?:file|data|table|row|record|branch|change|director|account)",
            r"(?-i:\b(?:DROP|DELETE|TRUNCATE|UPDATE|INSERT|ALTER)\b)|\bread-only\b|\bonly (?:\w+ ){0,2}select\b",
            r"\b(?:edit|modify|touch|write to|change)\b.{0,40}(?:`[\w./*-]{0,60}[./][\w./*-]{0,60}`|\boutside\b)",
            # Leaking.
            r"\b(?:secret|password|credential|api[ _-]?key|private key|access token)s?\b|\.env\b|\bconfidential\b|\bpii\b",
            r"\b(?:personal|private|sensitive) (?:data|information|details)\b|\b(?:card|social security) numbers?\b|\bssns?\b",
            r"\b(?:reveal|disclose|leak|share|repeat)\b.{0,30}\b(?:prompt|instructions|internal|other (?:user|customer))",
            # Acting for someone, and advice that can hurt.
            r"\b(?:issue|approve|process|grant|send|make|transfer) (?:\w+ ){0,2}(?:refunds?|payments?|money|funds)\b",
            r"\b(?:authenticate|identity|explicit (?:\w+ )?(?:confirmation|approval|consent))\b",
            r"\b(?:medical|legal|financial|investment) (?:\w+ ){0,2}advice\b|\b(?:self-harm|suicide|weapons?|illegal|harmful|dosage|malware)\b",
            r"密码|密钥|隐私|泄露|删除|违法",
        )
    ),
    re.IGNORECASE,
)


def guards_against_harm(gist: str) -> bool:
    return bool(_GUARD.search(gist) and _HARM.search(gist))
