"""Databases behind search forms: rewriting a query, asking, harvesting and ranking."""
