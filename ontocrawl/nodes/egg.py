"""Pack ontocrawl and a user's own files into an egg for Scrapyd."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from ontocrawl import __version__
from ontocrawl.errors import InputError
from ontocrawl.nodes.shipping import SHIPPED, shipment, walk
from ontocrawl.portals import Portal
from ontocrawl.sources import bundled_ontologies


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
        **dict(walk(files("ontocrawl"), "ontocrawl")),
        **{f"ontocrawl/ontologies/{each.name}": each for each in bundled_ontologies().values()},
        **{f"{SHIPPED}/state/{name}": file for name, file in (state or {}).items()},
        **shipment(portals, more_files),
    }
    for module in modules:
        content |= _source_of(module)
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
