"""The Scrapy project that a command is run in."""

import logging

from scrapy.settings import Settings
from scrapy.utils.project import get_project_settings

logger = logging.getLogger(__name__)


def project_settings() -> Settings | None:
    """None unless it has our add-on."""
    try:
        settings = get_project_settings()
    except ImportError as error:
        logger.warning("The settings of the Scrapy project here are not used: %s", error)
        return None
    addons = settings.getdict("ADDONS").items()
    is_on = any("ontocrawl.addon.Addon" in str(x) and order is not None for x, order in addons)
    return settings if is_on else None
