"""The templates, which escape everything, and the filters that they use."""

import zlib
from datetime import datetime
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from ontocrawl.items import REVIEW
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import is_web
from ontocrawl.text.text import tidy
from ontocrawl.workspace.curation.columns import cells_in, columns_of
from ontocrawl.workspace.explanation.reasons import plain_reasons

HUES = 8


@pass_context
def term(context: Context, iri: str) -> str:
    """Return a term in words: its name, or its label where the name is only a code."""
    name = context["ask"].term_names.get(iri) or local_name(iri)
    return spell_out(name).lower() if name[:1].islower() else name.replace("_", " ")


def hue(cls: str) -> str:
    return f"hue-{zlib.crc32(cls.encode()) % HUES}"


def short(text: str, length: int) -> str:
    text = tidy(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _path(url: str) -> str:
    return tidy(unquote("/" + "".join(url.split("/", 3)[3:])))


def _when(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


TEMPLATES = Environment(
    loader=PackageLoader("ontocrawl.review"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    term=term, hue=hue, short=short, path=_path, when=_when, counted=_counted, number="{:,}".format
)
TEMPLATES.tests["web"] = is_web
TEMPLATES.globals.update(
    REVIEW=REVIEW, cells_in=cells_in, columns_of=columns_of, plain_reasons=plain_reasons
)
