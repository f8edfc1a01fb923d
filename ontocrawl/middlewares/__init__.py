"""Downloader middlewares that keep the crawl polite, thrifty and on the portal."""
