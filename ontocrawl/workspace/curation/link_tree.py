"""A crawl's link tree, with what each branch gave."""

from collections import Counter
from dataclasses import dataclass, field

from ontocrawl.items import Entity
from ontocrawl.page.urls import page_key
from ontocrawl.workspace.store import Visit


@dataclass(eq=False)
class Branch:
    visit: Visit
    parent: "Branch | None" = None
    children: list["Branch"] = field(default_factory=list)
    """Those that gave most first."""
    pages: int = 1
    problems: int = 0
    instances: Counter[str] = field(default_factory=Counter)
    """By class. An entity counts for the page that gave it its name."""

    @property
    def trail(self) -> list["Branch"]:
        """From the start page to its parent."""
        above, branch = [], self.parent
        while branch:
            above.append(branch)
            branch = branch.parent
        return above[::-1]


def link_tree(visits: list[Visit], entities: list[Entity]) -> dict[str, Branch]:
    """Return every request's branch by its key, the start page's first."""
    branches = {visit.lead.key: Branch(visit, problems=bool(visit.problem)) for visit in visits}
    reached: dict[str, Branch] = {}
    root = next(iter(branches.values()), None)
    for branch in branches.values():  # a parent was fetched before its children
        if branch is not root and root:
            branch.parent = reached.get(page_key(branch.visit.lead.parent), root)
            branch.parent.children.append(branch)
        reached.setdefault(page_key(branch.visit.final_url), branch)
    for entity in entities:
        if source := reached.get(page_key(entity.sources[0])) or root:
            source.instances[entity.type] += 1
    for branch in reversed(branches.values()):
        branch.children.sort(key=lambda each: (-each.instances.total(), -each.pages))
        if parent := branch.parent:
            parent.pages += branch.pages
            parent.problems += branch.problems
            parent.instances.update(branch.instances)
    return branches
