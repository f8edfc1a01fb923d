"""The settings of our own Scrapy project. The spiders bring theirs: see `spiders/defaults.py`."""

import os

from ontocrawl.own_process import use_one_thread

if os.environ.get("SCRAPY_SETTINGS_MODULE") == __name__:
    use_one_thread()

BOT_NAME = "ontocrawl"
ADDONS = {"ontocrawl.addon.Addon": 100}
COMMANDS_MODULE = "ontocrawl.commands"

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 0  # the spider logs its own progress
STATS_DUMP = False
