"""Keep other web sites, open in the same browser, and other accounts away from the app."""

import os
import re
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontocrawl.workspace.lessons_format import MAX_LESSONS_BYTES

# Any other name may be one that a stranger has pointed at this machine. A tunnel changes the port.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_SOCKET_TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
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
        if is_another_account(scope["client"][1], scope["server"][1]):
            refusal = PlainTextResponse("This app answers only the account that started it.", 403)
        await (refusal or self._app)(scope, receive, send_guarded)


def is_another_account(client_port: int, port: int) -> bool:
    """Tell whether a connection comes from another user of this machine.

    Only Linux says who owns a socket. Root is let in, since it could read the workspace anyway.
    """
    ends = [f"{client_port:04X}", f"{port:04X}"]
    for table in filter(Path.exists, _SOCKET_TABLES):
        for row in map(str.split, table.read_text().splitlines()[1:]):
            if [address.rpartition(":")[2] for address in row[1:3]] == ends:
                return int(row[7]) not in (0, os.getuid())
    return False


def _refusal(method: str, headers: Headers) -> PlainTextResponse | None:
    """Return a refusal if a request is for another host, from another site, or too large.

    Browsers say where a request comes from. Other programs say nothing, and are let in.
    """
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
