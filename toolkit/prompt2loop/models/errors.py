"""Tell an outage, which is worth waiting for, from a mistake, which is not."""

import time
from email.utils import parsedate_to_datetime

from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.models.chat import ProviderError

_LONGEST_PROVIDER_ERROR = 600


def provider_error(error: Exception, *, advice: str = "", secrets: tuple[str, ...] = ()) -> ProviderError:
    """Describe an exception of any client library. They all follow the conventions of httpx or urllib."""
    text = mask_secrets(str(error), secrets + environment_secrets()).strip()[:_LONGEST_PROVIDER_ERROR]
    kind = type(error).__name__
    message = text if kind in text else f"{kind}: {text}"
    return ProviderError(f"{advice} ({message})" if advice else message, _is_transient(error), _retry_after(error))


def http_status(error: Exception) -> int | None:
    response = getattr(error, "response", None)
    for holder, name in ((error, "status_code"), (response, "status_code"), (error, "status"), (error, "code")):
        if isinstance(status := getattr(holder, name, None), int):
            return status
    return None


def _is_transient(error: Exception) -> bool:
    status = http_status(error)
    if status is None:
        names = [kind.__name__ for kind in type(error).__mro__]
        return any(word in name for name in names for word in ("Connect", "Timeout", "RateLimit"))
    if status == 429:  # OpenAI gives an empty account the status of a rate limit
        return "insufficient_quota" not in str(error) and "exceeded your current quota" not in str(error)
    return status in (408, 409) or (status >= 500 and status != 501)


def _retry_after(error: Exception) -> float | None:
    for headers in (
        getattr(error, "litellm_response_headers", None),
        getattr(getattr(error, "response", None), "headers", None),
        getattr(error, "headers", None),
    ):
        if headers is None or not hasattr(headers, "items"):
            continue
        values = {str(name).lower(): str(value) for name, value in headers.items()}
        try:
            if "retry-after-ms" in values:
                return max(0.0, float(values["retry-after-ms"]) / 1000)
            if "retry-after" in values:
                return max(0.0, _seconds_until(values["retry-after"]))
        except ValueError:
            continue
    return None


def _seconds_until(seconds_or_date: str) -> float:
    try:
        return float(seconds_or_date)
    except ValueError:
        return parsedate_to_datetime(seconds_or_date).timestamp() - time.time()
