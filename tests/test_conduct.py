"""What a crawl does and does not do to the sites that it meets."""

import ssl
import subprocess
from itertools import pairwise

import pytest
from mockportal import COURSES, Portal, Reply, S, labels, link, page, redirect

from ontocrawl.navigation.scope import Scope

TEXT = {"Content-Type": "text/plain"}


def test_robots_rules_and_crawl_delay_hold(run, portal):
    rules = "\ufeffUser-agent: ontocrawl\nDisallow: /teachers\nCrawl-delay: 0.3\n"
    portal.pages["/robots.txt"] = Reply(rules, headers=TEXT)
    run.graph("-s", "AUTOTHROTTLE_ENABLED=True", "-s", "AUTOTHROTTLE_START_DELAY=0")
    assert not [path for path in portal.log if path.startswith("/teachers")]
    assert portal.times[-1] - portal.times[1] > 0.28 * (len(portal.log) - 2)
    assert all(headers["User-Agent"].startswith("ontocrawl/") for headers in portal.headers)


def test_a_failing_robots_file_forbids_everything(run, portal):
    portal.pages["/robots.txt"] = Reply("Oops", 500)
    done = run.crawl()
    assert (done.returncode, set(portal.log)) == (3, {"/robots.txt"})
    assert "robots.txt answers HTTP 500" in done.output


def test_a_robots_file_that_moved_to_another_host_still_holds(run, portal, elsewhere):
    portal.pages["/robots.txt"] = redirect(elsewhere.url + "/robots.txt")
    elsewhere.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /teachers", headers=TEXT)
    run.graph()
    assert not [path for path in portal.log if path.startswith("/teachers")]


def test_a_crawl_that_was_sent_away_resumes(run, portal):
    pages, portal.pages = portal.pages, {}
    quota = Reply("Quota used", 429, {"Retry-After": "3600"})
    portal.fallback = lambda path: quota if portal.log[5:] else pages.get(path, Reply(status=404))
    done = run.crawl("-s", "CONCURRENT_REQUESTS=1")
    assert (done.returncode, "come back in 60 minutes" in done.output) == (3, True)
    read, portal.pages, portal.fallback = portal.log[1:5], pages, lambda _: Reply(status=404)
    assert len(portal.log) == 7  # the refused page, and one that had answered before
    portal.log.clear()
    assert labels(run.graph(), S.Course) == sorted(COURSES)
    assert set(read).isdisjoint(portal.log)


@pytest.mark.parametrize(("status", "seconds"), [(503, 3600), (503, 600), (429, 120)])
def test_one_page_that_is_closed_for_long_does_not_hold_up_the_portal(run, portal, status, seconds):
    portal.pages["/about"] = Reply("Later", status, {"Retry-After": seconds})
    done = run.crawl()
    assert (done.returncode, portal.log.count("/about")) == (0, 1)
    assert f"1 HTTP {status} (it asks us to come back later)" in done.output


def test_it_throttles_itself_by_default(run, portal):
    command = ["crawl", portal.url, "--ontology", "education", "-o", "x.ttl", "--max-pages", "4"]
    run.ontocrawl(*command)
    assert len(portal.times) == 5
    assert all(later - earlier > 0.2 for earlier, later in pairwise(portal.times))


def test_retry_after_is_waited_out(run, portal):
    replies = [portal.pages["/courses/"], Reply("Slow down", 429, {"Retry-After": "2"})]
    portal.pages["/courses/"] = replies.pop
    assert labels(run.graph("-s", "CONCURRENT_REQUESTS=1"), S.Course) == sorted(COURSES)
    refused = portal.log.index("/courses/")
    assert portal.times[refused + 1] - portal.times[refused] >= 2


def test_it_stays_on_the_portal_and_only_reads(run, portal, elsewhere, tmp_path):
    (tmp_path / "secret.html").write_text(page("Courses"))
    targets = [elsewhere.url + "/courses/", f"file://127.0.0.1{tmp_path}/secret.html", "/away"]
    targets += ["/leave", "/courses/7/delete", "/courses/?add-to-cart=3", "/courses/all.pdf"]
    portal.pages["/"] = Reply(
        page("Welcome", "".join(link("More courses", url) for url in targets)),
        headers={"Set-Cookie": "visit=1; Domain=127.0.0.1"},
    )
    portal.pages["/away"] = redirect(elsewhere.url + "/courses/")
    portal.pages["/leave"] = redirect("/logout")
    before = set(portal.pages)
    run.graph()
    assert elsewhere.log == []
    assert set(portal.log) - before == {
        "/robots.txt",
        "/sitemap.xml",
    }  # and none came through the proxy


def test_the_start_redirect_moves_the_boundary(run, portal, elsewhere):
    elsewhere.pages, elsewhere.fallback = {}, lambda path: redirect(portal.url + path)
    assert labels(run.graph(url=elsewhere.url), S.Course) == sorted(COURSES)


def test_allow_widens_and_deny_narrows(run, portal, elsewhere):
    portal.pages = {"/": f"<p>{link('Courses', elsewhere.url + '/courses/')}"}
    assert f"allow={elsewhere.url[7:]}" in run.crawl().output
    graph = run.graph(allow=elsewhere.url, deny="/teachers/")
    assert labels(graph, S.Course) == sorted(COURSES)
    assert not [path for path in elsewhere.log if path.startswith("/teachers/")]


def test_a_certificate_is_verified(run, tmp_path):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout k -out c"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "c", tmp_path / "k")
    with Portal() as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        done = run.crawl(url=secure.start().url.replace("http", "https"))
        secure.shutdown()
    assert (done.returncode, secure.log) == (3, [])
    assert "certificate is not valid" in done.output


def test_an_oversized_page_is_skipped(run, portal):
    portal.pages["/about"] = page("About", "x" * 2**17)
    done = run.crawl("-s", f"DOWNLOAD_MAXSIZE={2**16}")
    assert done.returncode == 0
    assert "/about was not read: larger than DOWNLOAD_MAXSIZE" in done.output


@pytest.mark.parametrize(
    ("url", "inside"),
    [
        ("http://example.org/a", True),
        ("https://www.example.org/a", True),
        ("https://example.org:8443/a", False),
        ("https://blog.example.org/a", False),
        ("https://example.org.evil.example/", False),
        ("https://a.docs.example.org/a", True),
        ("https://example.org/news/1", False),
    ],
)
def test_scope(url, inside):
    scope = Scope("https://www.example.org/", ["*.docs.example.org"], ["/news/"])
    assert (url in scope) == inside
