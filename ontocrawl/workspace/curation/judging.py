"""Decisions about entities and statements. Each method returns the decision's number."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ontocrawl.errors import InputError
from ontocrawl.graph.corrections import Claim, statements_of, value_of
from ontocrawl.graph.literals import NUMBER, typed
from ontocrawl.graph.splits import mention_of
from ontocrawl.graph.validation import Validation
from ontocrawl.items import MATCHES, SAME_AS, Entity
from ontocrawl.lessons import ACCEPTED, ADDED, REJECTED, EntityKey, Lesson, standing
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.page.urls import is_web, path_of
from ontocrawl.text.names import name_key
from ontocrawl.text.terms import classes_of, find_term
from ontocrawl.text.text import tidy
from ontocrawl.workspace.curation.portal import StoredPortal

_VERBS = {ACCEPTED: "Accepted", REJECTED: "Rejected", "": "Cleared the verdict on"}


class EntityJudge:
    def __init__(self, portal: StoredPortal) -> None:
        self._portal, self._ontology = portal, portal.crop.ontology
        self._index, self._corrections = portal.reading.index, portal.validation.corrections
        self._keys = {iri: x.about for iri, x in self._corrections.lessons if not x.unlinks}

    def entity(self, iri: str) -> Entity:
        """Return an entity with its corrections; if it was merged, what it is now part of."""
        if iri not in self._index.by_iri:
            raise InputError(f"{self._portal.name} has no entity {iri}")
        entity = self._corrections.apply(self._index.by_iri[self._corrections.survivor(iri)])
        assert entity
        return entity

    def judge_entities(self, iris: Sequence[str], verdict: str) -> int:
        first = self.entity(iris[0]).label if iris else ""
        what = first if len(iris) == 1 else f"{len(iris):,} entities"
        whole = (each for iri in iris for each in (iri, *self._corrections.absorbed.get(iri, ())))
        lessons = [Lesson(self._key(iri), "verdict", verdict) for iri in whole]
        return self._portal.decide(f"{_verb(verdict)} {what}", lessons)

    def judge_statements(self, claims: Sequence[Claim], verdict: str) -> int:
        """Give statements a verdict.

        Accepting a suggestion adds it. Clearing verdicts leaves what a user has typed.
        """
        absent = {each[:3] for each in self._portal.reading.suggestions}
        own = self._corrections.added - absent
        if verdict == ACCEPTED:
            claims = self._between_living(claims)
        elif not verdict and not (claims := _without_corrections(claims, own)):
            raise InputError("what you typed has no verdict to clear; edit it, or remove it")
        absent |= own
        known = self._ontology.individuals  # an accepted link must outlast later doubts
        absent.update(x for x in claims if x[1] in MATCHES and x[2] in known and x[0] not in known)
        if verdict == ACCEPTED:
            self._check_matches([claim for claim in claims if claim in absent])
        lessons = [
            self._about(claim, ADDED if verdict == ACCEPTED and claim in absent else verdict)
            for claim in claims
        ]
        what = self._in_words(claims[0]) if len(claims) == 1 else f"{len(claims):,} statements"
        return self._portal.decide(f"{_verb(verdict)} {what}", [*self._withdrawn(claims), *lessons])

    def correct(self, iri: str, cls: str, label: str) -> int:
        entity, lessons, said = self.entity(iri), [], []
        if cls != entity.type:
            cls = find_term(cls, classes_of(self._portal.crop), "class of this crawl")
            lessons.append(Lesson(self._key(entity.iri), "class", cls))
            said.append(f"is a {local_name(cls)}")
        if not (label := tidy(label)):
            raise InputError("an entity needs a name")
        if label != entity.label:
            lessons.append(Lesson(self._key(entity.iri), "label", label))
            said.append(f"is called {label}")
        return self._portal.decide(f"{entity.label} {' and '.join(said)}", lessons)

    def state(self, iri: str, name: str, text: str, replaced: str | None = None) -> int:
        """Add a statement, perhaps in place of one that had the value `replaced`."""
        entity = self.entity(iri)
        usable = self._portal.crop.properties_of(entity.type)
        what = f"property of {local_name(entity.type)}"
        prop = self._ontology.properties[find_term(name, usable, what)]
        claim = entity.iri, prop.iri, self._value(entity, prop, text.strip())
        self._between_living([claim])
        held = [each for each in self._published(entity) if each[1] == prop.iri]
        if claim in held or text.strip() == (replaced or "").strip():
            raise InputError(f"that would change nothing: {entity.label} has this value")
        if replaced is not None and (entity.iri, prop.iri, replaced) not in held:
            raise InputError("that value has been changed since you saw it; reload the page")
        is_single = self._ontology.is_single(prop, entity.type)
        old = [each for each in held if is_single or each[2] == replaced]
        rivals = [x for x in self._corrections.added if is_single and x[:2] == claim[:2]]
        lessons = self._withdrawn([claim, *old, *rivals])
        lessons += [*(self._about(each, REJECTED) for each in old), self._about(claim, ADDED)]
        self._check_effect(claim, lessons)
        instead = f", in place of {self._shown(old[0][2])}" if old else ""
        summary = f"{'Corrected' if old else 'Added'} {self._in_words(claim)}{instead}"
        return self._portal.decide(summary, lessons)

    def merge(self, iri: str, into: str) -> int:
        entity = self.entity(iri)
        other = self._named(into, (e for e in self._index.named(into) if e.iri != entity.iri))
        if other.iri == entity.iri:
            raise InputError(f"{entity.label} cannot be merged with itself")
        if self._ontology.are_disjoint(entity.type, other.type):
            classes = f"{local_name(entity.type)} and {local_name(other.type)}"
            raise InputError(f"the ontology says that nothing is both {classes}; correct one first")
        verdicts = list(map(self._portal.validation.verdicts.get, (entity.iri, other.iri)))
        if REJECTED in verdicts:
            raise InputError("one of the two is rejected; clear that verdict first")
        lessons = [Lesson(self._key(entity.iri), "merge", ACCEPTED, other=self._key(other.iri))]
        return self._portal.decide(f"Merged {entity.label} into {other.label}", lessons)

    def unmerge(self, iri: str) -> int:
        lessons = [x for i, x in self._corrections.lessons if i == iri and x.topic == "merge"]
        summary = f"Separated {self._index.by_iri[iri].label} again" if lessons else ""
        return self._portal.decide(summary, [lesson._replace(answer="") for lesson in lessons])

    def unlink(self, iri: str) -> int:
        """Take a known thing's IRI from an entity that is another thing."""
        entity = self.entity(iri)
        if entity.iri not in self._ontology.individuals:
            raise InputError(f"{entity.label} does not have the IRI of a known thing")
        key = self._index.key_of(entity.iri)._replace(id=entity.iri)
        lesson = Lesson(key, "statement", REJECTED, SAME_AS, entity.iri)
        return self._portal.decide(f"{entity.label} is not {entity.iri}", [lesson])

    def mentions(self, iri: str) -> list[tuple[str, str]]:
        """Return an entity's own rows and pages, and then the pages that relate something to it."""
        if not (thing := self._portal.reading.findings.by_iri.get(iri)):
            return []
        relations = (x for entity in self._index.by_iri.values() for x in entity.relations)
        pages = {x.source for x in relations if x.target == iri} - {*thing.sources}
        in_passing = ((path_of(page), thing.name) for page in sorted(pages))
        return list(dict.fromkeys((*map(mention_of, thing.mentions), *in_passing)))

    def split(self, iri: str, mentions: Iterable[tuple[str, str]]) -> int:
        """Make one new entity of some of the places that name this one."""
        entity, known = self.entity(iri), set(self.mentions(iri))
        if not set() < (chosen := set(mentions)) < known:
            raise InputError("tick the mentions that are something else, but not all of them")
        thing = self._portal.reading.findings.by_iri[iri]
        if thing.table.kind != "values" and chosen >= {*map(mention_of, thing.mentions)}:
            raise InputError(f"{entity.label} must keep a row or a page; tick the others instead")
        earlier = [lesson for lesson in self._portal.lessons if lesson.topic == "split"]
        lessons = [x._replace(answer="") for x in earlier if (x.part, x.value) in chosen]
        numbers = {lesson.answer for lesson in earlier}
        group = min({str(n) for n in range(2, len(numbers) + 3)} - numbers)
        lessons += (Lesson(self._key(iri), "split", group, *each) for each in sorted(chosen))
        return self._portal.decide(f"Split {entity.label} in two", lessons)

    def _between_living(self, claims: Sequence[Claim]) -> list[Claim]:
        """Return the claims with no rejected entity at an end.

        Raise InputError if there is none.
        """
        verdicts = self._portal.validation.verdicts
        rejected = {x for claim in claims for x in claim[::2] if verdicts.get(x) == REJECTED}
        if rejected and not (claims := [x for x in claims if rejected.isdisjoint(x[::2])]):
            name = self.entity(min(rejected)).label
            raise InputError(
                f"{name} is rejected, so this would not be published; clear that first"
            )
        return list(claims)

    def _published(self, entity: Entity, validation: Validation | None = None) -> list[Claim]:
        shown = (validation or self._portal.validation).apply(self._index.by_iri[entity.iri])
        return [(shown.iri, x.property, value_of(x)) for x in statements_of(shown)] if shown else []

    def _check_effect(self, claim: Claim, lessons: Sequence[Lesson]) -> None:
        portal = self._portal
        then = Validation(self._index, standing([*portal.lessons, *lessons]), portal.crop)
        meant = then.corrections.claims(claim[0], lessons[-1])
        if {*meant}.isdisjoint(self._published(self.entity(claim[0]), then)):
            raise InputError(
                f"{self._in_words(claim)} would not be published, since the ontology allows "
                "only one such statement and another stands; reject that one first"
            )

    def _check_matches(self, claims: Sequence[Claim]) -> None:
        """Raise InputError if rival matches would be accepted: a thing is one known thing."""
        verdicts = self._portal.validation.statement_verdicts
        suggested = {each[:3] for each in self._portal.reading.suggestions}
        accepted = {claim for claim in suggested if verdicts.get(claim) == ACCEPTED}
        matches = [claim for claim in accepted.union(claims) if claim[1] in MATCHES]
        ends = Counter(end for subject, _, entry in matches for end in (subject, entry))
        for subject, prop, entry in claims:
            if prop in MATCHES and max(ends[subject], ends[entry]) > 1:
                raise InputError(
                    f"the match of {self.entity(subject).label} has a rival; "
                    "accept only one of them, after clearing any that is accepted"
                )

    def _key(self, iri: str) -> EntityKey:
        """Return the key of an entity's earlier lessons, so that new ones replace them."""
        if isinstance(key := self._keys.get(iri), EntityKey):
            return key
        return self._index.key_of(iri if iri in self._index.by_iri else self.entity(iri).iri)

    def _about(self, claim: Claim, verdict: str) -> Lesson:
        subject, prop, value = claim
        if value in self._index.by_iri and prop not in MATCHES:
            return Lesson(self._key(subject), "statement", verdict, prop, other=self._key(value))
        return Lesson(self._key(subject), "statement", verdict, prop, value)

    def _withdrawn(self, claims: Sequence[Claim]) -> list[Lesson]:
        """Return lessons that withdraw the earlier ones about these claims.

        Lessons may have named these the other way round, or before a merge.
        """
        asked = set(claims)
        return [
            lesson._replace(answer="")
            for iri, lesson in self._corrections.lessons
            if lesson.topic == "statement"
            if not asked.isdisjoint(self._corrections.claims(iri, lesson))
        ]

    def _value(self, entity: Entity, prop: Property, text: str) -> str:
        if prop.datatypes:
            # Reading is lenient for pages' sake; a typed number must be the one that is stored.
            read = typed(text, prop, "en")
            if read and not (
                read.datatype and NUMBER.fullmatch(read.value) and re.search(r"\d[eE]", text)
            ):
                return read.value
            kinds = " or ".join(sorted(map(local_name, prop.datatypes)))
            raise InputError(f"{text!r} does not fit {prop.name}, which takes {kinds}")
        vocabulary = self._portal.vocabulary
        if choices := vocabulary.choices(prop):
            if choice := choices.get(name_key(local_name(text) if ":" in text else text)):
                return choice
            names = ", ".join(sorted(set(map(local_name, choices.values()))))
            raise InputError(f"{prop.name} takes one of: {names}")
        if is_web(text) and (vocabulary.takes_addresses(prop) or not prop.range):
            return text
        allows = self._ontology.allows
        named = self._index.named(text)
        fitting = [e for e in named if allows(prop, entity.type, self.entity(e.iri).type)]
        target = self._named(text, fitting or named)
        if target.iri == entity.iri or not allows(prop, entity.type, target.type):
            raise InputError(
                f"{prop.name} cannot lead to {target.label} ({local_name(target.type)})"
            )
        return target.iri

    def _named(self, text: str, namesakes: Iterable[Entity]) -> Entity:
        """Return the entity with this IRI or name."""
        if iri := self._index.find(EntityKey(text)):
            return self.entity(iri)
        renamed = (
            iri
            for iri, lesson in self._corrections.lessons
            if lesson.topic == "label" and name_key(lesson.answer) == name_key(text)
        )
        iris = sorted(set(map(self._corrections.survivor, (*renamed, *(e.iri for e in namesakes)))))
        if len(iris) == 1:
            return self.entity(iris[0])
        if iris:
            raise InputError(f"several entities are called {text!r}; give one of {', '.join(iris)}")
        raise InputError(f"no other entity of this portal is called {text!r}")

    def _in_words(self, claim: Claim) -> str:
        subject, prop, value = claim
        return f"{self.entity(subject).label}: {local_name(prop)} {self._shown(value)}"

    def _shown(self, value: str) -> str:
        return self.entity(value).label if value in self._index.by_iri else value[:80]


def _without_corrections(claims: Sequence[Claim], own: set[Claim]) -> list[Claim]:
    """Leave out what the user typed; and among many claims, the values that it corrected."""
    corrected = {claim[:2] for claim in own} if claims[1:] else set()
    return [claim for claim in claims if claim not in own and claim[:2] not in corrected]


def _verb(verdict: str) -> str:
    if verdict not in _VERBS:
        raise InputError(f"a verdict is {ACCEPTED} or {REJECTED}, not {verdict!r}")
    return _VERBS[verdict]
