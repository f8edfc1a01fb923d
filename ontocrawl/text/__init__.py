"""Words and values: languages, lemmas, label likeness, names and typed literals."""
