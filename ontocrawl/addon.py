"""Installs the components, so that a user's own `ITEM_PIPELINES` adds to them."""

from scrapy.settings import BaseSettings

_STOCK = "scrapy.downloadermiddlewares"
_COMPONENTS: dict[str, dict[str, object]] = {
    "ITEM_PIPELINES": {
        "ontocrawl.pipelines.ObjectSeparationPipeline": 10,
        "ontocrawl.pipelines.ObservationPipeline": 20,
        "ontocrawl.pipelines.HierarchyPipeline": 30,
        "ontocrawl.pipelines.RelationshipPipeline": 40,
        "ontocrawl.pipelines.ValidationPipeline": 50,
    },
    "DOWNLOADER_MIDDLEWARES": {
        f"{_STOCK}.offsite.OffsiteMiddleware": None,
        f"{_STOCK}.robotstxt.RobotsTxtMiddleware": None,
        f"{_STOCK}.cookies.CookiesMiddleware": None,
        "ontocrawl.middlewares.boundary.BoundaryMiddleware": 50,
        "ontocrawl.middlewares.robots.RobotsMiddleware": 100,
        "ontocrawl.middlewares.conditional.ConditionalMiddleware": 450,
        "ontocrawl.middlewares.retry_after.RetryAfterMiddleware": 560,
        "ontocrawl.middlewares.cookies.OfflineCookiesMiddleware": 700,
        "ontocrawl.middlewares.login.LoginMiddleware": 710,
        "ontocrawl.middlewares.shells.ShellMiddleware": 950,
    },
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(("file", "data", "ftp", "s3")),
        **dict.fromkeys(("http", "https"), "ontocrawl.middlewares.handler.RevealingHandler"),
    },
    "FEED_STORAGES": dict.fromkeys(("", "file"), "ontocrawl.feeds.SafeFileStorage"),
}


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        settings.set("SCHEDULER", "ontocrawl.scheduler.OntologyScheduler", "addon")
        settings.set("ITEM_PROCESSOR", "ontocrawl.pipelines.processor.EntityProcessor", "addon")
        for name, components in _COMPONENTS.items():
            for key, value in components.items():
                if key not in settings[name]:
                    settings[name][key] = value
