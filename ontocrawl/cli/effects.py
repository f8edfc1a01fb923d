"""Say in a terminal what a decision does."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ontocrawl.cli.terminal import complain, say
from ontocrawl.lessons import Lesson
from ontocrawl.ontology.model import local_name
from ontocrawl.text.text import counted, shortened, tidy
from ontocrawl.workspace.curation.effects import Effect, effect_of
from ontocrawl.workspace.curation.portal import StoredPortal

_MAX_SHOWN = 3


def decide_and_report(
    portal: StoredPortal, summary: str, lessons: Sequence[Lesson], *, is_saved: bool = True
) -> None:
    effect = effect_of(portal, lessons)
    if is_saved:
        portal.decide(summary, lessons)
    say(*effect_lines(effect))
    if not is_saved:
        say("Nothing was saved. Leave out --preview to save it.")
    elif portal.is_search:
        say("Later searches of this site remember this.")
    else:
        say("ontocrawl export writes the graph; the next crawl remembers this.")
    if portal.crawl.pipelines:
        complain("your own pipelines must see new entities, so those wait for a crawl", "warning")


def effect_lines(effect: Effect) -> Iterator[str]:
    more, fewer = (Counter({x: len(y) for x, y in z.items()}) for z in (effect.gained, effect.lost))
    for (old, new), count in effect.reclassed.items():
        more[new], fewer[old] = more[new] + count, fewer[old] + count
    for cls in sorted(more | fewer, key=local_name):
        change = " ".join(f"{x:+}" for x in (more[cls], -fewer[cls]) if x)
        yield f"{change:>8}  {local_name(cls)}, now {effect.totals[cls]}"
    for old, new in effect.renamed[:1]:
        yield f"{counted(len(effect.renamed), 'name')} changed, as {_quoted(old)} to {_quoted(new)}"
    for each in effect.coverages:
        yield f"{local_name(each.property)}: filled {each.filled} of {counted(each.rows, 'row')}"
        for name, text in each.failures[:_MAX_SHOWN]:
            yield f"    {_quoted(name)}: " + (f"cannot read {_quoted(text)}" if text else "empty")
    for prop, before, after, replaced in effect.shifts:
        cause = ", since the new class cannot have them" * (prop in effect.dropped)
        gone = f"; {replaced} of the earlier ones are gone{cause}" * bool(replaced)
        yield f"{local_name(prop)}: {counted(after, 'value')}, from {before}{gone}"
    for other in effect.others:
        now = f"gives {local_name(other.cls)}" if other.cls else "is left out"
        yield f"The collection {other.id}, {_quoted(other.title)}, now {now}"
    if not effect.changes_the_graph:
        yield "The graph stays as it is."


def _quoted(text: str) -> str:
    return f'"{shortened(tidy(text), 50)}"'
