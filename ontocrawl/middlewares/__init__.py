"""Downloader middlewares that keep the crawl polite and on the portal."""
