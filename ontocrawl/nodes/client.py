"""One Scrapyd node, over its HTTP API."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests

from ontocrawl.errors import InputError, UnreachableError

GRACE_SECONDS = 10
"""A node that does not answer for this long counts as dead."""
_TIMEOUTS = 10, 120
"""Seconds to connect, and to answer: Scrapyd answers nobody while it inspects an egg."""
_LOG_TAIL = 300


class NodeError(UnreachableError):
    """The node cannot be used; another one may do."""


class ScrapydNode:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url if "//" in url else f"http://{url}")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError("a Scrapyd node's address must be like http://host:6800")
        self._url = parts.geturl().rstrip("/")
        self.name = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        """The node's address without its login."""

    def add_version(self, project: str, version: str, egg: Path) -> None:
        with egg.open("rb") as file:
            self._call("addversion", {"project": project, "version": version}, files={"egg": file})

    def schedule(self, job: Mapping[str, str], settings: Iterable[tuple[str, object]]) -> None:
        self._call("schedule", {**job, "setting": [f"{name}={value}" for name, value in settings]})

    def state_of(self, project: str, job: str) -> str | None:
        """Return "pending", "running" or "finished", or None if the node has lost the job."""
        deadline = time.monotonic() + GRACE_SECONDS
        while True:
            try:
                state: str | None = self._call(
                    "status", None, params={"project": project, "job": job}
                )["currstate"]
                return state
            except NodeError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)

    def cancel(self, project: str, job: str) -> None:
        self._call("cancel", {"project": project, "job": job})

    def remove_version(self, project: str, version: str) -> None:
        self._call("delversion", {"project": project, "version": version})

    def fetch(self, project: str, name: str, target: Path) -> bool:
        """Download a file from among a project's logs. Return False if there is none."""
        with self._request("GET", f"logs/{project}/portal/{name}", stream=True) as response:
            if response.status_code == 404:
                return False
            try:
                response.raise_for_status()
                with target.open("wb") as file:
                    file.writelines(response.iter_content(2**20))
            except requests.RequestException:
                raise NodeError(f"the node {self.name} did not send {name}") from None
        return True

    def _call(self, service: str, form: Mapping[str, Any] | None, **options: Any) -> Any:
        response = self._request("POST" if form else "GET", f"{service}.json", data=form, **options)
        if response.status_code == 401:
            raise NodeError(f"{self.name} wants another password; write http://USER:PASSWORD@host")
        try:
            answer = response.json()
        except ValueError:
            raise NodeError(
                f"{self.name} answers HTTP {response.status_code}, and not as Scrapyd does"
            ) from None
        if answer.get("status") != "ok":
            cause = str(answer.get("message", "")).strip().rpartition("\n")[2][-_LOG_TAIL:]
            raise NodeError(f"the node {self.name} refused {service}: {cause}")
        return answer

    def _request(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            return requests.request(method, f"{self._url}/{path}", timeout=_TIMEOUTS, **options)
        except requests.RequestException as error:  # its text may hold the password
            raise NodeError(
                f"the node {self.name} does not answer ({type(error).__name__})"
            ) from None
