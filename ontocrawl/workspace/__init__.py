"""The folder that holds all state: one SQLite file for each portal."""
