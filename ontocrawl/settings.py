"""Scrapy settings. `docs/reference.md` explains those that users may want to change."""

import os as _os

from scrapy.settings import default_settings as _stock

from ontocrawl import USER_AGENT as _USER_AGENT
from ontocrawl.page.parser import MAX_PARTS as _MAX_PARTS

BOT_NAME = "ontocrawl"
SPIDER_MODULES = ["ontocrawl.spiders"]
COMMANDS_MODULE = "ontocrawl.cli.scrapy_commands"
ADDONS = {"ontocrawl.addon.Addon": 100}

ONTOCRAWL_WORKSPACE = ".ontocrawl"
ONTOCRAWL_BASE_IRI = ""
ONTOCRAWL_RENDER = "auto"
ONTOCRAWL_ADVISOR = _os.environ.get("ONTOCRAWL_ADVISOR", "")
ONTOCRAWL_ADVISOR_MODEL = _os.environ.get("ONTOCRAWL_ADVISOR_MODEL", "")
ONTOCRAWL_ADVISOR_TIMEOUT = 600

# Conduct
USER_AGENT = _USER_AGENT
ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0
DOWNLOAD_DELAY = 0.5
# Requests that the downloader holds can no longer be re-scored, so it holds few.
CONCURRENT_REQUESTS = 2
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_VERIFY_CERTIFICATES = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# Naming these two in EXTENSIONS, even to switch them off, would import a web server.
EXTENSIONS_BASE = {
    path: order
    for path, order in _stock.EXTENSIONS_BASE.items()
    if not path.endswith(("TelnetConsole", "RemoteControl"))
}
# Scrapy asks for English, which would make many sites hide their own language.
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
    "Accept-Language": None,
}

# A page is one item, and Scrapy would start a hundred tasks for it.
CONCURRENT_ITEMS = 1

# Limits
ONTOCRAWL_MAX_TAGS = _MAX_PARTS
DOWNLOAD_MAXSIZE = 16 * 2**20
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 60
REDIRECT_MAX_TIMES = 10
RETRY_TIMES = 3
METAREFRESH_ENABLED = False  # the page reader finds these, whatever the order of their attributes

# `-O out.ttl` is checked against this before add-ons run.
FEED_EXPORTERS = {
    "ttl": "ontocrawl.exporters.TurtleExporter",
    "nt": "ontocrawl.exporters.NTriplesExporter",
    "nq": "ontocrawl.exporters.NQuadsExporter",
    "trig": "ontocrawl.exporters.TrigExporter",
    "jsonld": "ontocrawl.exporters.JsonLdExporter",
    "rdf": "ontocrawl.exporters.RdfXmlExporter",
    "owl": "ontocrawl.exporters.RdfXmlExporter",
    "csv": "ontocrawl.exporters.CsvExporter",
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "ontocrawl.exporters.JsonLinesExporter"),
}
FEED_STORE_EMPTY = False
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 0  # the spider logs its own progress
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # and what it could not read
STATS_DUMP = False
