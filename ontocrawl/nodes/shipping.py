"""The files of a user's that travel in an egg: portals, ontologies, lessons and shapes."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from importlib.resources.abc import Traversable
from pathlib import Path

import tomli_w

from ontocrawl import __version__
from ontocrawl.errors import InputError
from ontocrawl.inputs import project_folder
from ontocrawl.login import VARIABLE
from ontocrawl.ontology.documents import CATALOG, read_file, with_imports
from ontocrawl.portals import ARGUMENTS, DEFAULT_CONFIG, FILES, Portal

SHIPPED = "ontocrawl_shipped"
"""The package that holds shipped files.

It is apart from ours, since an ontocrawl that is installed on the node comes before the egg's.
"""
MANIFEST, MIRROR = "manifest.json", "project"
"""In that package: the file that says who packed it, and the folder that mirrors the project."""
ENTRY_POINT = f"settings = {SHIPPED}.settings"
_SETTINGS = """\
import {module} as _project
from ontocrawl.addon import SPIDERS as _ours

globals().update((name, value) for name, value in vars(_project).items() if name.isupper())
SPIDER_MODULES = list(dict.fromkeys([_ours, *globals().get("SPIDER_MODULES", ())]))
"""
"""A settings module that lists our spiders.

Scrapyd runs only the spiders that `scrapy list` names, and that leaves out an add-on's.
"""


def shipment(
    portals: Sequence[Portal],
    named: Iterable[Path],
    others: Iterable[Path] = (),
    problems: Mapping[str, str] | None = None,
) -> dict[str, Path | str]:
    """Return the files to ship, by their paths in the egg.

    The `named` files bring what they import. `problems` say, by portal, why it was left out; its
    job will fail with that.
    """
    named = [*named, *(file for portal in portals for file in portal.input_files)]
    own = [*others, *(each for file in named for each in _with_imports(file))]
    content: dict[str, Path | str] = {_place(file): file for file in own}
    content["__init__.py"] = ""
    content[MANIFEST] = json.dumps({"version": __version__, "problems": problems or {}})
    if portals:
        content[DEFAULT_CONFIG] = tomli_w.dumps({"portals": {x.name: _entry(x) for x in portals}})
    return {f"{SHIPPED}/{name}": source for name, source in content.items()}


def settings_over(module: str) -> dict[str, str]:
    """Return the module that `ENTRY_POINT` names, which extends a project's settings `module`."""
    return {f"{SHIPPED}/settings.py": _SETTINGS.format(module=module)}


def check_login(portal: Portal) -> None:
    """Refuse a login that is not given by variables, since an egg stays on the node's disk."""
    for entries, between in ((portal.cookies, ";"), (portal.headers, "\n")):
        pairs = (pair for entry in entries for pair in entry.split(between) if pair.strip())
        if not all(map(VARIABLE.search, pairs)):
            raise InputError(
                f"the login of {portal.name or portal.url} would be stored on the node; "
                "write each value as ${NAME}, and set NAME in the node's environment"
            )


def walk(folder: Traversable, name: str) -> Iterator[tuple[str, Traversable]]:
    for each in folder.iterdir():
        if each.name == "__pycache__" or each.name.startswith("."):
            continue
        inner = f"{name}/{each.name}"
        yield from walk(each, inner) if each.is_dir() else [(inner, each)]


def _entry(portal: Portal) -> dict[str, object]:
    check_login(portal)
    if portal.saved:
        raise InputError(f"saved pages are not sent to nodes; crawl {portal.saved} where it lies")
    given = (each for each in fields(Portal) if each.name in ARGUMENTS)
    entry = {f.name: value for f in given if (value := getattr(portal, f.name)) != f.default}
    paths = {name: Path(entry[name]).expanduser() for name in entry.keys() & FILES}
    shipped = {name: _place(path) for name, path in paths.items() if path.is_file()}
    shipped |= {"expect": ",".join(f"{x}={n}" for x, n in portal.expect)} if portal.expect else {}
    return entry | shipped | {"url": [portal.url, *portal.more_urls]}


def _place(file: Path) -> str:
    """Return a file's path in the egg.

    Neighbours stay together, since an ontology may import them.
    """
    file, project = file.parent.resolve() / file.name, project_folder().resolve()
    if file.is_relative_to(project):
        return f"{MIRROR}/{file.relative_to(project).as_posix()}"
    return f"files/{hashlib.sha256(bytes(file.parent)).hexdigest()[:8]}/{file.name}"


def _with_imports(file: Path) -> list[Path]:
    if file.suffix == ".toml" and file.is_file():
        return [file]
    imported = with_imports(file.name, read_file(file), file.parent).imported
    return [file, *imported, *filter(Path.is_file, [file.with_name(CATALOG)])]
