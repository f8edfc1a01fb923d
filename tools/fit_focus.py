"""Fit the model by which pages steer a crawl, and measure the order of crawls on other sites.

    python tools/fit_focus.py BENCH STORE CORPUS [--write] [--budget N]

CORPUS has a folder for each labelled site, and BENCH the scripts that serve and score them.
Each site is crawled once, into STORE; all else is offline.
"""

import argparse
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from reading.cases import Corpus
from reading.examples import Examples
from reading.fitting import Belief, fit_logistic
from reading.training import FOLDS

from ontocrawl.mapping.models import Judge, Linear
from ontocrawl.navigation.focus import Focus, shipped_judge
from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.page_features import PageFeatures
from ontocrawl.navigation.roles import folder_shape
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.turns import Turns
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.urls import page_key
from ontocrawl.workspace.store import StoreReader

MODEL = Path(__file__).parents[1] / "ontocrawl" / "navigation" / "focus.json"
AGAINST = {
    "another is canonical",
    "another language",
    "idle",
    "known title",
    "noindex",
    "pager",
    "share of links",
}
"""These features can only lower a page's chance, and all others can only raise it."""
PULL = 0.6
REQUESTS_AT_ONCE = 2


class StoredSite:
    def __init__(self, corpus: Corpus, name: str) -> None:
        from serving import breadth_first, resolve, unpacked

        case = corpus.case(name)
        store = StoreReader(next(corpus.workspace(name).glob("*.sqlite")))
        visits = list(store.visits(store.kept_crawl().id))
        self._start, self._vocabulary = visits[0].lead.url, case.vocabulary()
        pages = [visit.observation for visit in visits if visit.observation]
        self._pages = {page_key(page.url): page for page in pages}
        self._visits = {visit.lead.key: visit for visit in visits}
        with unpacked(corpus.folder / name / "site.tar.xz") as root:
            self.size = len(breadth_first(root, case.gold["start"]))
            self._files = {page.url: resolve(root, page.url) for page in pages}
        self.things = [each for each in case.gold["entities"] if not each.get("optional")]
        self.needed = {page for thing in self.things for page in thing["pages"]}

    def replay(self, judge: Judge, budget: float = math.inf) -> Iterator[str]:
        """The site's files in the order of a crawl. What was not stored counts as a dead link."""
        sampler = Sampler(lambda *_: True, lambda _: False)
        given = Scope(self._start), self._vocabulary, Wanted(), sampler, Withheld()
        navigator = Navigator(*given, is_logged_in=False, focus=Focus(budget, judge))
        turns, requests = Turns(navigator.frontier, REQUESTS_AT_ONCE, navigator.reconsider), 0
        while (requests := requests + 1) <= budget and (lead := turns.take()):
            visit = self._visits.get(lead.key)
            page = self._pages.get(page_key(visit.final_url) if visit else lead.key)
            page = (visit and visit.observation) or page
            if page and self._is_unread(navigator, lead, page.url):
                turns.arrive(lead, partial(navigator.learn, lead, page))
                yield self._files[page.url]
            else:
                turns.arrive(lead, partial(navigator.miss, lead, visit.problem if visit else ""))

    def examples(self) -> Examples:
        """Wanted pages weigh as much as the others, and those of a large folder less."""
        pages: list[PageFeatures] = []

        def record(cases: Sequence[Any]) -> list[float]:
            pages.extend(cases)
            return shipped_judge()(cases)

        list(self.replay(record))
        labels = np.array([self._files[page.url] in self.needed for page in pages])
        folders = [folder_shape(page_key(page.url)) for page in pages]
        weights = np.array(list(map(Counter(folders).get, folders))) ** -0.3
        weights /= np.where(labels, weights[labels].sum() + 1, weights[~labels].sum() + 3)
        features = {x: np.array([p.features[x] for p in pages], float) for x in pages[0].features}
        return Examples(features, labels.astype(float), weights)

    def fairness(self, files: Iterable[str], budget: int) -> float:
        """How much of an equal share of the budget each class has; its first things count most."""
        read, classes = set(files), defaultdict(list)
        for thing in self.things:
            classes[thing["class"]].append(not read.isdisjoint(thing["pages"]))
        shares = (sum(own) / min(len(own), budget / len(classes)) for own in classes.values())
        return fmean(math.sqrt(min(1, share)) for share in shares)

    @staticmethod
    def _is_unread(navigator: Navigator, lead: Lead, url: str) -> bool:
        return url == lead.url or navigator.follow_redirect(lead, [lead.url], url) is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("bench", "store", "corpus"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true", help="fit to all sites, and ship that")
    parser.add_argument("--budget", type=int, default=200, help="at most a third of a site")
    given = parser.parse_args()
    sys.path.append(str(given.bench))
    corpus = Corpus(given.corpus, given.bench, given.store)
    sites = {name: StoredSite(corpus, name) for name in corpus.names()}
    examples = {name: site.examples() for name, site in sites.items()}
    if given.write:
        MODEL.write_text(json.dumps(fitted(examples.values()).weights, indent=1) + "\n")
    report(sites, examples, given.budget)


def fitted(examples: Iterable[Examples]) -> Linear:
    def believe(name: str) -> Belief:
        return (0, None, 0) if name in AGAINST else (0, 0, None)

    return fit_logistic(list(examples), believe, PULL)


def report(sites: dict[str, StoredSite], examples: dict[str, Examples], most: int) -> None:
    """Each site is crawled with a model that was fitted without it."""
    from portals import share_at_90

    names, rows = list(sites), {}
    for fold in range(FOLDS):
        judge = fitted(examples[name] for name in names if name not in names[fold::FOLDS]).judge
        for name in names[fold::FOLDS]:
            site = sites[name]
            budget = min(most, site.size // 3)
            files = set(site.replay(judge, budget))
            rows[name] = (
                share_at_90(site.replay(judge), site.needed, site.size),
                len(files & site.needed) / min(budget, len(site.needed)),
                site.fairness(files, budget),
            )
    print(f"{'':18} at 90%   wanted     fair (both within the budget)")
    for name, row in [*sorted(rows.items()), ("mean", np.mean(list(rows.values()), axis=0))]:
        print(f"{name:16}", *(f"{figure:8.3f}" for figure in row))


if __name__ == "__main__":
    main()
