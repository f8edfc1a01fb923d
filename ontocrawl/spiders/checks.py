"""Mistakes in settings that Scrapy would pass over, or answer with a traceback."""

import difflib
import logging

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from ontocrawl.errors import InputError

_OURS = ("ONTOCRAWL_WORKSPACE", "ONTOCRAWL_BASE_IRI")
_CHATTY = ("addons", "middleware", "crawler", "utils.log")


def check_settings(settings: BaseSettings) -> str:
    """Returns the user's pipelines, as a text that changes when they do."""
    for name in map(str, settings):
        if name not in _OURS and (near := difflib.get_close_matches(name, _OURS, 1, 0.85)):
            raise InputError(f"unknown setting {name}; did you mean {near[0]}?")
    level = settings["LOG_LEVEL"]
    if not isinstance(level, int) and level not in logging.getLevelNamesMapping():
        raise InputError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level}")
    try:
        pipelines = settings.getdict("ITEM_PIPELINES")
    except (TypeError, ValueError):
        raise InputError('write ITEM_PIPELINES as {"module.Class": 300}') from None
    for path in pipelines:
        try:
            load_object(path)
        except (ImportError, NameError, ValueError) as error:
            raise InputError(f"cannot load the pipeline {path}: {error}") from None
    return ", ".join(sorted(f"{path}: {priority}" for path, priority in pipelines.items()))


def quieten_scrapy(settings: BaseSettings) -> None:
    """Its lists of components would bury the summary."""
    for name in _CHATTY if settings["LOG_LEVEL"] == "INFO" else ():
        logging.getLogger(f"scrapy.{name}").setLevel(logging.WARNING)
