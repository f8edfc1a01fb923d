"""Propose the collections that a site may hold, and decide their classes."""
