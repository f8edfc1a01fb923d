"""What a Scrapy project that has our add-on needs on a node, besides its code."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.project import get_project_settings

from ontocrawl.errors import InputError
from ontocrawl.inputs import located, read_toml
from ontocrawl.nodes.shipping import SHIPPED, check_login, shipment, walk
from ontocrawl.portals import DEFAULT_CONFIG, FILES, Portal, read_portals

_FOLDERS = ("ontologies", "lessons")
_STAGE = Path("build", "ontocrawl")


def stage_files() -> list[tuple[str, list[str]]]:
    """As setuptools takes `data_files`. The project's folder is the current one."""
    settings = get_project_settings()
    addons = settings.getdict("ADDONS").items()
    if not any("ontocrawl.addon.Addon" in str(path) and x is not None for path, x in addons):
        return []
    portals, problems = _portals()
    folders = (Path(name) for name in _FOLDERS if Path(name).is_dir())
    files = [Path(name) for folder in folders for name, _ in walk(folder, folder.name)]
    files += Path().glob("*lessons*.toml")
    shutil.rmtree(_STAGE / SHIPPED, ignore_errors=True)
    staged = []
    for name, source in shipment(portals, _named_by_spiders(settings), files, problems).items():
        (target := _STAGE / name).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.encode() if isinstance(source, str) else source.read_bytes())
        staged.append((Path(name).parent.as_posix(), [target.as_posix()]))
    return staged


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
