"""Why a page was not read, in a user's words."""

from scrapy import exceptions
from scrapy.spidermiddlewares.httperror import HttpError

from ontocrawl.crawl.recrawl import GONE
from ontocrawl.page.obstacles import ASKS_LOGIN

_CAUSES: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.DownloadCancelledError: "larger than DOWNLOAD_MAXSIZE",
    exceptions.ResponseDataLossError: "cut off",
}
TOO_DENSE = "more tags than ONTOCRAWL_MAX_TAGS"


class PageLost(exceptions.IgnoreRequest):
    """A request that was given up, though its page exists and may be read."""


def problem_of(error: BaseException | None) -> tuple[str, bool]:
    """Return the problem, and whether to warn: a page was lost that exists and may be read."""
    if isinstance(error, HttpError):
        status = error.response.status
        problem = f"HTTP {status} ({ASKS_LOGIN})" if status == 401 else f"HTTP {status}"
        return problem, problem not in GONE
    for kind, cause in _CAUSES.items():
        if isinstance(error, kind):
            return cause, True
    text = str(error)
    if isinstance(error, exceptions.IgnoreRequest):
        if "DOWNLOAD_MAXSIZE" in text:  # Scrapy says no more of a body that unpacks too large
            return _CAUSES[exceptions.DownloadCancelledError], True
        text = text.partition(": <")[0]  # Scrapy may name the request, which the summary does not
        return text, isinstance(error, PageLost) or text == "max redirections reached"
    if "certificate" in text.lower() or "VerificationError" in text:
        return "its TLS certificate is not valid", True
    if "SSL" in text or "ConnectionLost" in text or "ConnectionDone" in text:
        return "the connection was dropped (is it http or https?)", True
    return "connection failed", True
