"""Pack ontocrawl and a user's own files into an egg for Scrapyd."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from ontocrawl import __version__
from ontocrawl.errors import InputError
from ontocrawl.nodes.shipping import ENTRY_POINT, SHIPPED, settings_over, walk
from ontocrawl.sources import bundled_ontologies


def write_egg(
    path: Path,
    shipped: Mapping[str, Path | str],
    modules: Iterable[str] = (),
    state: Mapping[str, Path] | None = None,
    settings: str = "",
) -> None:
    """Write an egg with ontocrawl and the `shipped` files.

    `modules` are a user's own, such as pipelines. `state` has workspace files by name. `settings`
    is the module of a user's project, whose package is then packed too.
    """
    settings = settings or "ontocrawl.settings"
    content: dict[str, Traversable | str] = {
        "EGG-INFO/PKG-INFO": f"Metadata-Version: 2.1\nName: {SHIPPED}\nVersion: {__version__}\n",
        "EGG-INFO/entry_points.txt": f"[scrapy]\n{ENTRY_POINT}\n",
        **dict(walk(files("ontocrawl"), "ontocrawl")),
        **{f"ontocrawl/ontologies/{each.name}": each for each in bundled_ontologies().values()},
        **{f"{SHIPPED}/state/{name}": file for name, file in (state or {}).items()},
        **shipped,
        **settings_over(settings),
    }
    for module in (*modules, settings):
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
    """Yield the source files of a module's top package.

    An installed package is left out: it must be installed on the node too.
    """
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
