"""The add-on that gives a Scrapy project our spiders, and the one that gives them their parts."""

from scrapy.settings import BaseSettings

from ontocrawl.feeds import guard_storages
from ontocrawl.handlers.portal import PROJECT_HANDLERS
from ontocrawl.spiders.defaults import add_missing

SPIDERS = "ontocrawl.spiders"
_BINDING = 100
"""A priority above that of the command line."""
_REQUIRED = {
    "SCHEDULER": "ontocrawl.scheduler.OntologyScheduler",
    "ITEM_PROCESSOR": "ontocrawl.pipelines.processor.EntityProcessor",
    # The page reader finds these, whatever the order of their attributes.
    "METAREFRESH_ENABLED": False,
}
_ADDED: dict[str, dict[str, int | None]] = {
    "ITEM_PIPELINES": {
        "ontocrawl.pipelines.ObjectSeparationPipeline": 10,
        "ontocrawl.pipelines.ObservationPipeline": 20,
        "ontocrawl.pipelines.HierarchyPipeline": 30,
        "ontocrawl.pipelines.RelationshipPipeline": 40,
        "ontocrawl.pipelines.ValidationPipeline": 50,
    },
    "DOWNLOADER_MIDDLEWARES": {
        "ontocrawl.middlewares.boundary.BoundaryMiddleware": 50,
        "ontocrawl.middlewares.conditional.ConditionalMiddleware": 450,
        "ontocrawl.middlewares.deadline.DeadlineMiddleware": 555,
        "ontocrawl.middlewares.retry_after.RetryAfterMiddleware": 565,
        "ontocrawl.middlewares.shells.ShellMiddleware": 890,
    },
    "DOWNLOAD_HANDLERS": dict.fromkeys(("file", "data", "ftp", "s3")),
}
_REPLACED = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": (
            "ontocrawl.middlewares.robots.RobotsMiddleware"
        ),
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": (
            "ontocrawl.middlewares.cookies.CookiesMiddleware"
        ),
    },
    "EXTENSIONS": {"scrapy.extensions.closespider.CloseSpider": "ontocrawl.closing.CloseSpider"},
}
_CONSOLES = {
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
}
_HANDLERS = {
    "http": "ontocrawl.handlers.portal.HttpHandler",
    "https": "ontocrawl.handlers.portal.HttpsHandler",
}


class Addon:
    """Adds our spiders to a Scrapy project, and changes nothing for its other spiders."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        if SPIDERS not in (modules := settings.getlist("SPIDER_MODULES")):
            # Of two spiders with one name, Scrapy takes the later: the project's own.
            priority = settings.getpriority("SPIDER_MODULES") or 0
            settings.set("SPIDER_MODULES", [SPIDERS, *modules], priority)


class Components:
    """Installs our components.

    Our spiders add it last, since it wraps what other add-ons install.
    """

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(_REQUIRED, "spider")
        for name, components in _ADDED.items():
            add_missing(settings, name, components)
        for name, replacements in _REPLACED.items():
            for stock, ours in replacements.items():
                order = settings[name].get(stock, settings[f"{name}_BASE"].get(stock))
                if stock not in settings[name] or settings[name][stock] is not None:
                    settings[f"{name}_BASE"].pop(stock, None)
                    settings[name].pop(stock, None)
                    add_missing(settings, name, {ours: order})
        for switch, extension in _CONSOLES.items():
            if not settings.getbool(switch):  # Scrapy would import a server only to skip it
                settings["EXTENSIONS_BASE"].pop(extension, None)
        settings.set(PROJECT_HANDLERS, dict(settings["DOWNLOAD_HANDLERS"]), _BINDING)
        settings["DOWNLOAD_HANDLERS"].setdict(_HANDLERS, _BINDING)
        settings["FEED_STORAGES"].setdict(guard_storages(settings), _BINDING)
        browser = {"delay": 0, "concurrency": settings.getint("CONCURRENT_REQUESTS")}
        settings.set("DOWNLOAD_SLOTS", settings.getdict("DOWNLOAD_SLOTS"), _BINDING)
        add_missing(settings, "DOWNLOAD_SLOTS", {"browser": browser})
