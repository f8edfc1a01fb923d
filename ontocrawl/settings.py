"""The settings of our own Scrapy project. The spiders bring theirs: see `spiders/defaults.py`."""

BOT_NAME = "ontocrawl"
ADDONS = {"ontocrawl.addon.Addon": 100}
COMMANDS_MODULE = "ontocrawl.commands"

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 0  # the spider logs its own progress
STATS_DUMP = False
