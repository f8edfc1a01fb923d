"""One page, parsed once: its text, links, embedded data and lists of records."""
