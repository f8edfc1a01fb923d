"""Read the settings, and refuse mistakes that Scrapy would pass over or answer with a traceback."""

import difflib
import json
import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from ontocrawl.crawl.endpoint import KEY_VARIABLE
from ontocrawl.crawl.inputs import Setup
from ontocrawl.errors import InputError
from ontocrawl.feeds import check_feeds
from ontocrawl.graph.iris import BASE_IRI
from ontocrawl.portals import Portal, positive, render_mode
from ontocrawl.spiders.defaults import OWN

_COMMAND_LINE = SETTINGS_PRIORITIES["cmdline"]
_NOT_REPEATED = re.compile(r"^(LOG_|FEEDS$|ONTOCRAWL_WORKSPACE)|KEY|SECRET|PASS|TOKEN|AUTH|HEADERS")
"""The settings that a suggested command leaves out: it is stored, so it may hold no secret."""


def setup_for(portal: Portal, settings: BaseSettings) -> Setup:
    check_feeds(settings, portal.input_files, evidence=portal.evidence)
    return read_settings(settings)


def read_settings(settings: BaseSettings) -> Setup:
    if KEY_VARIABLE in settings:
        raise InputError(f"{KEY_VARIABLE} is no setting, since those are logged; export it")
    for name in map(str, settings):
        if name not in OWN and (near := difflib.get_close_matches(name, OWN, 1, 0.85)):
            raise InputError(f"unknown setting {name}; did you mean {near[0]}?")
    level = settings["LOG_LEVEL"]
    if not isinstance(level, int) and level not in logging.getLevelNamesMapping():
        raise InputError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level}")
    try:
        given = settings.getdict("ITEM_PIPELINES")
    except (TypeError, ValueError):
        raise InputError('write ITEM_PIPELINES as {"module.Class": 300}') from None
    pipelines = {_as_typed(path): order for path, order in given.items()}
    for path in given:
        try:
            load_object(path)
        except (ImportError, NameError, ValueError) as error:
            raise InputError(f"cannot load the pipeline {path}: {error}") from None
    if (base_iri := settings["ONTOCRAWL_BASE_IRI"]) and not BASE_IRI.fullmatch(base_iri):
        raise InputError(f"ONTOCRAWL_BASE_IRI must be an IRI ending in / # or :, not {base_iri}")
    if not str(settings["ONTOCRAWL_MAX_TAGS"]).isdecimal():
        raise InputError(
            f"ONTOCRAWL_MAX_TAGS must be a number, not {settings['ONTOCRAWL_MAX_TAGS']}"
        )
    return Setup(
        Path(settings["ONTOCRAWL_WORKSPACE"]).expanduser(),
        base_iri,
        ", ".join(sorted(f"{path}: {priority}" for path, priority in pipelines.items())),
        tuple(path.rpartition(".")[0] for path in pipelines),
        settings["SETTINGS_MODULE"] or "",
        render_mode(settings["ONTOCRAWL_RENDER"], "ONTOCRAWL_RENDER"),
        settings.getint("CONCURRENT_REQUESTS"),
        str(settings["ONTOCRAWL_ADVISOR"] or "").strip(),
        str(settings["ONTOCRAWL_ADVISOR_MODEL"] or "").strip(),
        positive("ONTOCRAWL_ADVISOR_TIMEOUT", settings["ONTOCRAWL_ADVISOR_TIMEOUT"], float),
        next((str(x) for x in settings.getdict("FEEDS") if "://" not in str(x)), ""),
        tuple(_given(settings)),
    )


def _given(settings: BaseSettings) -> Iterator[str]:
    """Yield the settings from the command line, as `-s` takes them."""
    for name in sorted(map(str, settings)):
        if settings.getpriority(name) == _COMMAND_LINE and not _NOT_REPEATED.search(name):
            text = _as_typed(settings[name])
            if "@" not in text:
                yield f"{name}={text}"


def _as_typed(value: object) -> str:
    if isinstance(value, Mapping):
        return json.dumps({_as_typed(key): x for key, x in value.items()}, default=_as_typed)
    return global_object_name(value) if isinstance(value, type) else str(value)
