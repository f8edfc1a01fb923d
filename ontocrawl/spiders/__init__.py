"""The spiders: thin adapters between Scrapy and a run."""
