"""What a Scrapy project that has our add-on needs on a node, besides its code."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.project import get_project_settings

from ontocrawl.errors import InputError
from ontocrawl.inputs import located, read_toml
from ontocrawl.nodes.shipping import SHIPPED, check_login, shipment, walk
from ontocrawl.portals import DEFAULT_CONFIG, FILES, Portal, read_portals

_FOLDERS = ("ontologies", "lessons")
_STAGE = Path("build", "ontocrawl")
_SETTINGS = """\
import {module} as _project
from ontocrawl.addon import SPIDERS as _ours

globals().update((name, value) for name, value in vars(_project).items() if name.isupper())
SPIDER_MODULES = list(dict.fromkeys([_ours, *globals().get("SPIDER_MODULES", ())]))
"""
"""Scrapyd runs only the spiders that `scrapy list` names, and that leaves out an add-on's."""


def add_to_egg(distribution: Any) -> None:
    """`distribution` is that of setuptools. The project's folder is the current one."""
    settings = get_project_settings()
    addons = settings.getdict("ADDONS").items()
    if not any("ontocrawl.addon.Addon" in str(path) and x is not None for path, x in addons):
        return
    portals, problems = _portals()
    folders = (Path(name) for name in _FOLDERS if Path(name).is_dir())
    files = [Path(name) for folder in folders for name, _ in walk(folder, folder.name)]
    files += Path().glob("*lessons*.toml")
    content = shipment(portals, _named_by_spiders(settings), files, problems)
    if isinstance(points := distribution.entry_points, dict) and "scrapy" in points:
        module = "".join(points["scrapy"]).rpartition("=")[2].strip()
        content[f"{SHIPPED}/settings.py"] = _SETTINGS.format(module=module)
        points["scrapy"] = [f"settings = {SHIPPED}.settings"]
    distribution.data_files = [*(distribution.data_files or ()), *_staged(content)]


def _staged(content: Mapping[str, Path | str]) -> Iterator[tuple[str, list[str]]]:
    """As setuptools takes `data_files`."""
    shutil.rmtree(_STAGE, ignore_errors=True)
    for name, source in content.items():
        (target := _STAGE / name).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.encode() if isinstance(source, str) else source.read_bytes())
        yield Path(name).parent.as_posix(), [target.as_posix()]


def _portals() -> tuple[list[Portal], dict[str, str]]:
    """With the problems of those that are left out: scrapyd-deploy would show no message."""
    path, portals, problems = Path(DEFAULT_CONFIG), [], {}
    try:
        names = list(read_toml(path).get("portals", ())) if path.is_file() else []
    except InputError as error:
        return [], {"*": str(error)}
    for name in names:
        try:
            (portal,) = read_portals(path, [name])
            check_login(portal)
            shipment([portal], ())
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
