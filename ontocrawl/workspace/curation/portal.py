"""One stored portal, as the decisions that stand make it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ontocrawl.errors import GateError, InputError
from ontocrawl.graph.changes import Changes, changes_between
from ontocrawl.graph.consistency import make_consistent
from ontocrawl.graph.corrections import statements_of
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gaps.finding import find_gaps
from ontocrawl.graph.gaps.model import Gap
from ontocrawl.graph.gates import Gates
from ontocrawl.graph.index import EntityIndex, Origin
from ontocrawl.graph.relations import Suggestion
from ontocrawl.graph.rows import readable_name
from ontocrawl.graph.rule_reports import rule_reports
from ontocrawl.graph.schema import JointSchema
from ontocrawl.graph.stages import entities_of
from ontocrawl.graph.validation import Validation
from ontocrawl.hints import Launch, commands_for
from ontocrawl.items import Entity
from ontocrawl.lessons import ACCEPTED, ADDED, Lesson, Subject, standing
from ontocrawl.mapping.survey import Survey
from ontocrawl.navigation.scope import host_of
from ontocrawl.ontology.crop import Crop
from ontocrawl.page.urls import page_key
from ontocrawl.portals import stored_portal
from ontocrawl.sources import load_ontology
from ontocrawl.text.vocabulary import Vocabulary
from ontocrawl.workspace.curation.bearing import inherited
from ontocrawl.workspace.decisions import Decisions
from ontocrawl.workspace.explanation.replay import Replay
from ontocrawl.workspace.locating import search_name
from ontocrawl.workspace.store import GraphKind, StoreReader, Visit

_QUICKLY_READ = 1000
_KEPT_READINGS = 2
"""How many readings are cached besides the one in force."""


class StoredPortal:
    """A view of one stored crawl. Everything is read when it is first needed."""

    def __init__(self, path: Path, decisions: Decisions, ontology: str = "") -> None:
        self.path, self.decisions, self._is_other = path, decisions, bool(ontology)
        with self.open() as store:
            if not (crawl := store.kept_crawl()):
                raise InputError(f"{path} holds no crawl")
            self.crawl, self.info = crawl, store.graph_info()
            self.portal = stored_portal(crawl.arguments)
            self.portal = replace(self.portal, ontology=ontology or self.portal.ontology)
            self._stamp = self._stamp_of(store)
        self._read: tuple[list[Lesson], Reading] | None = None
        self._readings: dict[str, Reading] = {}
        """The latest readings by digest, so that undoing and saving a preview cost nothing."""
        self._survey: Survey | None = None
        self._validated: tuple[list[Lesson], Validation] | None = None

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def name(self) -> str:
        own = self.portal.name or self.portal.url.partition("//")[2].rstrip("/")
        return search_name(self.portal) if self.is_search else own

    @property
    def is_search(self) -> bool:
        return "search" in self.crawl.report

    @cached_property
    def vocabulary(self) -> Vocabulary:
        try:
            ontology = load_ontology(self.portal.ontology, self.portal.known)
        except InputError as error:
            hint = "" if self._is_other else " (the crawl used it; --ontology gives another)"
            raise InputError(f"{error}{hint}") from None
        return Vocabulary(Crop(ontology, self.portal.classes))

    @property
    def crop(self) -> Crop:
        return self.vocabulary.crop

    @cached_property
    def term_names(self) -> dict[str, str]:
        crop = self.crop
        terms = (*crop.classes.values(), *crop.value_classes.values(), *crop.properties.values())
        return {term.iri: readable_name(term) for term in terms}

    @property
    def subject(self) -> Subject:
        return Subject(host_of(self.portal.url), self.crop.ontology.identity)

    @property
    def lessons(self) -> list[Lesson]:
        return self.decisions.lessons(self.subject)

    @property
    def reading(self) -> "Reading":
        """The reading in force. Only a lesson that changes how pages are read makes a new one."""
        lessons = self.lessons
        if not self._read or self._read[0] is not lessons:
            self._read = lessons, self._reading_by(lessons)
        return self._read[1]

    @property
    def validation(self) -> Validation:
        lessons = self.lessons
        if not self._validated or self._validated[0] is not lessons:
            self._validated = lessons, Validation(self.reading.index, lessons, self.crop)
        return self._validated[1]

    def decide(self, summary: str, lessons: Sequence[Lesson]) -> int:
        """Save the lessons as one decision, and return its number."""
        if not lessons:
            raise InputError("that would change nothing")
        return self.decisions.add(self.subject, summary, self.with_inherited(lessons))

    def with_inherited(self, lessons: Sequence[Lesson]) -> Sequence[Lesson]:
        """Return the lessons, plus the verdicts that pass to entities which they make of others."""
        judged = any(x.shapes_reading for x in lessons) and self.validation.corrections.lessons
        if not judged:
            return lessons
        before, after = self.reading.findings, self.reading_with(lessons)
        asked = {lesson.question for lesson in standing([*self.lessons, *lessons])}
        passed_on = inherited(judged, before, after.findings, after.index)
        return [*lessons, *(each for each in passed_on if each.question not in asked)]

    def reading_with(self, lessons: Sequence[Lesson]) -> "Reading":
        """Return the reading as it would be with these lessons added.

        It is cached, in case they are.
        """
        return self._reading_by(standing([*self.lessons, *lessons]))

    def graph(self, *, accepted_only: bool = False) -> list[Entity]:
        """Return the graph (OB´).

        Nothing gets into it that a user's own pipelines have not seen.
        """
        if self.crawl.pipelines:
            return self.written(accepted_only=accepted_only)
        return self._consistent(self.validation.graph(accepted_only=accepted_only))

    def written(self, *, accepted_only: bool = False) -> list[Entity]:
        """Return what the last good crawl wrote, less what has been rejected since."""
        base = self.crawl.base_iri
        written = EntityIndex(self.stored("written"), base)
        gone: set[str | None] = set()
        if not self.reading.is_stored:
            then, found = EntityIndex(self.stored("found"), base), self.reading.index.by_iri
            gone = {written.find(then.key_of(iri)) for iri in then.by_iri if iri not in found}
        left = [entity for entity in written.by_iri.values() if entity.iri not in gone]
        for entity in left:
            entity.relations = [each for each in entity.relations if each.target not in gone]
            for stated in (*statements_of(entity), *entity.grounds):
                stated.evidence = stated.evidence[:1]  # acceptances count as they stand now
        verdicts = [
            each._replace(answer=ACCEPTED) if each.answer == ADDED else each
            for each in self.lessons
            if each.topic in ("verdict", "statement")
        ]
        validation = Validation(
            EntityIndex(left, base, Origin(self.portal.url, ())), verdicts, self.crop
        )
        return self._consistent(validation.graph(accepted_only=accepted_only))

    def _consistent(self, entities: list[Entity]) -> list[Entity]:
        make_consistent(copies := [replace(each) for each in entities], JointSchema([self.crop]))
        return copies

    def gaps(self) -> list[Gap]:
        if self.is_search:  # it leaves out what was not asked for, on purpose
            return []
        if self.reading.is_stored and "missing" in self.crawl.report:  # no page need be read
            return [Gap(**each) for each in self.crawl.report["missing"]]
        stopped_by, scope = self.crawl.report.get("stopped_by", ""), self.portal.scope()
        commands = commands_for(self.portal, Launch(self.path.parent), stopped_by)
        asked = {visit.lead.key for visit in self.requests}
        findings = self.reading.findings
        return find_gaps(
            findings,
            commands,
            lambda url: url in scope and page_key(url) not in asked,
            [kind["pattern"] for kind in self.crawl.report.get("withheld", ())],
        )

    def check_gates(self, entities: Sequence[Entity]) -> None:
        # A rule that was mended for a redesign does not fit the pages from before it.
        for rule in () if self.reading.is_stored else rule_reports(self.reading.findings):
            if fault := rule.has_pages and rule.fault():
                cause = f"the rule {rule.name!r} does not match the stored pages: {fault}"
                raise GateError(f"{self.name}: {cause}; crawl again, or mend the rule")
        Gates(dict(self.portal.expect), self.portal.shapes, self.crop).check(entities, self.name)

    @cached_property
    def changes(self) -> Changes | None:
        """What changed on the site between the last good crawl and the one before."""
        if not (earlier := self.stored("earlier")):
            return None
        changes = changes_between(earlier, self.stored("written"))
        own = self.crawl.report.get("changed_on_site")
        return changes if own is None else changes.among(set(own))

    def has_wavered(self) -> bool:
        """Whether a decision that an earlier `diff` obeyed may since have been taken back."""
        with self.open() as store:
            earlier = (each for each in store.crawls() if each.id < self.crawl.id)
            since = next((each.began for each in earlier if each.report.get("instances")), "")
        recent = [
            each
            for each in self.decisions.history()
            if (each.host, each.ontology) == self.subject and each.time >= since
        ]
        return len(recent) > 1 or any(each.is_undone for each in recent)

    @cached_property
    def requests(self) -> list[Visit]:
        with self.open() as store:
            visits = store.visits(self.crawl.id, with_pages=False)
            return list({visit.lead.key: visit for visit in visits}.values())

    def stored(self, kind: GraphKind) -> list[Entity]:
        with self.open() as store:
            return store.graph(kind)

    def replay(self, store: StoreReader) -> Replay:
        crawl = store.kept_crawl() or self.crawl
        return Replay(store, crawl, lambda: (self.vocabulary, self.lessons))

    @property
    def is_quick_to_read(self) -> bool:
        """Whether its findings can be had within a few seconds."""
        return bool(self._survey) or self.crawl.report.get("pages", 0) <= _QUICKLY_READ

    def findings_by(self, lessons: list[Lesson]) -> Findings:
        with self.open() as store:
            crawl = store.kept_crawl() or self.crawl
            replay = Replay(store, crawl, lambda: (self.vocabulary, lessons), self._survey)
            findings, self._survey = replay.findings, replay.survey
        return findings

    def is_current(self) -> bool:
        """False once a crawl has stored more, or the ontology has been edited."""
        with self.open() as store:
            return self._stamp == self._stamp_of(store)

    def _reading_by(self, lessons: list[Lesson]) -> "Reading":
        digest = self.portal.reading(lessons)
        kept = self._readings
        kept[digest] = kept.pop(digest) if digest in kept else Reading(self, lessons, digest)
        in_force = self._read and self._read[1].digest
        for old in [each for each in kept if each != in_force][:-_KEPT_READINGS]:
            del kept[old]
        return kept[digest]

    def _stamp_of(self, store: StoreReader) -> object:
        crawl, info = store.kept_crawl(), store.graph_info()
        edited = [path.stat().st_mtime_ns for path in self.portal.input_files]
        return crawl, info or (crawl and store.visit_count(crawl.id)), edited

    def open(self) -> closing[StoreReader]:
        """Open the store.

        Close it soon: a reader stops a running crawl from trimming its journal.
        """
        return closing(StoreReader(self.path))


class Reading:
    """What the pages say by one ontology and one set of lessons, before any verdict."""

    def __init__(self, portal: StoredPortal, lessons: list[Lesson], digest: str) -> None:
        self._portal, self._lessons, self.digest = portal, lessons, digest
        self.is_stored = bool(portal.info and portal.info.reading == digest)

    @cached_property
    def findings(self) -> Findings:
        return self._portal.findings_by(self._lessons)

    @cached_property
    def index(self) -> EntityIndex:
        found = self._portal.stored("found") if self.is_stored else entities_of(self.findings)
        with self._portal.open() as store:
            origin = Origin(self._portal.portal.url, set(store.minted_iris().values()))
        return EntityIndex(found, self._portal.crawl.base_iri, origin)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        if not self.is_stored:
            return self.findings.suggestions()
        with self._portal.open() as store:
            return store.suggestions()
