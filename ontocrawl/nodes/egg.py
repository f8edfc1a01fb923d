"""Pack ontocrawl and a user's own files into an egg for Scrapyd."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import tomli_w

from ontocrawl import __version__
from ontocrawl.errors import InputError
from ontocrawl.login import VARIABLE
from ontocrawl.ontology.documents import read_file, with_imports
from ontocrawl.portals import ARGUMENTS, DEFAULT_CONFIG, FILES, Portal
from ontocrawl.sources import bundled_ontologies

SHIPPED = "ontocrawl_shipped"
"""A package of its own, since an ontocrawl that is installed on the node comes before the egg's."""


def write_egg(
    path: Path,
    portals: Sequence[Portal],
    modules: Iterable[str] = (),
    more_files: Iterable[Path] = (),
    state: Mapping[str, Path] | None = None,
) -> None:
    """`modules` are a user's own, such as pipelines. `state` has workspace files by name."""
    content: dict[str, Traversable | str] = {
        "EGG-INFO/PKG-INFO": f"Metadata-Version: 2.1\nName: {SHIPPED}\nVersion: {__version__}\n",
        "EGG-INFO/entry_points.txt": "[scrapy]\nsettings = ontocrawl.settings\n",
        f"{SHIPPED}/__init__.py": "",
        **dict(walk(files("ontocrawl"), "ontocrawl")),
        **{f"ontocrawl/ontologies/{each.name}": each for each in bundled_ontologies().values()},
        **{f"{SHIPPED}/state/{name}": file for name, file in (state or {}).items()},
    }
    for module in modules:
        content |= _source_of(module)
    own = [*more_files, *(file for portal in portals for file in portal.input_files)]
    content |= {f"{SHIPPED}/{_place(each)}": each for file in own for each in _with_imports(file)}
    if portals:
        entries = {portal.name: _entry(portal) for portal in portals}
        content[f"{SHIPPED}/{DEFAULT_CONFIG}"] = tomli_w.dumps({"portals": entries})
    # Python imports a package that has no __init__.py only if the zip lists its folder.
    folders = {f"{folder}/" for name in content for folder in PurePosixPath(name).parents[:-1]}
    with zipfile.ZipFile(
        path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as egg:
        for folder in sorted(folders):
            egg.mkdir(folder)
        for name, source in content.items():
            if isinstance(source, Path):
                egg.write(source, name)
            else:
                egg.writestr(name, source if isinstance(source, str) else source.read_bytes())


def check_login(portal: Portal) -> None:
    """An egg stays on the node's disk, so it may only say where the node finds a secret."""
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
    given = (each for each in fields(Portal) if each.name in ARGUMENTS)
    entry = {f.name: value for f in given if (value := getattr(portal, f.name)) != f.default}
    paths = {name: Path(entry[name]).expanduser() for name in entry.keys() & FILES}
    shipped = {name: _place(path) for name, path in paths.items() if path.is_file()}
    shipped |= {"expect": ",".join(f"{x}={n}" for x, n in portal.expect)} if portal.expect else {}
    return entry | shipped | {"url": [portal.url, *portal.more_urls]}


def _place(file: Path) -> str:
    """Files that lie together stay together, since an ontology imports its neighbours."""
    folder = hashlib.sha256(bytes(file.absolute().parent)).hexdigest()[:8]
    return f"files/{folder}/{file.name}"


def _with_imports(file: Path) -> list[Path]:
    if file.suffix == ".toml" and file.is_file():
        return [file]
    return [file, *with_imports(file.name, read_file(file), file.parent).imported]


def _source_of(module: str) -> Iterator[tuple[str, Traversable]]:
    """The code of its top package, unless that is installed, as it must then be on the node."""
    top = module.partition(".")[0]
    spec = find_spec(top)
    if not spec:
        raise InputError(f"cannot find the module {module}; put its folder on PYTHONPATH")
    if top == "ontocrawl":
        return
    if folders := spec.submodule_search_locations:
        found = [pair for folder in folders for pair in walk(Path(folder), top)]
    else:
        found = [(f"{top}.py", Path(spec.origin or ""))]
    for name, file in found:
        if name.endswith(".py") and not {"site-packages", "dist-packages"} & {
            *Path(str(file)).parts
        }:
            yield name, file
