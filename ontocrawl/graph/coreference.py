"""Which entities of several graphs are one thing: by IRI, then by key, then by name."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from ontocrawl.graph.clusters import Cluster, Clusters, GraphMention
from ontocrawl.graph.sameness import clashes
from ontocrawl.graph.schema import JointSchema
from ontocrawl.items import SAME_AS, Entity
from ontocrawl.text.languages import languages
from ontocrawl.text.lemmas import is_common_word
from ontocrawl.text.names import NameIndex, name_key, without_titles
from ontocrawl.text.text import words

MINTED = "urn:ontocrawl:"
_MAX_NAMESAKES = 200
_MAX_ROUNDS = 5
Namesakes = dict[Cluster, list[Cluster]]


def corefer(
    graphs: Sequence[Sequence[Entity]], schema: JointSchema, *, local_iris: bool
) -> Clusters:
    return _Coreference(Clusters(graphs, schema), schema).run(local_iris, len(graphs) > 1)


class _Coreference:
    def __init__(self, clusters: Clusters, schema: JointSchema) -> None:
        self._clusters, self._schema = clusters, schema

    def run(self, local_iris: bool, by_name: bool) -> Clusters:
        clusters = self._clusters
        self._join_by(lambda each: [(each.graph, each.entity.iri)], lambda *_: False)
        self._join_by(lambda each: self._iris(each, local_iris), self._only_share_a_name)
        for _ in range(_MAX_ROUNDS):  # each join may be the evidence for another
            before = len(clusters.all())
            self._join_by(self._keys, self._cannot_share_a_key)
            if by_name:
                self._join_namesakes(self._same_names())
                self._join_namesakes(self._name_variants())
            self._join_by(self._part_signature, clusters.conflict)
            if len(clusters.all()) == before:
                break
        return clusters

    def _join_by(
        self,
        keys: Callable[[GraphMention], Iterable[Hashable]],
        differ: Callable[[Cluster, Cluster], bool],
    ) -> None:
        holders: dict[Hashable, list[GraphMention]] = defaultdict(list)
        for mention in self._clusters.mentions:
            for key in keys(mention):
                own, earlier = mention.cluster, (m.cluster for m in holders[key][:_MAX_NAMESAKES])
                if same := next((c for c in earlier if c is own or not differ(c, own)), None):
                    self._clusters.join(same, own)
                else:
                    holders[key].append(mention)

    def _iris(self, mention: GraphMention, local_iris: bool) -> list[str]:
        entity = mention.entity
        iris = [entity.iri, *(each.value for each in entity.attributes if each.property == SAME_AS)]
        iris += [each.target for each in entity.relations if each.property == SAME_AS]
        return [iri for iri in iris if not local_iris or iri in self._schema.individuals]

    def _only_share_a_name(self, one: Cluster, other: Cluster) -> bool:
        """Tell whether two clusters with the same IRI are two things.

        A crawl makes an IRI from a name, so two portals on one host may make the same.
        """
        if one.known & other.known:
            return False
        pages = [
            {page for m in each.mentions for page in m.entity.sources} for each in (one, other)
        ]
        is_minted = one.mentions[0].entity.iri.startswith(MINTED)
        if is_minted and all(pages) and pages[0].isdisjoint(pages[1]):
            return self._clusters.conflict(one, other)
        return self._clusters.sameness.are_disjoint(one, other)

    def _keys(self, mention: GraphMention) -> Iterator[Hashable]:
        values = mention.cluster.values
        own = {each.property for each in mention.entity.attributes} & values.keys()
        yield from self._clusters.sameness.keys({prop: values[prop] for prop in own})
        for prop, target in mention.links:
            if self._schema.is_inverse_functional(prop):
                yield prop, target.cluster

    def _cannot_share_a_key(self, one: Cluster, other: Cluster) -> bool:
        are_known = bool(one.known and other.known)
        return are_known or not self._clusters.sameness.may_share_a_key(one, other)

    def _part_signature(self, mention: GraphMention) -> Iterator[Hashable]:
        """Yield what identifies a dependent object.

        Offers, addresses and nameless objects are one if their owner and all they say are.
        """
        if self._is_part(cluster := mention.cluster):
            values = frozenset((p, v) for p, values in cluster.values.items() for v in values)
            links = frozenset((prop, target.cluster) for prop, target in mention.links)
            for owner in mention.linked_from:
                yield owner.cluster, mention.entity.type, values, links

    def _is_part(self, cluster: Cluster) -> bool:
        is_named = any(mention.entity.label for mention in cluster.mentions)
        return not is_named or any(map(self._schema.is_dependent, cluster.types))

    def _same_names(self) -> Namesakes:
        by_key: dict[str, list[Cluster]] = defaultdict(list)
        for cluster in self._clusters.all():
            name = self._clusters.name(cluster)
            key = name_key(without_titles(name) if self._clusters.is_person(cluster) else name)
            if key and not self._is_part(cluster):
                by_key[key].append(cluster)
        groups = (group for group in by_key.values() if 1 < len(group) <= _MAX_NAMESAKES)
        return {cluster: group for group in groups for cluster in group}

    def _name_variants(self) -> Namesakes:
        clusters = self._clusters
        people = {each: clusters.name(each) for each in clusters.all() if clusters.is_person(each)}
        # An index answers with misspellings only if it has nothing better, such as the name itself.
        indexes: dict[int, NameIndex[Cluster]] = defaultdict(NameIndex)
        for person, name in people.items():
            for graph in person.graphs:
                indexes[graph].add(name, person, is_person=True)
        order = {person: n for n, person in enumerate(people)}
        variants: Namesakes = {}
        for person, name in people.items():
            found = {v for g in indexes.keys() - person.graphs for v in indexes[g].variants(name)}
            agreeing = (each for each in found if not clashes(each.values, person.values))
            variants[person] = sorted(agreeing, key=order.__getitem__)
        return variants

    def _join_namesakes(self, namesakes: Namesakes) -> None:
        """Join the namesakes that are each other's clear choice: A. Reis may be Ana or Artur."""
        fitting = {
            cluster: dict.fromkeys(other for other in others if self._may_be_one(cluster, other))
            for cluster, others in namesakes.items()
        }
        choices = {cluster: self._clear_choice(cluster, fitting) for cluster in fitting}
        for cluster, chosen in choices.items():
            for other in (each for each in chosen if cluster in choices[each]):
                pair = cluster.mentions[0].cluster, other.mentions[0].cluster
                if self._may_be_one(*pair):
                    self._clusters.join(*pair)

    def _clear_choice(
        self, cluster: Cluster, fitting: Mapping[Cluster, Mapping[Cluster, None]]
    ) -> list[Cluster]:
        """Return the namesakes that fit a cluster, if they also fit each other."""

        def fit_each_other(chosen: list[Cluster]) -> bool:
            return all(fitting[x].keys() >= set(chosen[n:]) for n, x in enumerate(chosen, 1))

        chosen = [other for other in fitting[cluster] if self._is_name_enough(cluster, other)]
        if fit_each_other(chosen):
            return chosen
        chosen = [other for other in chosen if _have_in_common(cluster, other)]
        return chosen if fit_each_other(chosen) else []

    def _may_be_one(self, one: Cluster, other: Cluster) -> bool:
        """Tell whether nothing rules out that two namesakes are one thing.

        Namesakes within a graph were kept apart on purpose.
        """
        return (
            one.graphs.isdisjoint(other.graphs)
            and self._clusters.sameness.are_kin(one, other)
            and not self._clusters.conflict(one, other)
        )

    def _is_name_enough(self, one: Cluster, other: Cluster) -> bool:
        """Tell whether their name, with what else they share, shows two clusters to be one.

        Every university has a Department of Physics, so ordinary words need more evidence.
        """
        if self._clusters.is_person(one) or one.neighbours & other.neighbours:
            return True
        if any(clashes(one.values, other.values)) or any(clashes(_ties(one), _ties(other))):
            return False
        return _have_in_common(one, other) or not all(
            len(word) < 3 or word.isdecimal() or any(is_common_word(word, c) for c in languages())
            for word in words(self._clusters.name(one))
        )


def _ties(cluster: Cluster) -> dict[str, set[str]]:
    """Return a cluster's relations to just one thing, which tend to say where it belongs."""
    targets: dict[str, set[str]] = defaultdict(set)
    for prop, target in (link for mention in cluster.mentions for link in mention.links):
        targets[prop].add(name_key(target.entity.label))
    return {prop: names for prop, names in targets.items() if len(names) == 1}


def _have_in_common(one: Cluster, other: Cluster) -> bool:
    shared = one.values.keys() & other.values.keys()
    return any(one.values[p] & other.values[p] for p in shared) or bool(
        one.neighbours & other.neighbours
    )
