import pytest

from ontocrawl.errors import InputError
from ontocrawl.portals import Portal, portal_from, read_portals

CONFIG = """
[defaults]
ontology = "mine.ttl"
max_pages = 50
[portals.a]
url = "Example.org"
classes = ["Course", "Person"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_entry_takes_defaults_and_overrides_and_finds_files_beside_it(tmp_path, encoding):
    (tmp_path / "mine.ttl").touch()
    (tmp_path / "p.toml").write_text(CONFIG, encoding, newline="\r\n")
    portal = portal_from({"portal": "a", "config": tmp_path / "p.toml", "max_pages": "7"})
    ontology = str(tmp_path / "mine.ttl")
    assert portal == Portal(
        "https://example.org/",
        ontology,
        ("Course", "Person"),
        max_pages=7,
        name="a",
        config=str(tmp_path / "p.toml"),
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("classes", "clases", "portal a: unknown key: 'clases'; did you mean classes"),
        ("[portals.a]", "[portal.a]", "did you mean portals"),
        ("= 50", "= -1", "max_pages must be a whole number above 0"),
        ('"Example.org"', "Example.org", "line 6"),
        ("Example.org", "https://me:secret@example.org", "must not hold a password"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, message):
    (tmp_path / "p.toml").write_text(CONFIG.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_portals(tmp_path / "p.toml")
