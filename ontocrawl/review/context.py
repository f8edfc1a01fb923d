"""What every page's handler is given: the request, the workspace, and ways to answer."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from ontocrawl.errors import InputError
from ontocrawl.review.engine import QueryEngine
from ontocrawl.review.templating import TEMPLATES
from ontocrawl.workspace.curation.effects import Effect
from ontocrawl.workspace.curation.listing import Listing
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.workspace import Workspace

PAGE_SIZE = 50
_NEWS = ("did",)
"""The query parameters that report the last action. Links to other pages drop them."""
T = TypeVar("T")


class NotFoundError(InputError):
    pass


class Context:
    """The state that all requests share. A handler holds `lock` while it runs."""

    def __init__(self, workspace: Workspace, settings: Mapping[str, str]) -> None:
        self.workspace, self.settings = workspace, settings
        self.lock = threading.Lock()
        self.engine = QueryEngine()
        self.last_portal = ""
        self.outcomes: dict[int, Effect] = {}
        """The effect of the latest decision, by its id, kept until another is taken or undone."""
        self._listings: dict[str, Listing] = {}

    def listing(self, portal: StoredPortal) -> Listing:
        known = self._listings.get(portal.id)
        if not (known and known.follow(portal)):
            self._listings[portal.id] = Listing(portal)
        return self._listings[portal.id]

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Release the lock during a long wait, so that other pages are served meanwhile."""
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()

    def close(self) -> None:
        self.engine.close()


@dataclass
class Paged(Generic[T]):
    rows: Sequence[T]
    number: int
    last: int
    total: int


@dataclass
class Ask:
    """One request, with helpers to read it and to answer it."""

    context: Context
    request: Request
    form: FormData
    body: bytes

    @cached_property
    def portals(self) -> list[StoredPortal]:
        return self.context.workspace.portals()

    @cached_property
    def portal(self) -> StoredPortal:
        for portal in self.portals:
            if portal.id == self.request.path_params["portal"]:
                self.context.last_portal = portal.id
                return portal
        raise NotFoundError("this workspace has no such portal")

    @cached_property
    def query(self) -> dict[str, str]:
        given = self.request.query_params.items()
        return {name: value.strip() for name, value in given if value.strip() and name not in _NEWS}

    @cached_property
    def term_names(self) -> dict[str, str]:
        return {iri: name for portal in self.portals for iri, name in portal.term_names.items()}

    @property
    def is_from_a_browser(self) -> bool:
        return "text/html" in self.request.headers.get("accept", "")

    def field(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def link(self, **changed: object) -> str:
        """Return a link to this page's first rows, with some parameters changed or removed."""
        query = self.query | {"page": ""} | changed
        return "?" + urlencode({name: value for name, value in query.items() if value})

    def toggled(self, facet: str, value: str) -> str:
        """Return a link to this page, with one value of a facet added or removed."""
        return self.link(
            **{facet: " ".join(sorted({*self.query.get(facet, "").split()} ^ {value}))}
        )

    def paged(self, rows: Sequence[T], size: int = PAGE_SIZE) -> Paged[T]:
        last = max(1, -(-len(rows) // size))
        number = min(last, max(1, number_in(self.query.get("page", ""))))
        return Paged(rows[(number - 1) * size : number * size], number, last, len(rows))

    def render(self, template: str, status: int = 200, **values: object) -> Response:
        portal = next((p for p in self.portals if p.id == self.context.last_portal), None)
        news = self.request.query_params
        decisions = self.context.workspace.decisions
        history = decisions.history()
        did = next((each for each in history if each.id == number_in(news.get("did", ""))), None)
        page = TEMPLATES.get_template(template).render(
            ask=self,
            portals=self.portals,
            portal=portal or next(iter(self.portals), None),
            did=did,
            effect=did and decisions.effect_of(did),
            latest=next((each for each in history if not each.is_undone), None),
            outcome=did and self.context.outcomes.get(did.id),
            **values,
        )
        return HTMLResponse(page.encode(errors="replace"), status)

    def refuse(self, problem: str, status: int) -> Response:
        if not self.is_from_a_browser:
            return PlainTextResponse(problem + "\n", status)
        page = TEMPLATES.get_template("problem.html").render(problem=problem, back=self._back({}))
        return HTMLResponse(page.encode(errors="replace"), status)

    def done(self, decision: int, effect: Effect | None = None, path: str = "") -> Response:
        """Redirect after a decision: to `path`, or else to the page that it was taken on."""
        self.context.outcomes = {decision: effect} if effect else {}
        address = f"{path}?did={decision}" if path else self._back({"did": decision})
        return RedirectResponse(address, 303)

    def _back(self, news: Mapping[str, int]) -> str:
        came = urlsplit(self.request.headers.get("referer", ""))
        if came.netloc != self.request.url.netloc:
            came = urlsplit("/")
        query = [pair for pair in parse_qsl(came.query) if pair[0] not in _NEWS]
        return f"/{came.path.lstrip('/')}?{urlencode([*query, *news.items()])}"


Handler = Callable[[Ask], Response]


def number_in(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        return 0
