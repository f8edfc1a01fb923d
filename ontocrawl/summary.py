"""What a crawl found and what it could not place, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from ontocrawl.graph.gaps.model import Commands, Gap
from ontocrawl.graph.gaps.unplaced import Unplaced
from ontocrawl.graph.relations import Suggestion
from ontocrawl.items import Entity
from ontocrawl.navigation.withheld import WithheldKind
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import local_name
from ontocrawl.site.fact_model import Unread
from ontocrawl.text.text import counted, shortened

_MAX_SHOWN = 5


@dataclass
class Rendering:
    pages: int = 0
    unfinished: dict[str, int] = field(default_factory=dict)
    """How many of them were not read to their end, by cause."""
    missed: dict[str, int] = field(default_factory=dict)
    """How many pages seemed to need JavaScript and did not get it, by cause."""

    def miss(self, cause: str) -> None:
        self.missed[cause] = self.missed.get(cause, 0) + 1

    def cut_short(self, cause: str) -> None:
        self.unfinished[cause] = self.unfinished.get(cause, 0) + 1

    def lines(self) -> Iterator[str]:
        if self.pages:
            yield f"Pages that were run in a browser: {self.pages}"
        for cause, count in self.unfinished.items():
            yield f"{count} of them {'was' if count == 1 else 'were'} not read to the end: {cause}"
        for cause, count in self.missed.items():
            pages = "1 page seems" if count == 1 else f"{count} pages seem"
            yield f"{pages} to need JavaScript, but {cause}"


@dataclass
class Advised:
    model: str = ""
    """Empty if the crawl has no advisor."""
    requests: int = 0
    characters: int = 0
    answers: int = 0
    failure: str = ""
    standing: int = 0
    """How many answers the graph was made with, those of earlier crawls too."""

    def lines(self) -> Iterator[str]:
        if self.requests:
            sent = f"{counted(self.requests, 'request')} of {self.characters:,} characters"
            yield f"Advisor {self.model}: {sent} gave {counted(self.answers, 'answer')}"
        if self.failure:
            yield f"The crawl went on without the advisor: {self.failure}"
        if earlier := max(0, self.standing - self.answers):
            yield f"Answers of the advisor's that were stored before: {earlier}"


@dataclass
class Summary:
    url: str
    advised: Advised = field(default_factory=Advised)
    missing: list[Gap] = field(default_factory=list)
    pages: int = 0
    unchanged: int = 0
    """How many of those pages the server did not have to send again."""
    rendering: Rendering = field(default_factory=Rendering)
    changes: dict[str, int] = field(default_factory=dict)
    """How many entities are new, changed and gone since the last good crawl."""
    decided: int = 0
    changed_on_site: list[str] | None = None
    """How many more entities differ only by later decisions; if any do, the IRIs of the others."""
    resumed: int = 0
    kept: int = 0
    """Pages that failed or were not reached, and count as the last crawl saw them."""
    emptied: list[str] = field(default_factory=list)
    """The addresses of the kept pages that were served without the things that they held."""
    actions: int = 0
    withheld: list[WithheldKind] = field(default_factory=list)
    """How many requests were not sent because they might act, and their kinds."""
    barren: dict[str, int] = field(default_factory=dict)
    """By host and folder, how many links were left because hundreds like them gave nothing."""
    repeats: dict[str, int] = field(default_factory=dict)
    """The same for links like those whose pages showed nothing new."""
    unlisted: int = 0
    """The entries of sitemaps for which the budget left no room."""
    problems: Counter[str] = field(default_factory=Counter)
    stopped_by: str = ""
    sister_hosts: list[str] = field(default_factory=list)
    instances: Counter[str] = field(default_factory=Counter)
    values: int = 0
    relations: Counter[str] = field(default_factory=Counter)
    unread: dict[str, tuple[int, str, str]] = field(default_factory=dict)
    """By property, how many texts under its label were no values of it, with one and its page."""
    suggestions: int = 0
    doubtful_matches: int = 0
    lessons: int = 0
    idle_lessons: int = 0
    """How many lessons are about something that this crawl did not find."""
    lapsed: dict[str, int] = field(default_factory=dict)
    """By the name of a term that the ontology has lost, how many lessons need it."""
    rules: list[str] = field(default_factory=list)
    rule_shares: dict[str, float] = field(default_factory=dict)
    """What each field of a rule has filled, for the next crawl to compare."""
    forms: list[str] = field(default_factory=list)
    unplaced: list[Unplaced] = field(default_factory=list)
    commands: Commands = field(default_factory=Commands)

    def as_data(self) -> dict[str, object]:
        return {name: x for name, x in vars(self).items() if name != "commands"} | {
            "advised": asdict(self.advised),
            "missing": list(map(asdict, self.missing)),
            "unplaced": list(map(asdict, self.unplaced)),
            "withheld": list(map(asdict, self.withheld)),
            "rendering": asdict(self.rendering),
        }

    def count(self, entities: list[Entity], suggestions: list[Suggestion], crop: Crop) -> None:
        kept = {entity.iri for entity in entities} | crop.ontology.classes.keys()
        self.suggestions = sum({each.subject, each.value} <= kept for each in suggestions)
        self.instances = Counter(local_name(entity.type) for entity in entities)
        self.values = sum(len(entity.attributes) for entity in entities)
        self.relations = Counter(local_name(r.property) for e in entities for r in e.relations)

    def count_unread(self, unread: list[Unread]) -> None:
        counts, first = Counter(x.property for x in unread), {x.property: x for x in unread[::-1]}
        self.unread = {
            local_name(prop): (count, shortened(first[prop].text, 60), first[prop].page)
            for prop, count in counts.most_common()
        }

    def lines(self) -> Iterator[str]:
        resumed = f" ({self.resumed} of them before resuming)" if self.resumed else ""
        yield f"{self.url}: {counted(self.pages, 'page')} read{resumed}"
        if self.missing:
            yield "Probably missing:"
            yield from (f"  - {gap}" for gap in self.missing)
        if self.unchanged:
            yield f"{self.unchanged} of them had not changed, and were not read again"
        yield from self.rendering.lines()
        if self.problems:
            yield f"Not read: {_listed(self.problems)}"
        if self.kept:
            yield f"Pages that were not read and count as the last crawl saw them: {self.kept}"
        if self.emptied:
            yield f"{len(self.emptied)} of them no longer show what they held, as behind a notice:"
            yield from (f"{'':10}{url}" for url in self.emptied[:_MAX_SHOWN])
            force = self.commands.option("--force")
            yield f"Their things go if that lasts for a week, or at once with {force}"
        yield from withheld_lines(self.withheld, self.actions, self.commands)
        if self.barren:
            yield "Links that were left, since hundreds like them gave nothing to place:"
            yield from _largest(self.barren)
            largest = next(iter(self.barren))
            yield f"To have the first read: {self.commands.crawl('--allow', largest)}"
        if self.repeats:
            yield "Links that were left, since they seem only to repeat what was read:"
            yield from _largest(self.repeats)
        if self.unlisted:
            yield f"Entries of sitemaps that max_pages left no room for: {self.unlisted}"
        if self.stopped_by:
            yield f"Stopped early: {self._cause_and_remedy()}"
        if self.instances:
            instances = counted(self.instances.total(), "instance")
            yield f"{instances}, with {counted(self.values, 'value')}"
            yield from (f"{count:>8}  {name}" for name, count in self.instances.most_common())
            yield f"{counted(self.relations.total(), 'relation')}"
            yield from (f"{count:>8}  {name}" for name, count in self.relations.most_common())
        if self.changes:
            yield "Entities since the last crawl: " + ", ".join(
                f"{n} {kind}" for kind, n in self.changes.items()
            )
        if self.decided:
            yield f"Entities that differ only by your decisions: {self.decided}"
        if self.suggestions:
            these = "relation is" if self.suggestions == 1 else "relations are"
            yield f"{self.suggestions} {these} only suggested: {self._review}"
        if count := self.doubtful_matches:
            yield f"Doubtful matches with known things: {count}; settle them in {self._review}"
        if self.lessons:
            idle = f", {self.idle_lessons} about things that were not found" * bool(
                self.idle_lessons
            )
            yield f"Lessons from reviews: {self.lessons}{idle}"
        yield from lapsed_lines(self.lapsed)
        yield from self.rules
        yield from self.advised.lines()
        yield from self.forms
        if self.sister_hosts:
            allow = self.commands.option("--allow", ",".join(self.sister_hosts))
            yield f"Promising links led to sister hosts; to include them, add {allow}"

    def diagnosis(self) -> str:
        """Why nothing was found, and what to try."""
        if self.stopped_by:
            return f"it stopped after {counted(self.pages, 'page')} ({self._cause_and_remedy()})"
        if self.lessons > self.idle_lessons:
            return f"with the lessons from reviews, no collection is placed; see {self._review}"
        if self.rendering.missed:
            return list(self.rendering.lines())[-1]
        if self.actions and self.pages == 1:
            return "no link of the start page is plainly a read, as the summary shows"
        if self.unplaced:
            return (
                "it has lists, but their words match no class; add the site's words as "
                f"skos:altLabel, or place the lists in {self._review}"
            )
        if self.problems.total() > self.pages:
            return f"most pages were not read ({self.problems.most_common(1)[0][0]})"
        return (
            "no list or set of like pages looks like things; start at a page that lists some, "
            f"or see them with {self.commands.stored('collections')}"
        )

    @property
    def _review(self) -> str:
        return self.commands.stored("review")

    def _cause_and_remedy(self) -> str:
        if not (budget := self.commands.budget):
            return self.stopped_by
        return f"{self.stopped_by}; deny sections, or give {self.commands.option(*budget)}"


def lapsed_lines(terms: dict[str, int]) -> Iterator[str]:
    for name, count in terms.items():
        yield f"The ontology has no {name} now, which leaves {counted(count, 'lesson')} unused"


def withheld_lines(kinds: list[WithheldKind], total: int, commands: Commands) -> Iterator[str]:
    if not kinds:
        return
    yield f"Requests that might change something, and were not sent: {total}"
    for kind in kinds[:_MAX_SHOWN]:
        yield f'{kind.count:>8}  {kind.pattern}  "{shortened(kind.example, 40)}": {kind.reason}'
    if rest := total - sum(kind.count for kind in kinds[:_MAX_SHOWN]):
        yield f"{rest:>8}  others"
    trust = commands.option("--trust", kinds[0].pattern)
    yield f"If some only read, add their pattern, as in {trust}"


def _largest(folders: dict[str, int]) -> Iterator[str]:
    yield from (f"{count:>8}  {name}" for name, count in list(folders.items())[:_MAX_SHOWN])
    if rest := sum(list(folders.values())[_MAX_SHOWN:]):
        yield f"{rest:>8}  elsewhere"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())
