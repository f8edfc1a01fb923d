"""The Scrapy project that a command is run in."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ontocrawl.errors import InputError
from ontocrawl.inputs import WORKSPACE, project_folder

if TYPE_CHECKING:
    from scrapy.settings import Settings

SETTINGS_VARIABLE = "SCRAPY_SETTINGS_MODULE"
_ADDON = "ontocrawl.addon"


def project_settings() -> "Settings | None":
    """Return the enclosing project's settings, or None unless it has our add-on."""
    was_named = SETTINGS_VARIABLE in os.environ
    if not (was_named or (project_folder() / "scrapy.cfg").is_file()):
        return None
    from scrapy.utils.project import get_project_settings

    try:
        settings = get_project_settings()
    except Exception as error:
        if _mentions_addon(module := os.environ.get(SETTINGS_VARIABLE, "")):
            raise InputError(f"cannot load the project's settings, {module}: {error!r}") from None
        return None
    finally:
        if not was_named:  # Scrapy sets it, and would stay with this project in any other folder
            os.environ.pop(SETTINGS_VARIABLE, None)
    addons = settings.getdict("ADDONS").items()
    is_on = any(_ADDON in str(addon) and order is not None for addon, order in addons)
    return settings if is_on else None


def default_workspace() -> Path:
    settings = project_settings()
    return Path((settings and settings["ONTOCRAWL_WORKSPACE"]) or WORKSPACE).expanduser()


def _mentions_addon(module: str) -> bool:
    """Whether a project's code names our add-on.

    Another's project, whose packages may be installed elsewhere, must not stand in the way.
    """
    top = project_folder() / module.partition(".")[0]
    sources = filter(Path.is_file, (*top.rglob("*.py"), top.with_suffix(".py"))) if module else ()
    return any(_ADDON.encode() in source.read_bytes() for source in sources)
