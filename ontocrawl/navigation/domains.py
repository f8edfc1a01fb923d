"""Which hosts belong together, by the public suffix list."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


@cache
def domain_splitter() -> "TLDExtract":
    """With the list that comes with tldextract, which would otherwise download one."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def share_a_domain(one: str, other: str) -> bool:
    # Most hosts differ in their last two labels, and the list is slow to load.
    if one.split(".")[-2:] != other.split(".")[-2:]:
        return False
    first, second = map(domain_splitter(), (one, other))
    is_intranet = not (first.suffix or first.ipv4)
    return is_intranet or (first.domain, first.suffix) == (second.domain, second.suffix)
