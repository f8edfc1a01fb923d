"""The spiders: thin adapters between Scrapy and a crawl."""
