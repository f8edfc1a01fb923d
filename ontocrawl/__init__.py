"""An ontology and a web portal's address in, the portal's contents out as RDF."""

__version__ = "0.2.0"
USER_AGENT = f"ontocrawl/{__version__}"
