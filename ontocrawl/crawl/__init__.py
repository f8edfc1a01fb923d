"""One crawl or one search, from its first request to its outcome. Scrapy only fetches."""
