"""Find and mask secrets and contact details in users' text."""

import os
import re
from collections.abc import Mapping
from typing import Any

_SECRET = re.compile(
    r"""
      \b(?:sk|pk|rk)[-_](?=[\w-]{0,200}\d)[\w-]{16,}   # OpenAI, Anthropic, OpenRouter, Stripe, Langfuse
    | \b(?:gsk|hf|r8|lsv2|gh[pousr]|github_pat)_(?=\w{0,200}\d)\w{20,}
    | \b(?:xai|pplx|glpat|xox[abprs])-(?=[\w-]{0,200}\d)[\w-]{20,}
    | \bAIza[\w-]{30,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}\b
    | \beyJ[\w-]{10,2000}\.eyJ[\w-]{10,4000}\.[\w-]{10,}
    | (?<=Bearer\ )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}
    | -----BEGIN\ [A-Z\ ]{0,20}PRIVATE\ KEY-----[\w\s+/=\\]*(?:-----END\ [A-Z\ ]{0,20}PRIVATE\ KEY-----)?
    """,
    re.VERBOSE,
)
# Looking for these first is many times faster than running the pattern, and almost no text holds one.
_HINTS = re.compile(r"k[-_]|hf_|r8_|lsv2_|gh[pousr]_|_pat_|xai-|pplx-|glpat-|xox|AIza|AKIA|ASIA|eyJ|Bearer |-----BEGIN")
_SECRET_NAME = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(?:_|$)", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_PHONE = re.compile(r"(?<![\w.-])(?:\+\d[\d ().-]{7,17}\d|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?![\w-])")

MASK = "[secret]"


def is_secret_name(name: str) -> bool:
    """Whether an environment variable or an option of this name would hold a credential."""
    return bool(_SECRET_NAME.search(name.replace("-", "_")))


def environment_secrets() -> tuple[str, ...]:
    """The credentials in this process's environment, which may have any shape."""
    return tuple(value for name, value in os.environ.items() if len(value) >= 12 and is_secret_name(name))


def find_secrets(text: str) -> list[re.Match[str]]:
    return list(_SECRET.finditer(text)) if _HINTS.search(text) else []


def mask_secrets(text: str, known: tuple[str, ...] = ()) -> str:
    """Mask whatever has the shape of a key, and each of the `known` values."""
    for secret in known:
        text = text.replace(secret, MASK)
    return _SECRET.sub(MASK, text) if _HINTS.search(text) else text


def mask_strings(value: Any, known: tuple[str, ...], *, keys: bool = False) -> Any:
    """Mask secrets in each string of a message or any other JSON value, and with `keys` in its objects' keys too."""
    if isinstance(value, str):
        return mask_secrets(value, known)
    if isinstance(value, list | tuple):
        return [mask_strings(item, known, keys=keys) for item in value]
    if isinstance(value, Mapping):
        return {
            mask_strings(key, known) if keys else key: mask_strings(item, known, keys=keys)
            for key, item in value.items()
        }
    return value


def mask_contacts(text: str) -> str:
    """Swap addresses and phone numbers for reserved ones, so that a check for contact details still sees them."""
    return _PHONE.sub("+1 202 555 0100", _EMAIL.sub("someone@example.com", text))
