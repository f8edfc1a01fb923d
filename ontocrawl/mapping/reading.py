"""Give a site's tables their classes, by lessons and by the models."""

from ontocrawl.mapping.decoder import decide_classes, taken_out
from ontocrawl.mapping.models import Models, shipped_models
from ontocrawl.mapping.overruling import overrule
from ontocrawl.mapping.rules import RULE
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.taught import Teacher
from ontocrawl.site.model import Table


def classify_tables(
    tables: list[Table], survey: Survey, teacher: Teacher, models: Models | None = None
) -> list[Table]:
    """Return those that may hold things, the likeliest first."""
    teacher.teach(tables)
    ruled = [each.table for each in teacher.rules if each.table.mentions]
    tables = decide_classes([*ruled, *tables], survey, models or shipped_models())
    teacher.rejected_names = {name for table in taken_out(tables) for name in table.names}
    overrule(tables, teacher.rules, survey.vocabulary)
    tables = [table for table in tables if table.mentions or table.kind != RULE]
    for table in tables:
        for mention in table.mentions if table.cls else table.mentions[:1]:
            mention.cues = survey.cues(mention)
    return tables
