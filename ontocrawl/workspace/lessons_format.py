"""Lessons as a TOML file that people can read, edit and keep in git."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ontocrawl.errors import InputError, check_names
from ontocrawl.inputs import parse_toml, read_bytes
from ontocrawl.lessons import (
    ACCEPTED,
    ADDED,
    IGNORED,
    INVERSE,
    KINDS,
    NAME,
    REJECTED,
    ClassKey,
    CollectionKey,
    EntityKey,
    Lesson,
    Pick,
    Rule,
    Subject,
    Topic,
    standing,
)

FORMAT_VERSION = 1
MAX_LESSONS_BYTES = 100 * 2**20
TomlTable = dict[str, Any]
_HEADER = "# Decisions from `ontocrawl review`. A crawl takes them with -a lessons=FILE.\n"
_ENTRIES = {CollectionKey: "collection", EntityKey: "entity", ClassKey: "advice", Rule: "rule"}
_ADVICE: dict[Topic, str] = {
    "column": "columns",
    "subclass": "subclasses",
    "relation": "relations",
    "field": "fields",
}
_OF_A_RULE = ("name", "pages", "rows", "class", "only", "adds", "fields")
_ABOUT_A_COLLECTION = ("class", "verdict", "columns", "by", "terms")
_ABOUT_AN_ENTITY = ("class", "verdict", "label", "same_as", "split", "statement")


def write_lessons(lessons: Mapping[Subject, Sequence[Lesson]]) -> str:
    import tomli_w

    # Each entry gets a table of its own, so that more can be added by hand below it.
    parts = [f"{_HEADER}format = {FORMAT_VERSION}\n"]
    for subject in sorted(each for each in lessons if lessons[each]):
        parts.append("[[site]]\n" + tomli_w.dumps(subject._asdict()))
        ordered = sorted(standing(lessons[subject]), key=_entry_of)
        for (*_, kind, _), group in groupby(ordered, key=_entry_of):
            own = list(group)
            entry = _head(own[-1], subject.ontology)
            for lesson in own:
                _write(lesson, entry, subject.ontology)
            table = tomli_w.dumps({"site": {kind: entry}})
            parts.append(table.replace(f"[site.{kind}]", f"[[site.{kind}]]", 1))
    return "\n".join(parts)


def _entry_of(lesson: Lesson) -> tuple[str, ...]:
    return lesson.by, lesson.value * bool(lesson.by), _ENTRIES[type(lesson.about)], lesson.about.id


def _head(lesson: Lesson, namespace: str) -> TomlTable:
    """Return the keys that say what a lesson's entry is about."""
    source = {"by": lesson.by, "terms": lesson.value} if lesson.by else {}
    match lesson.about:
        case ClassKey(cls):
            return _filled(source | {"class": _short(cls, namespace)})
        case Rule(name, pages, rows, fields, only, adds):
            picks = {
                _short(role, namespace): _filled(pick._asdict()) if pick.pattern else pick.select
                for role, pick in fields
            }
            head = {"name": name, "pages": pages, "rows": rows, "only": only, "adds": adds}
            return _filled(head | {"fields": picks})
    return _filled(source | lesson.about._asdict())


def _short(term: str, namespace: str) -> str:
    if term.startswith(INVERSE):
        return INVERSE + _short(term[1:], namespace)
    rest = term.removeprefix(namespace)
    return term if ":" in rest or rest in (NAME, IGNORED, REJECTED, "") else rest


def _write(lesson: Lesson, entry: TomlTable, namespace: str) -> None:
    def short(term: str) -> str:
        return _short(term, namespace)

    other = lesson.other and _filled(lesson.other._asdict())
    match lesson.topic:
        case "class" | "rule" if lesson.answer != REJECTED:
            entry["class"] = short(lesson.answer)
        case "class" | "verdict":
            entry["verdict"] = lesson.answer
        case "column" | "subclass" | "relation" | "field":
            entry.setdefault(_ADVICE[lesson.topic], {})[lesson.part] = short(lesson.answer)
        case "label":
            entry["label"] = lesson.answer
        case "merge":
            entry["same_as"] = other
        case "split":
            mention = {"mention": lesson.value, "page": lesson.part, "into": lesson.answer}
            entry.setdefault("split", []).append(mention)
        case "statement":
            value = {"target": other} if other else {"value": lesson.value}
            statement = {"verdict": lesson.answer, "property": short(lesson.part)} | value
            entry.setdefault("statement", []).append(statement)


def _filled(table: TomlTable) -> TomlTable:
    return {key: value for key, value in table.items() if value}


def load_lessons(path: Path) -> dict[Subject, list[Lesson]]:
    return read_lessons(read_bytes(path, MAX_LESSONS_BYTES), str(path))


def read_lessons(content: bytes, name: str) -> dict[Subject, list[Lesson]]:
    data = parse_toml(content, name)
    try:
        if not isinstance(version := data.get("format"), int):
            raise InputError(f"it is no lessons file: those begin with format = {FORMAT_VERSION}")
        if version > FORMAT_VERSION:
            raise InputError("it was written by a newer ontocrawl; upgrade to use it")
        check_names(data, ("format", "site"), "key")
        found: dict[Subject, list[Lesson]] = {}
        for site in _tables(data, "site", ("host", "ontology", *_ENTRIES.values())):
            host = urlsplit("//" + _text(site, "host").strip().rpartition("//")[2]).hostname or ""
            subject = Subject(host.removeprefix("www."), _text(site, "ontology").strip())
            found.setdefault(subject, []).extend(_SiteReader(subject.ontology).lessons(site))
        return {subject: _unambiguous(lessons) for subject, lessons in found.items()}
    except (ValueError, InputError) as error:
        raise InputError(f"cannot read {name}: {error}") from None


def _unambiguous(lessons: list[Lesson]) -> list[Lesson]:
    """Refuse two answers to one question, as merging two branches of the file may leave."""
    first: dict[tuple[str, ...], Lesson] = {}
    for lesson in lessons:
        if first.setdefault(lesson.question, lesson).content != lesson.content:
            raise InputError(f"it gives {lesson.about.id} two answers for one {lesson.topic}")
    return standing(lessons)


class _SiteReader:
    def __init__(self, namespace: str) -> None:
        self._namespace = namespace

    def lessons(self, site: TomlTable) -> Iterator[Lesson]:
        for entry in _tables(site, "collection", (*CollectionKey._fields, *_ABOUT_A_COLLECTION)):
            yield from _from_its_source(self._about_collection(entry), entry)
        for entry in _tables(site, "advice", ("by", "terms", "class", *_ADVICE.values())):
            yield from _from_its_source(self._advice(entry), {"by": "a model"} | entry)
        yield from map(self._rule, _tables(site, "rule", _OF_A_RULE))
        for entry in _tables(site, "entity", (*EntityKey._fields, *_ABOUT_AN_ENTITY)):
            yield from self._about_entity(entry)

    def _about_collection(self, entry: TomlTable) -> Iterator[Lesson]:
        examples, columns = entry.get("examples", []), _table(entry, "columns")
        if not isinstance(examples, list):
            raise InputError("a collection's examples must be a list")
        key = CollectionKey(
            _text(entry, "id"),
            _choice(entry, *KINDS, key="kind"),
            _text(entry, "title", ""),
            _text(entry, "page", ""),
            _text(entry, "layout", ""),
            _text(entry, "links", ""),
            tuple(map(str, examples)),
        )
        if "verdict" in entry:
            yield Lesson(key, "class", _choice(entry, REJECTED))
        elif "class" in entry:
            yield Lesson(key, "class", self._term(_text(entry, "class")))
        for column in columns:
            yield Lesson(key, "column", self._role(_text(columns, column)), column)

    def _advice(self, entry: TomlTable) -> Iterator[Lesson]:
        key = ClassKey(self._term(_text(entry, "class")) if "class" in entry else "")
        for topic, name in _ADVICE.items():
            for part in (answers := _table(entry, name)):
                yield Lesson(key, topic, self._role(_text(answers, part)), part)

    def _rule(self, entry: TomlTable) -> Lesson:
        cls, pages = _text(entry, "class").strip(), _text(entry, "pages").strip()
        fields = []
        for role, pick in _table(entry, "fields").items():
            pick = pick if isinstance(pick, dict) else {"select": pick}
            check_names(pick, Pick._fields, f"key in the field {role}")
            fields.append((self._role(role), Pick(*(_text(pick, x, "") for x in Pick._fields))))
        name, rows = _text(entry, "name", f"{cls} at {pages}"), _text(entry, "rows", "")
        flags = _flag(entry, "only"), _flag(entry, "adds")
        rule = Rule(name, pages, rows, tuple(sorted(fields)), *flags)
        return Lesson(rule, "rule", self._term(cls))

    def _about_entity(self, entry: TomlTable) -> Iterator[Lesson]:
        key = _entity_key(entry)
        if "verdict" in entry:
            yield Lesson(key, "verdict", _choice(entry, ACCEPTED, REJECTED))
        if "class" in entry:
            yield Lesson(key, "class", self._term(_text(entry, "class")))
        if "label" in entry:
            yield Lesson(key, "label", _text(entry, "label"))
        if "same_as" in entry:
            yield Lesson(key, "merge", ACCEPTED, other=_entity_key(entry["same_as"]))
        for each in _tables(entry, "split", ("mention", "page", "into")):
            into, page, mention = (_text(each, name) for name in ("into", "page", "mention"))
            yield Lesson(key, "split", into, page, mention)
        for each in _tables(entry, "statement", ("verdict", "property", "value", "target")):
            verdict = _choice(each, ACCEPTED, REJECTED, ADDED)
            target = _entity_key(each["target"]) if "target" in each else None
            prop, value = (
                self._term(_text(each, "property")),
                "" if target else _text(each, "value"),
            )
            yield Lesson(key, "statement", verdict, prop, value, target)

    def _role(self, name: str) -> str:
        if name.startswith(INVERSE):
            return INVERSE + self._term(name[1:])
        return name if name in (NAME, IGNORED) else self._term(name)

    def _term(self, name: str) -> str:
        return name if ":" in name else self._namespace + name


def _from_its_source(lessons: Iterator[Lesson], entry: TomlTable) -> Iterator[Lesson]:
    by, terms = _text(entry, "by", ""), _text(entry, "terms", "")
    return (lesson._replace(by=by, value=terms) for lesson in lessons) if by else lessons


def _entity_key(entry: object) -> EntityKey:
    table = entry if isinstance(entry, dict) else {"id": entry}
    return EntityKey(_text(table, "id"), _text(table, "name", ""), _text(table, "page", ""))


def _tables(parent: TomlTable, key: str, allowed: Sequence[str]) -> list[TomlTable]:
    tables = parent.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise InputError(f"{key} must be a list of tables, written with [[double brackets]]")
    for table in tables:
        check_names(table, allowed, f"key in a {key} table")
    return tables


def _table(parent: TomlTable, key: str) -> TomlTable:
    if not isinstance(table := parent.get(key, {}), dict):
        raise InputError(f"{key} must be a table, in {str(parent)[:120]}")
    return table


def _text(table: TomlTable, key: str, default: str | None = None) -> str:
    value = table.get(key, default)
    if not isinstance(value, str):
        raise InputError(f"{key} must be given, in quotation marks, in {str(table)[:120]}")
    return value


def _flag(table: TomlTable, key: str) -> bool:
    if not isinstance(value := table.get(key, False), bool):
        raise InputError(f"{key} must be true or false, not {value!r}")
    return value


def _choice(table: TomlTable, *choices: str, key: str = "verdict") -> str:
    if (chosen := _text(table, key).strip().lower()) not in choices:
        raise InputError(f"a {key} here is {' or '.join(choices)}, not {chosen!r}")
    return chosen
