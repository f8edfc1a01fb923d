"""Give a site's tables their classes, by lessons and by the models."""

from ontocrawl.mapping.decoder import decode
from ontocrawl.mapping.models import Models, shipped_models
from ontocrawl.mapping.overruling import overrule
from ontocrawl.mapping.rules import RULE
from ontocrawl.mapping.targets import Targets
from ontocrawl.mapping.taught import Teacher
from ontocrawl.site.cues import CueFinder
from ontocrawl.site.mention_facts import FactReader
from ontocrawl.site.model import Table
from ontocrawl.site.pages import Site
from ontocrawl.text.vocabulary import Vocabulary


def classify_tables(
    tables: list[Table],
    site: Site,
    vocabulary: Vocabulary,
    teacher: Teacher,
    models: Models | None = None,
) -> list[Table]:
    """Return those that may hold things, the likeliest first."""
    facts, cues = FactReader(site, vocabulary), CueFinder(site)
    for table in tables:
        for mention in table.mentions:
            mention.read_facts = facts
    teacher.teach(tables)
    ruled = [each.table for each in teacher.rules if each.table.mentions]
    tables = decode([*ruled, *tables], site, Targets(vocabulary), models or shipped_models())
    overrule(tables, teacher.rules, vocabulary)
    tables = [table for table in tables if table.mentions or table.kind != RULE]
    for table in tables:
        for mention in table.mentions if table.cls else table.mentions[:1]:
            mention.cues = cues.naming(mention)
    return tables
