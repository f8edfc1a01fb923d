"""Keep other web sites, open in the same browser, away from the app."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontocrawl.lessons.file import MAX_LESSONS_BYTES

# Any other name may be one that a stranger has pointed at this machine. A tunnel changes the port.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope.get("method", ""), Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send_guarded)


def _refusal(method: str, headers: Headers) -> PlainTextResponse | None:
    """Browsers say where a request comes from. Other programs say nothing, and are let in."""
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return PlainTextResponse("This app answers only at 127.0.0.1 and localhost.", 403)
    is_foreign = (
        headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        or headers.get("origin", f"http://{host}") != f"http://{host}"
    )
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if is_foreign and not is_link:
        return PlainTextResponse("Requests from other sites are refused.", 403)
    if int(headers.get("content-length", 0)) > MAX_LESSONS_BYTES:
        return PlainTextResponse(f"That is larger than {MAX_LESSONS_BYTES // 2**20} MB.", 413)
    return None
