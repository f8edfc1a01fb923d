"""`scrapy list`, with the spiders that add-ons bring. Scrapy's own leaves those out."""

import argparse

from scrapy.addons import AddonManager
from scrapy.commands.list import Command as StockCommand


class Command(StockCommand):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings
        AddonManager.load_pre_crawler_settings(self.settings)
        super().run(args, opts)
