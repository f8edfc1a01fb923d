"""Scrapy commands, for a project's `COMMANDS_MODULE`."""
