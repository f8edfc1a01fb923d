"""Saved pages, in a folder or a WARC file, are read with no network."""

import gzip
import json
from io import BytesIO

import pytest
from mockportal import COURSES, SCHOOL, S, bullets, facts, labels, link, page, save, school_pages
from rdflib import PROV, Graph
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from ontocrawl.errors import InputError
from ontocrawl.saved import open_saved

SITE = "https://quayside.example"
TAUGHT = {(name, by) for name, (_, by) in COURSES.items()}


def archive(path, replies):
    with path.open("wb") as file:
        writer, first = WARCWriter(file, gzip=path.suffix == ".gz"), {}
        for url, status, headers, body in replies:
            head = StatusAndHeaders(status, headers, "HTTP/1.1")
            if digest := first.get(body):
                record = writer.create_revisit_record(url, digest, url, "2027-01-01", head)
            else:
                record = writer.create_warc_record(
                    url, "response", BytesIO(body), None, "", None, None, head
                )
                first[body] = record.rec_headers["WARC-Payload-Digest"]
            writer.write_record(record)


def crawled(run, *arguments):
    done = run.ontocrawl("crawl", *arguments, "--ontology", SCHOOL, "-o", "out.nt")
    assert done.returncode == 0, done.output
    assert run.portal.log == []  # which is the proxy for every other host
    return Graph().parse(run.folder / "out.nt")


def test_a_mirror_gives_the_sites_graph_with_the_pages_that_nothing_links_to(run):
    pages = school_pages()
    pages["/courses/mast-making"] = pages["/courses/rope-making"].replace("Rope", "Mast")
    save(run.folder / "mirror" / "quayside.example", pages)
    graph = crawled(run, "mirror")
    assert facts(graph, S.taughtBy) == TAUGHT | {("Mast Making", "Oona Trevisick")}
    assert ("Rope Making", f"{SITE}/courses/rope-making") in facts(graph, PROV.wasDerivedFrom)


def test_a_warc_file_is_replayed_with_its_redirects_and_scripts(run):
    html = [("Content-Type", "text/html; charset=utf-8")]
    packed, pages = [*html, ("Content-Encoding", "gzip")], school_pages()
    listing = json.dumps(bullets(link(name, f"/courses/{n}") for n, name in enumerate(COURSES)))
    pages["/courses/"] = page("Courses", '<div id="main"></div><script src="/list.js"></script>')
    replies = [(SITE + x, "200 OK", packed, gzip.compress(y.encode())) for x, y in pages.items()]
    script = f"main.innerHTML = {listing}".encode()
    for url in ("https://cdn.example/list.js", f"{SITE}/list.js"):
        replies.append((url, "200 OK", [("Content-Type", "text/javascript")], script))
    for number, path in enumerate(x for x in pages if x.startswith("/courses/") and x[9:]):
        replies.append(
            (f"{SITE}/courses/{number}", "301 Moved", [("Location", path)], b"%d" % number)
        )
    archive(run.folder / "site.warc.gz", replies)
    graph = crawled(run, "site.warc.gz")
    assert (facts(graph, S.taughtBy), labels(graph, S.Course)) == (TAUGHT, sorted(COURSES))
    assert ("Rope Making", f"{SITE}/courses/") in facts(graph, PROV.wasDerivedFrom)


def test_a_folder_is_found_under_the_addresses_that_its_pages_had(tmp_path):
    names = ("/", "/a/", "/list?page=2", "/Zoë Li.html", "/app.js", "/.git/x.html")
    save(folder := tmp_path / "My pages", {name: f"<html>{name}" for name in names})
    (tmp_path / "private.html").write_text("<html>")
    (folder / "out.html").symlink_to(tmp_path / "private.html")
    base = "https://my-pages.invalid/"
    pages = open_saved(str(folder))
    assert pages.unread() == [
        base + x for x in ("", "Zo%C3%AB%20Li.html", "a/", "list?page=2.html")
    ]
    assert pages.read(f"{base}list?page=2").body == b"<html>/list?page=2"
    assert pages.read(f"{base}app.js?v=3").body == b"<html>/app.js"
    assert pages.read(f"{base}a").headers == [("Location", f"{base}a/")]
    assert {pages.read(base + x) for x in ("?page=2", "../private.html", "out.html")} == {None}
    assert f"{SITE}/study/a/" in open_saved(str(folder), f"{SITE}/study/")


@pytest.mark.parametrize(
    ("name", "start", "message"),
    [
        ("none.warc", "", "No such file"),
        ("text.warc", "", "neither a folder nor a WARC file"),
        ("empty", "", "holds no HTML page"),
        ("site", f"{SITE}/b/c", "does not hold"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, name, start, message):
    (tmp_path / "text.warc").write_text("Dear reader,\n")
    (tmp_path / "empty").mkdir()
    save(tmp_path / "site", {"/": "<html>"})
    with pytest.raises(InputError, match=message):
        open_saved(str(tmp_path / name), start)
