"""What this user has approved, and the model that they last named.

Both are in the user's own configuration, since anything in an audit file travels with it: someone else's file could
approve its own code, or name an address that would be sent this user's key.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_config_path

from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import InputError
from prompt2loop.saving import save_text


def approve(source: str) -> None:
    marker = _marker(source)
    try:
        marker.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        marker.touch()
    except OSError as error:
        raise InputError(
            f"Cannot record your approval in {marker.parent}: {error.strerror}. "
            "Set PROMPT2LOOP_CONFIG to a folder that you can write to."
        ) from error


def is_approved(source: str) -> bool:
    return os.path.exists(_marker(source))  # noqa: PTH110 - Path.exists raises for a folder that cannot be read


def remember_model(name: str, address: str) -> None:
    """Less any part of the address that may hold a key. To be unable to is no reason to stop a study."""
    with suppress(InputError, OSError, ValueError):
        parts = urlsplit(address)
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()
        kept = [mask_secrets(text, environment_secrets()) for text in (name, bare)]
        save_text(_folder() / "model.json", json.dumps(dict(zip(("name", "address"), kept, strict=True))))


def last_model() -> tuple[str, str]:
    try:
        saved = json.loads((_folder() / "model.json").read_bytes())
        return str(saved["name"]), str(saved["address"])
    except (OSError, ValueError, KeyError, TypeError):
        return "", ""


def _folder() -> Path:
    return Path(os.environ.get("PROMPT2LOOP_CONFIG") or user_config_path("prompt2loop"))


def _marker(source: str) -> Path:
    """One empty file for each approval, so that two kernels never overwrite each other's."""
    return _folder() / "approved" / hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()
