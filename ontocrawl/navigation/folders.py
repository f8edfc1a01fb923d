"""Sum up links by the folders that they lead into."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from posixpath import commonpath
from urllib.parse import quote

from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.roles import folder_shape


def by_folder(leads: Iterable[Lead]) -> Counter[str]:
    groups = defaultdict(list)
    for lead in leads:
        groups[lead.key.partition("/")[0], top_folder(lead.key)].append(lead.key)
    counts: Counter[str] = Counter()
    for keys in groups.values():
        counts[_folder_over(keys)] += len(keys)
    return counts


def top_folder(key: str) -> str:
    return folder_shape(key).partition("/")[0].partition("?")[0]


def _folder_over(keys: list[str]) -> str:
    """Return the folder or script that these page keys share, written as `allow` takes it."""
    scripts = {key.partition("?")[0] for key in keys if "?" in key}
    folder = commonpath([*scripts, *(k.rpartition("/")[0] or k for k in keys if "?" not in k)])
    is_script = folder in scripts and "/" in folder
    return folder and quote(folder, safe="/:") + "/" * (not is_script)
