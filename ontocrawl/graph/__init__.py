"""OB´: entities as RDF, or as readable rows (NECOW, step v)."""
