"""What to crawl: a spider's arguments, or an entry of `portals.toml`."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ontocrawl.errors import InputError, check_names
from ontocrawl.inputs import located, read_toml
from ontocrawl.lessons import Lesson
from ontocrawl.navigation.scope import Scope
from ontocrawl.page.urls import address_of, clean_url, page_key
from ontocrawl.saved import open_saved

DEFAULT_CONFIG = "portals.toml"
FILES = ("ontology", "known", "lessons", "shapes")
"""The arguments that may name a file."""
LISTS = ("classes", "allow", "deny", "trust")
"""The arguments that may be given several times."""
_BETWEEN_URLS = re.compile(r",\s*(?=https?://)")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Portal:
    url: str
    ontology: str
    classes: tuple[str, ...] = ()
    known: str = ""
    lessons: str = ""
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    trust: tuple[str, ...] = ()
    max_pages: int = 50_000
    max_minutes: float = 600
    query: str = ""
    """The query as JSON, for the deepweb spider."""
    render: str = ""
    """When to run a page's scripts. Empty leaves it to ONTOCRAWL_RENDER."""
    cookies: tuple[str, ...] = field(default=(), repr=False)
    headers: tuple[str, ...] = field(default=(), repr=False)
    """The login as written, with `${NAME}` for an environment variable. It is never stored."""
    advisor: str = ""
    advisor_model: str = ""
    """The advisor's address and model. Empty leaves each to its setting."""
    expect: tuple[tuple[str, int], ...] = ()
    """Classes, each with its least number of instances."""
    shapes: str = ""
    forms: bool = False
    fresh: bool = False
    force: bool = False
    evidence: bool = False
    saved: str = ""
    """A folder or a WARC file that answers in the portal's place."""
    more_urls: tuple[str, ...] = ()
    """The deepweb spider's further sources."""
    name: str = ""
    """Its name in `portals.toml`."""
    config: str = ""
    """The path of the portals file that it came from."""

    @property
    def key(self) -> str:
        """What its state is filed under in the workspace."""
        return f"{self.name} {page_key(self.url)}".strip()

    def scope(self, start: str = "") -> Scope:
        return Scope(start or self.url, self.allow, self.deny, self.trust)

    @property
    def input_files(self) -> list[Path]:
        paths = (Path(source).expanduser() for source in self._sources().values() if source)
        return [path for path in paths if path.is_file()]

    def as_stored(self) -> dict[str, Any]:
        """Return the arguments with no login, and with paths that mean the same from any folder."""
        paths = {name: Path(source).expanduser() for name, source in self._sources().items()}
        saved = self.saved and str(Path(self.saved).expanduser().absolute())
        return asdict(replace(self, cookies=(), headers=(), saved=saved)) | {
            name: str(p.absolute()) for name, p in paths.items() if p.is_file()
        }

    def reading(self, lessons: Iterable[Lesson]) -> str:
        """Return a digest of the user's inputs that decide how its pages are interpreted.

        It is part of the stored format: while it holds, a graph is read as it was stored.
        """
        shaping = ", ".join(lesson.spelling for lesson in lessons if lesson.shapes_reading)
        digest = hashlib.sha256(f"('0.1.0', [{shaping}])".encode())
        for path in (Path(source).expanduser() for source in (self.ontology, self.known)):
            digest.update(path.read_bytes() if path.is_file() else path.name.encode())
        return digest.hexdigest()

    def _sources(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in FILES}


ARGUMENTS = tuple(
    each.name for each in fields(Portal) if each.name not in ("name", "config", "more_urls")
)


def portal_from(arguments: Mapping[str, object]) -> Portal:
    """Return the portal that `-a` arguments describe, over the entry that `portal` names."""
    given = dict(arguments)
    name, config = given.pop("portal", None), given.pop("config", None)
    check_names(given, (*ARGUMENTS, "portal", "config"), "argument")
    if name is not None:
        return read_portals(Path(located(str(config or DEFAULT_CONFIG))), [str(name)], given)[0]
    if config is not None:
        raise InputError(f"say which entry of {config} to crawl, with -a portal=NAME")
    return _portal(given)


def stored_portal(stored: Mapping[str, Any]) -> Portal:
    """The reverse of `Portal.as_stored`."""
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
    values["expect"] = tuple(map(tuple, values.get("expect", ())))
    return Portal(**values)


def read_portals(
    path: Path, names: Iterable[str] = (), overrides: Mapping[str, object] | None = None
) -> list[Portal]:
    """Return the named entries of a portals file, or all of them."""
    data = read_toml(path)
    check_names(data, ("defaults", "portals"), f"table in {path}")
    defaults, entries = data.get("defaults", {}), data.get("portals")
    if not entries or not isinstance(entries, dict):
        raise InputError(f"{path} has no [portals.NAME] table")
    check_names(names, entries, f"portal in {path}")
    portals = []
    for name in list(names) or entries:
        if not isinstance(entries[name], dict) or not isinstance(defaults, dict):
            raise InputError(f"{path}: [defaults] and [portals.{name}] must be tables")
        entry = defaults | entries[name]
        for key in entry.keys() & FILES:
            if (beside := path.parent / str(entry[key]).replace("\\", "/")).is_file():
                entry[key] = str(beside)
        if "saved" in entry and (beside := path.parent / str(entry["saved"])).exists():
            entry["saved"] = str(beside)
        try:
            check_names(entry, ARGUMENTS, "key")
            portal = _portal(entry | dict(overrides or {}))
            portals.append(replace(portal, name=name, config=str(path)))
        except InputError as error:
            raise InputError(f"{path}, portal {name}: {error}") from None
    return portals


def _portal(given: Mapping[str, object]) -> Portal:
    given = _with_saved_pages(given)
    for required in ("url", "ontology"):
        if not given.get(required):
            raise InputError(f"{required} is missing")
    values: dict[str, Any] = {}
    for key, value in given.items():
        if key in LISTS:
            parts = value if isinstance(value, list | tuple) else [value]
            values[key] = tuple(x.strip() for p in parts for x in str(p).split(",") if x.strip())
        elif key == "url" and isinstance(value, str | list):
            parts = _BETWEEN_URLS.split(value) if isinstance(value, str) else value
            values[key], *more = (_start_url(str(part).strip()) for part in parts)
            values["more_urls"] = tuple(more)
        elif key in ("cookies", "headers"):
            sign = "=" if key == "cookies" else ":"
            pairs = (
                [f"{k}{sign}{v}" for k, v in value.items()] if isinstance(value, dict) else value
            )
            values[key] = tuple(map(str, pairs if isinstance(pairs, list | tuple) else [pairs]))
        elif key == "expect":
            values[key] = _least_counts(value)
        elif key == "render":
            values[key] = render_mode(value, key) if value else ""
        elif key == "query" and isinstance(value, list):
            values[key] = json.dumps(value, default=str)
        elif key in ("forms", "fresh", "force", "evidence"):
            values[key] = _BOOLEANS.get(str(value).strip().lower())
            if values[key] is None:
                raise InputError(f"{key} must be true or false, not {value!r}")
        elif key in ("max_pages", "max_minutes"):
            values[key] = positive(key, value, int if key == "max_pages" else float)
        elif isinstance(value, str | Path) and key != "url":
            values[key] = located(str(value).strip()) if key in FILES else str(value).strip()
        else:
            raise InputError(f"{key} must be one text, not {value!r}")
    return Portal(**values)


def _with_saved_pages(given: Mapping[str, object]) -> Mapping[str, object]:
    """Accept saved pages in place of `url`, and take the address from them if none is given."""
    url, saved = given.get("url"), given.get("saved")
    if isinstance(url, Path) or (isinstance(url, str) and _is_a_path(url)):
        url, saved = "", url
    if saved and not url:
        return {**given, "url": open_saved(str(saved)).unread()[0], "saved": saved}
    return given


def _is_a_path(text: str) -> bool:
    """Whether a `url` argument is a local path.

    `example.org` is a host, even where a mirror of it has that name.
    """
    first = text.partition("/")[0]
    if "://" in text or not text:
        return False
    is_warc = text.lower().endswith((".warc", ".warc.gz"))
    is_local = first != "localhost" and "." not in first and Path(text).exists()
    return is_warc or is_local or first in ("", ".", "..", "~")


def _least_counts(value: object) -> tuple[tuple[str, int], ...]:
    if not isinstance(value, dict):
        texts = value if isinstance(value, list | tuple) else [value]
        pairs = [part.rpartition("=") for text in texts for part in str(text).split(",") if part]
        if not all(name.strip() for name, _, _ in pairs):
            raise InputError("write expect as Course=100, or in TOML as { Course = 100 }")
        value = {name.strip(): count for name, _, count in pairs}
    return tuple((x, int(positive(f"expect for {x}", n, int))) for x, n in value.items())


def render_mode(value: object, name: str) -> str:
    if (mode := str(value).strip().lower()) not in ("auto", "always", "never"):
        raise InputError(f"{name} must be auto, always or never, not {value!r}")
    return mode


def positive(key: str, value: object, kind: type[int] | type[float]) -> float:
    try:
        number = kind(str(value))
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise InputError(f"{key} must be a {'whole ' * (kind is int)}number above 0, not {value!r}")
    return number


def _start_url(text: str) -> str:
    url = text if re.match(r"[\w+.-]+:(?!\d)", text) else f"https://{text}"
    try:
        if urlsplit(url).password is not None:
            raise InputError("url must not hold a password")
        return address_of(clean_url(url))
    except ValueError:
        raise InputError(f"url must be an http or https address, not {text!r}") from None
