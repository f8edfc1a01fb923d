"""Review a workspace with no crawl: what the web app and the terminal commands both do."""
