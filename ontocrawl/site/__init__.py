"""A site's templates and tables. Nothing here knows the ontology."""
