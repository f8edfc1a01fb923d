"""The first prompt: which of a site's tables name things, and of which class."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean

from ontocrawl.graph.advisor.questions import NONE, PromptQuestion, Questionnaire, Quoter, warm_up
from ontocrawl.graph.advisor.terms import class_lines, names_for
from ontocrawl.graph.findings import Findings
from ontocrawl.lessons import DOUBTFUL, REJECTED, Lesson
from ontocrawl.mapping.decoder import ACCEPT
from ontocrawl.mapping.keys import key_of
from ontocrawl.ontology.model import Class
from ontocrawl.page.model import CHROME, HEADING, text_of
from ontocrawl.page.urls import folder_path_of, is_in_page, is_web, path_of
from ontocrawl.site.cuts import WHOLE
from ontocrawl.site.model import PAGE, Column, Mention, Table
from ontocrawl.site.site import Site

MAX_TABLES, MAX_CLASSES = 54, 150
_ROOM_FOR_CLASSES = 3500
_SAMPLES, _MAX_NAME, _ROOM_FOR_NAMES = 6, 44, 110
_SURE, _MAX_SURE = 0.93, 3
_TASK = """\
A website is being turned into a knowledge graph. A program has found sets of texts that stand in \
like places on its pages. For each set, say which class its texts are the names of.
- Give the narrowest class that the site shows all of the set to have, by its headings and \
addresses too. If it mixes subclasses, give their common superclass.
- Say `none` for navigation, labels, section headings, sentences, tags, and things of no \
listed class.
- Put `?` after the class if many of the texts are no clean names of it, or if the things are not \
what the site is there to present, but only cited, thanked, or mentioned in passing.
- A thing may be in several sets: accept each good one. But of sets that cut the same lines \
differently, accept only the one with the cleanest whole names of each class."""
_WARM_UP = warm_up(
    "Classes: Tree, River",
    ('3 in a menu: "Log in"; "Privacy policy"; "Back to top"', NONE),
    ('4 on "/waters": "Danube"; "Nile"; "Mekong"; "Orinoco"', "River"),
    ('3 on "/woods": "Silver birch"; "Holm oak"; "Scots pine"', "Tree"),
    ('3 on "/woods": "It grows to 30 metres."; "Its bark peels."; "It likes dry soil."', NONE),
    offered="Tree River",
)


def about_tables(findings: Findings) -> Questionnaire | None:
    shown = likeliest(findings.candidates)
    if all(table.advice or table.taught for table in shown):
        return None
    site, crop = findings.site, findings.vocabulary.crop
    classes, quote = _offered_classes(findings), Quoter(site.start.url if site.start else "")
    names = names_for(classes)
    choices = {name + x: iri + x for iri, name in names.items() for x in ("", DOUBTFUL)}
    choices[NONE] = REJECTED
    asked = {
        table: PromptQuestion(
            _line(table, site, quote), choices, Lesson(key_of(table), "class", "")
        )
        for table in sorted(shown, key=lambda table: (key_of(table).page, -len(table.names)))
        if not (table.advice or table.taught)
    }
    _relate(asked)
    _mark_sure(asked, names, findings)
    title = site.name or (site.start.observation.title if site.start else "")
    heading = [f"# The site {quote(title, 80)}", "Classes:"]
    heading += class_lines(classes, crop, _ROOM_FOR_CLASSES)
    heading += ["Each set has its size, its place and some of its texts:"]
    return Questionnaire(
        "its lists", _TASK, findings.advice.terms, [*_WARM_UP, "\n".join(heading), *asked.values()]
    )


def likeliest(tables: Sequence[Table]) -> list[Table]:
    """Choose the tables to ask about.

    The choice rests on no advice, or each reply would bring up further questions.
    """

    def promise(table: Table) -> float:
        likely = table.unadvised_chance + 0.6 * math.sqrt(table.credibility + 0.01)
        is_placed = table.unadvised_chance >= ACCEPT
        seen = sum(min(shown[name], 2) for name in table.names) / len(table.names)
        return likely * math.pow(len(table.names), 0.4) * (1 + is_placed) / (1 + seen) ** 2

    shown: Counter[str] = Counter()
    ranked = sorted((table for table in tables if table.names), key=promise, reverse=True)
    waiting, chosen = ranked[: 4 * MAX_TABLES], list[Table]()
    while waiting and len(chosen) < MAX_TABLES:
        chosen.append(best := max(waiting, key=promise))
        waiting.remove(best)
        shown.update(best.names)
    return chosen


def _offered_classes(findings: Findings) -> list[Class]:
    """Return the classes to offer: those that some table resembles, then the most general."""
    crop, votes = findings.vocabulary.crop, Counter[str]()
    for table in findings.candidates:
        votes.update(above for cls in table.chances for above in crop.lineage(cls))
    ranked = sorted(crop.placeable, key=lambda iri: (-votes[iri], len(crop.lineage(iri)), iri))
    offered = sorted(ranked[:MAX_CLASSES], key=lambda iri: crop.lineage(iri)[::-1])
    return [crop.placeable[iri] for iri in offered]


def _line(table: Table, site: Site, quote: Quoter) -> str:
    column = next((x for x in table.columns if x.key.unit != PAGE and not x.is_furniture), None)
    column = column or table.columns[0]
    mentions = table.columns[0].sample
    length = fmean(min(len(each.name), _MAX_NAME) + 4 for each in mentions)
    count = min(_SAMPLES, len(mentions), max(3, round(_ROOM_FOR_NAMES / length)))
    sample = [mentions[(2 * n + 1) * len(mentions) // (2 * count)] for n in range(count)]
    names = "; ".join(quote(each.name, _MAX_NAME) for each in sample)
    return f"{len(table.names)} {', '.join(_place(column, site, quote))}: {names}"


def _place(column: Column, site: Site, quote: Quoter) -> Iterator[str]:
    sample, hosts = column.sample, {mention.host for mention in column.mentions}
    folder = _usual([folder_path_of(mention.host.url) for mention in sample])
    if column.key.unit == PAGE:
        yield f"titles of pages in {quote(folder, 40)}" if folder else "titles of pages"
        return
    middle = sample[len(sample) // 2]
    if column.is_furniture or middle.cell.style & CHROME:
        yield "in a menu or footer"
    elif len(hosts) > 1:
        yield f"on {len(hosts)} pages like {quote(path_of(middle.host.url), 30)}"
    else:
        yield f"on {quote(path_of(middle.host.url), 30)}"
    sections = Counter(each.cell.section for each in sample if each.cell.section != each.host.name)
    if usual := [quote(text, 26) for text, _ in sections.most_common(3) if text][:2]:
        is_varied = len(sections) > 2
        yield f"under {' or '.join(usual[: 2 - is_varied])}" + " etc." * is_varied
    if column.key.label:
        yield f"labelled {quote(column.key.label, 24)}"
    if middle.cell.style & HEADING:
        yield "as headings"
    links = [x.link if is_web(x.link) and not is_in_page(x.link) else "" for x in sample]
    if to := _usual([x and ("-" if site.is_outside(x) else folder_path_of(x)) for x in links]):
        yield "linked to other sites" if to == "-" else f"linked to {quote(to, 30)}"
    if column.cut != WHOLE:
        yield f"cut from lines like {quote(middle.cell.text, 60)}"
    elif beside := _beside(middle):
        yield f"beside {quote(beside, 36)}"


def _beside(mention: Mention) -> str:
    spans, cell = mention.host.observation.spans, mention.cell
    start, end = mention.row or (cell.start, cell.end)
    return text_of(spans[cell.end : min(end, cell.end + 6)] or spans[start : cell.start][-4:])


def _usual(texts: Sequence[str]) -> str:
    text, count = Counter(texts).most_common(1)[0]
    return text if 2 * count > len(texts) else ""


def _relate(asked: dict[Table, PromptQuestion]) -> None:
    """Point each question to a larger table that has the same lines, or most of its names."""
    by_size = sorted(asked, key=lambda table: -len(table.names))
    spots = {x: {(m.host, m.cell.start) for m in x.columns[0].mentions} for x in asked}
    for rank, table in enumerate(by_size):
        larger = by_size[:rank]
        rivals = (x for x in larger if 2 * len(spots[table] & spots[x]) > len(spots[table]))
        fuller = (x for x in larger if len(table.names & x.names) > 0.8 * len(table.names))
        remarks = dict.fromkeys(islice(rivals, 1), "same lines as")
        remarks |= dict.fromkeys(islice(fuller, 1), "mostly in")
        asked[table].related = [(text, asked[other]) for other, text in remarks.items()]


def _mark_sure(
    asked: dict[Table, PromptQuestion], names: dict[str, str], findings: Findings
) -> None:
    """Mark the questions whose answers are known, by which a reply is checked.

    They are the surest table of a few classes, and a few tables whose texts are surely no names.
    """
    vocabulary = findings.vocabulary
    ranked = sorted(asked, key=lambda table: table.unadvised_chance)
    surest = {table.cls: table for table in ranked if table.cls and table.unadvised_chance > _SURE}
    for cls, table in list(surest.items())[-_MAX_SURE:]:
        asked[table].sure = [name for iri, name in names.items() if vocabulary.are_kin(iri, cls)]
    for table in sorted(asked, key=lambda table: table.credibility)[:_MAX_SURE]:
        if table.credibility < 0.02 and not table.cls:
            asked[table].sure = [NONE]
