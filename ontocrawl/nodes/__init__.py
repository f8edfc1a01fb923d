"""Crawl on Scrapyd nodes. Each job brings its portal's state along, and takes it home again."""
