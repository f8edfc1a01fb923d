"""What a Scrapy project that has our add-on needs on a node, besides its code."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader

from ontocrawl.errors import InputError
from ontocrawl.inputs import located, project_folder, read_toml
from ontocrawl.nodes.shipping import ENTRY_POINT, settings_over, shipment, walk
from ontocrawl.portals import DEFAULT_CONFIG, FILES, Portal, read_portals
from ontocrawl.project import project_settings

_FOLDERS = ("ontologies", "lessons")
_STAGE = Path("build", "ontocrawl")


def add_to_egg(distribution: Any) -> None:
    """Add the files of the project in the current folder to a setuptools distribution."""
    if (settings := project_settings()) is None:
        return
    content = project_shipment(settings)
    if isinstance(points := distribution.entry_points, dict) and "scrapy" in points:
        module = "".join(points["scrapy"]).rpartition("=")[2].strip()
        content |= settings_over(module)
        points["scrapy"] = [ENTRY_POINT]
    distribution.data_files = [*(distribution.data_files or ()), *_staged(content)]


def project_shipment(
    settings: BaseSettings, portals: Sequence[Portal] = (), named: Iterable[Path] = ()
) -> dict[str, Path | str]:
    """Return a project's files for an egg. Without `portals`, its own portals are shipped."""
    home = project_folder()
    portals, problems = (portals, {}) if portals else _portals(home / DEFAULT_CONFIG)
    folders = (home / name for name in _FOLDERS if (home / name).is_dir())
    files = [home / name for folder in folders for name, _ in walk(folder, folder.name)]
    files += home.glob("*lessons*.toml")
    return shipment(portals, [*named, *_named_by_spiders(settings)], files, problems)


def _staged(content: Mapping[str, Path | str]) -> Iterator[tuple[str, list[str]]]:
    """Write the files to the build folder, and yield them as setuptools takes `data_files`."""
    shutil.rmtree(_STAGE, ignore_errors=True)
    for name, source in content.items():
        (target := _STAGE / name).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.encode() if isinstance(source, str) else source.read_bytes())
        yield Path(name).parent.as_posix(), [target.as_posix()]


def _portals(path: Path) -> tuple[list[Portal], dict[str, str]]:
    """Return the portals that can be shipped, and the problems of the others.

    These are not raised, since scrapyd-deploy would show no message.
    """
    portals, problems = [], {}
    try:
        names = list(read_toml(path).get("portals", ())) if path.is_file() else []
    except InputError as error:
        return [], {"*": str(error)}
    for name in names:
        try:
            (portal,) = read_portals(path, [name])
            shipment([portal], ())  # which raises if it cannot be shipped
            portals.append(portal)
        except InputError as error:
            problems[name] = str(error)
    return portals, problems


def _named_by_spiders(settings: BaseSettings) -> Iterator[Path]:
    loader = get_spider_loader(settings)
    for spider in map(loader.load, loader.list()):
        is_ours = any(each.__module__.startswith("ontocrawl.") for each in spider.__mro__)
        sources = (str(getattr(spider, name, "")) for name in FILES if is_ours)
        yield from filter(Path.is_file, map(Path, map(located, sources)))
