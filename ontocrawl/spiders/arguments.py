"""A spider's arguments: those given with `-a`, and its class's attributes of the same names."""

import inspect
from collections.abc import Mapping
from typing import Any

from scrapy import Spider
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_process_params_from_cli

from ontocrawl.errors import InputError, check_names
from ontocrawl.portals import ARGUMENTS

_ALL = (*ARGUMENTS, "portal", "config", "workspace", "output")


def checked(spider: type[Spider], given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse unknown arguments, which Scrapy would take.

    A subclass declares its own as attributes, or in `__init__`.
    """
    arguments = {name.replace("-", "_"): value for name, value in given.items()}
    declared = {*dir(spider), *inspect.signature(spider).parameters}
    # Scrapyd adds arguments of its own, which start with an underscore.
    others = (name for name in arguments if name not in declared and not name.startswith("_"))
    check_names(others, _ALL, "argument")
    return arguments


def arguments_of(spider: Spider | type[Spider]) -> dict[str, Any]:
    arguments = {name: x for name in _ALL if (x := getattr(spider, name, None)) is not None}
    if "portal" not in arguments and (start_urls := getattr(spider, "start_urls", None)):
        arguments.setdefault("url", start_urls[0])
    return arguments


def move_to_settings(arguments: dict[str, Any], settings: BaseSettings) -> None:
    """Move the `workspace` and `output` arguments into the settings."""
    if workspace := arguments.pop("workspace", None):
        settings.set("ONTOCRAWL_WORKSPACE", str(workspace), "cmdline")
    if output := arguments.pop("output", None):
        try:
            feeds = feed_process_params_from_cli(settings, [], overwrite_output=[str(output)])
        except UsageError:
            raise InputError(f"the output {output} must end in a format, such as .ttl") from None
        settings.set("FEEDS", feeds, "cmdline")
