"""The settings that our spiders run with, unless the project or the command line has others."""

import os
from collections.abc import Mapping

from scrapy.settings import BaseSettings

from ontocrawl import USER_AGENT
from ontocrawl.page.parser import MAX_PARTS

RDF_EXPORTERS = {
    "ttl": "ontocrawl.exporters.TurtleExporter",
    "nt": "ontocrawl.exporters.NTriplesExporter",
    "nq": "ontocrawl.exporters.NQuadsExporter",
    "trig": "ontocrawl.exporters.TrigExporter",
    "jsonld": "ontocrawl.exporters.JsonLdExporter",
    **dict.fromkeys(("rdf", "owl"), "ontocrawl.exporters.RdfXmlExporter"),
}
_ROW_EXPORTERS = {
    "csv": "ontocrawl.exporters.CsvExporter",
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "ontocrawl.exporters.JsonLinesExporter"),
}
OWN = {
    "ONTOCRAWL_WORKSPACE": ".ontocrawl",
    "ONTOCRAWL_BASE_IRI": "",
    "ONTOCRAWL_RENDER": "auto",
    "ONTOCRAWL_MAX_TAGS": MAX_PARTS,
    "ONTOCRAWL_ADVISOR": "",
    "ONTOCRAWL_ADVISOR_MODEL": "",
    "ONTOCRAWL_ADVISOR_TIMEOUT": 600,
}
_FROM_THE_ENVIRONMENT = ("ONTOCRAWL_ADVISOR", "ONTOCRAWL_ADVISOR_MODEL")
_CONDUCT = {
    "USER_AGENT": USER_AGENT,
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "DOWNLOAD_DELAY": 0.5,
    # Requests that the downloader holds can no longer be re-scored, so it holds few.
    "CONCURRENT_REQUESTS": 2,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    # Scrapy asks for English, which would make many sites hide their own language.
    "DEFAULT_REQUEST_HEADERS": {
        "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
        "Accept-Language": None,
    },
}
_LIMITS = {
    "DOWNLOAD_MAXSIZE": 16 * 2**20,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_TIMEOUT": 60,
    "REDIRECT_MAX_TIMES": 10,
    "RETRY_TIMES": 3,
}
_OTHERS = {
    "CONCURRENT_ITEMS": 1,  # or Scrapy would start a hundred tasks for each page
    "EVENT_LOOP_LAG_THRESHOLD": 0,  # reading the whole site takes long, and no request waits then
    "FEED_EXPORT_ENCODING": "utf-8",
    "FEED_STORE_EMPTY": False,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",  # the spider says what it could not read
}
FOR_SAVED_PAGES = {
    "AUTOTHROTTLE_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "HTTPCACHE_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": False,
}


def set_defaults(settings: BaseSettings) -> None:
    exported = {name: os.environ[name] for name in _FROM_THE_ENVIRONMENT if name in os.environ}
    settings.setdict(OWN | exported | _CONDUCT | _LIMITS | _OTHERS, "addon")
    add_missing(settings, "FEED_EXPORTERS", RDF_EXPORTERS | _ROW_EXPORTERS)


def add_missing(settings: BaseSettings, name: str, entries: Mapping[str, object]) -> None:
    """Add to a setting that is a table. What the user has put there stays."""
    for key, value in entries.items():
        if key not in settings[name]:
            settings[name][key] = value
