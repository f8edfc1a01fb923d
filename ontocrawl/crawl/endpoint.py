"""Put a prompt to an OpenAI-compatible chat-completions endpoint."""

import asyncio
import json
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ontocrawl import USER_AGENT
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.redaction import Secret, Secrets
from ontocrawl.text.text import shortened, tidy

if TYPE_CHECKING:
    import aiohttp

KEY_VARIABLE = "ONTOCRAWL_ADVISOR_KEY"
MAX_REPLY_BYTES = 2**20
_PASSING = (429, 500, 502, 503, 504)
_MAX_WAIT, _USUAL_WAIT = 30, 2
_PATH = "/chat/completions"


class AdvisorError(OntocrawlError):
    """The advisor gave no reply."""


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    timeout: float

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or "@" in self.url or "?" in self.url:
            raise InputError(
                "the advisor must be a base URL like http://localhost:11434/v1, with no login "
                f"or query in it; a key goes into the environment variable {KEY_VARIABLE}"
            )
        if not self.model:
            raise InputError(
                "name the advisor's model: --advisor-model, or ONTOCRAWL_ADVISOR_MODEL"
            )

    async def ask(self, prompt: str) -> str:
        import aiohttp

        key = os.environ.get(KEY_VARIABLE, "").strip()
        headers = {"User-Agent": USER_AGENT} | ({"Authorization": f"Bearer {key}"} if key else {})
        try:
            async with (
                asyncio.timeout(self.timeout),
                aiohttp.ClientSession(
                    headers=headers, timeout=aiohttp.ClientTimeout(), trust_env=True
                ) as session,
            ):
                return await self._exchange(session, prompt)
        except TimeoutError:
            raise AdvisorError(f"it gave no reply in {self.timeout:g} seconds") from None
        except (aiohttp.ClientError, AdvisorError, ValueError) as error:
            cause = Secrets([Secret(KEY_VARIABLE, key, is_declared=True)]).hide(str(error))
            raise AdvisorError(shortened(tidy(cause), 200)) from None

    async def _exchange(self, session: "aiohttp.ClientSession", prompt: str) -> str:
        """Post the prompt and return the reply.

        Retry once if the server says how that would succeed.
        """
        url = self.url.rstrip("/").removesuffix(_PATH) + _PATH
        message = {"role": "user", "content": prompt}
        request = {"model": self.model, "messages": [message], "temperature": 0}
        for is_last in (False, True):
            async with session.post(url, json=request, allow_redirects=False) as response:
                body = await _body_of(response)
            if response.status == 200:
                return _reply_in(body)
            wait = response.headers.get("Retry-After", "")
            seconds = int(wait) if wait.isdecimal() else _USUAL_WAIT
            if not is_last and response.status in _PASSING and seconds <= _MAX_WAIT:
                await asyncio.sleep(seconds)
            elif is_last or not (response.status == 400 and "temperature" in body):
                break
            else:
                del request["temperature"]  # reasoning models take none
        # A refusal often quotes a part of the key.
        said = f"is {KEY_VARIABLE} right?" if response.status in (401, 403) else body
        raise AdvisorError(f"it answered {response.status}: {said}")


async def _body_of(response: "aiohttp.ClientResponse") -> str:
    body = b""
    async for chunk in response.content.iter_any():
        if len(body := body + chunk) > MAX_REPLY_BYTES:
            raise AdvisorError(f"its reply is longer than {MAX_REPLY_BYTES} bytes")
    return body.decode(errors="replace")


def _reply_in(body: str) -> str:
    try:
        return str(json.loads(body)["choices"][0]["message"]["content"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise AdvisorError(f"its answer is no chat completion: {body}") from None
