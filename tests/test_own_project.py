"""Our spiders in a project of the user's, made by `scrapy startproject`."""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from mockportal import (
    BIN,
    COURSES,
    SCHOOL,
    UNTHROTTLED,
    Commands,
    Reply,
    S,
    bullets,
    labels,
    link,
    page,
    school_pages,
)
from rdflib import Graph
from test_manual import EXAMPLE_SITE, blocks

from ontocrawl.project import project_settings

OWN_SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"
    async def start(self):
        yield scrapy.Request(self.url)
    def parse(self, response):
        changed = [name for name in self.settings if self.settings.getpriority(name) == 15]
        yield {"title": response.css("h1::text").get(), "changed": changed}
"""
MANY = {f"Knot Tying {name}": (3, "Zoë Marchetti") for name in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}


class Project(Commands):
    def write(self, name, text):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_text(text)

    def set(self, **settings):
        with (self.folder / "acme" / "settings.py").open("a") as file:
            file.writelines(f"{name} = {value!r}\n" for name, value in settings.items())

    def scrapy(self, *arguments):
        return self.finish(self.start("scrapy", *arguments, *UNTHROTTLED))

    def portal_crawl(self, *options, **arguments):
        return self.crawl(*options, **{"output": ("-a", "output=out.nt")} | arguments)

    def courses(self):
        return labels(Graph().parse(self.folder / "out.nt"), S.Course)


@pytest.fixture(scope="module")
def new_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new")
    subprocess.run([BIN / "scrapy", "startproject", "acme", folder], cwd=folder, check=True)
    return folder


@pytest.fixture
def project(portal, tmp_path, new_project):
    shutil.copytree(new_project, tmp_path, dirs_exist_ok=True)
    project = Project(portal, tmp_path)
    del project.env["SCRAPY_SETTINGS_MODULE"]
    project.set(ADDONS={"ontocrawl.addon.Addon": 0}, LOG_LEVEL="INFO")
    project.set(TELNETCONSOLE_ENABLED=False, REMOTE_CONTROL_ENABLED=False)
    return project


def stats_of(done):
    dump = re.search(r"Dumping Scrapy stats:\n(\{.*?\})\n", done.output, re.S)[1]
    return ast.literal_eval(re.sub(r"datetime\.datetime\(.*\)", "None", dump))


def test_its_own_spiders_are_left_as_they_were(project, portal):
    project.write("acme/spiders/own.py", OWN_SPIDER)
    project.set(COMMANDS_MODULE="ontocrawl.commands")
    done = project.scrapy("crawl", "own", "-a", f"url={portal.url}", "-O", "own.jsonl")
    assert done.returncode == 0, done.output
    assert json.loads((project.folder / "own.jsonl").read_text()) == {
        "title": "Welcome",
        "changed": [],
    }
    assert portal.headers[-1]["User-Agent"].startswith("Scrapy")


def test_its_settings_hold_and_the_statistics_count_entities(project, portal):
    project.write("ontologies/mine.ttl", SCHOOL.read_text())
    project.write(
        "acme/pipelines.py",
        "from scrapy.exceptions import DropItem\n"
        "class Picky:\n"
        "    def process_item(self, item, spider):\n"
        "        if item.label == 'Sail Repair':\n"
        "            raise DropItem('no')\n"
        "        return item\n",
    )
    project.set(ITEM_PIPELINES={"acme.pipelines.Picky": 300}, USER_AGENT="acme")
    stats = stats_of(project.portal_crawl(ontology="mine"))
    assert project.courses() == sorted({*COURSES} - {"Sail Repair"})
    assert (stats["item_scraped_count"], stats["item_dropped_count"]) == (8, 1)
    assert stats["scheduler/dequeued"] == stats["scheduler/enqueued"] == len(portal.log) - 1
    assert stats["finish_reason"] == "finished"
    done = project.ontocrawl(
        "crawl", portal.url, "--ontology", "mine", "-o", "out.nt", *UNTHROTTLED
    )
    assert (done.returncode, "Sail Repair" in project.courses()) == (0, False)
    assert {headers["User-Agent"] for headers in portal.headers} == {"acme"}


def test_added_requests_keep_their_priority_and_are_sent_once(project, portal, elsewhere):
    project.write(
        "acme/middlewares.py",
        f"""
from scrapy import Request

class Adding:
    async def process_spider_output(self, response, result):
        async for each in result:
            yield each
        if response.url.endswith("/courses/"):
            for path, priority in ("/last", -1), ("/second", 1), ("/first", 2), ("/first", 2):
                yield response.follow(path, self.note, priority=priority, meta=response.meta)
            yield Request("{elsewhere.url}/token", self.note)
            yield response.follow("/courses/hidden")
            yield response.follow("/courses/")

    def note(self, response):
        print("noted", response.url)
""",
    )
    portal.pages |= dict.fromkeys(("/first", "/second", "/last"), page("Extra"))
    portal.pages["/courses/hidden"] = portal.pages["/courses/rope-making"].replace("Rope", "Mast")
    elsewhere.pages["/token"] = "t"
    project.set(SPIDER_MIDDLEWARES={"acme.middlewares.Adding": 500}, CONCURRENT_REQUESTS=1)
    done = project.portal_crawl()
    added = [path for path in portal.log if path in ("/first", "/second", "/last", "/courses/")]
    assert added == ["/courses/", "/first", "/second", "/last"]
    assert portal.log.index("/last") > portal.log.index("/courses/rope-making")
    assert f"noted {elsewhere.url}/token" in done.output
    assert project.courses() == sorted([*COURSES, "Mast Making"])
    assert stats_of(done)["dupefilter/filtered"] == 2


def test_the_manuals_subclass_logs_in_before_it_crawls(project, portal):
    (example,) = (each for each in blocks("docs/scrapy.md", "python") if "PortalSpider" in each)
    project.write("acme/spiders/north.py", EXAMPLE_SITE.sub(portal.url, example))
    project.write("ontologies/mine.ttl", SCHOOL.read_text())
    pages, portal.pages = portal.pages, {}

    def behind_a_login(path):
        if path == "/login" and "password=open+sesame" in portal.current.body:
            return Reply("Hello", headers={"Set-Cookie": "session=1"})
        is_in = portal.headers_of_this_thread()["Cookie"] == "session=1"
        return pages.get(path, Reply(status=404)) if is_in else Reply(status=404)

    portal.fallback = behind_a_login
    project.env["NORTH_PASSWORD"] = "open sesame"
    done = project.scrapy("crawl", "north", "-a", "output=out.nt", "-a", "max-pages=99")
    assert done.returncode == 0, done.output
    assert project.courses() == sorted(COURSES)
    assert "did you mean max_pages" in project.scrapy("crawl", "north", "-a", "max_page=1").output


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("CLOSESPIDER_ITEMCOUNT=8", "closespider_itemcount"),
        ("CLOSESPIDER_PAGECOUNT=12", "closespider_pagecount"),
        ("CLOSESPIDER_PAGECOUNT_NO_ITEM=8", "finished"),
    ],
)
def test_closespider_settings_go_by_what_is_found(project, portal, setting, reason):
    portal.pages = school_pages(MANY)
    done = project.portal_crawl("-s", setting)
    assert (stats_of(done)["finish_reason"], done.returncode) == (reason, 0), done.output
    assert ("Stopped early" in done.output) == (len(portal.log) < 20) == (reason != "finished")
    assert (project.courses(), "ERROR" in done.output) == (sorted(MANY), False)


def test_the_http_cache_answers_a_second_crawl_and_holds_no_secret(project, portal):
    portal.pages = {path: Reply(x, headers={"ETag": '"1"'}) for path, x in portal.pages.items()}
    login = {"cookies": "sid=s3cret-t0ken-1"}
    project.portal_crawl(**login)
    project.portal_crawl("-s", "HTTPCACHE_ENABLED=1", **login)
    assert not any("If-None-Match" in headers for headers in portal.headers)
    assert portal.headers[-1]["Cookie"] == login["cookies"]
    asked = len(portal.log)
    project.portal_crawl("-s", "HTTPCACHE_ENABLED=1", fresh="true", **login)
    assert (len(portal.log), project.courses()) == (asked, sorted(COURSES))
    cached = [path.read_bytes() for path in project.folder.glob(".scrapy/**/request_headers")]
    assert cached and not any(b"s3cret" in each for each in cached)


def test_a_proxy_and_the_projects_own_handler_carry_every_request(project, portal, elsewhere):
    project.write(
        "acme/middlewares.py",
        f"""
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler

class Proxy:
    def process_request(self, request):
        request.meta["proxy"] = "{elsewhere.url}"

class Handler(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Handler"] = "acme"
        return await super().download_request(request)
""",
    )
    project.set(DOWNLOADER_MIDDLEWARES={"acme.middlewares.Proxy": 350})
    project.set(DOWNLOAD_HANDLERS={"http": "acme.middlewares.Handler"})
    script = f"main.innerHTML = {json.dumps(bullets(link(x, '/about') for x in COURSES))}"
    pages = portal.pages | {"/list.js": Reply(script, headers={"Content-Type": "text/javascript"})}
    pages["/courses/"] = page("Courses", '<div id="main"></div><script src="/list.js"></script>')
    elsewhere.pages = {portal.url + path: reply for path, reply in pages.items()}
    done = project.portal_crawl(headers="X-Key: k-123456")
    assert (project.courses(), portal.log) == (sorted(COURSES), []), done.output
    assert {(x["X-Handler"], x["X-Key"]) for x in elsewhere.headers} == {("acme", "k-123456")}


def test_a_remote_feed_is_stored_only_on_success(project, portal):
    project.write(
        "acme/vault.py",
        "from pathlib import Path\n"
        "from scrapy.extensions.feedexport import BlockingFeedStorage\n"
        "class Vault(BlockingFeedStorage):\n"
        "    def __init__(self, uri, *, feed_options=None):\n"
        "        self.path = Path(uri.removeprefix('vault://'))\n"
        "    def _store_in_thread(self, file):\n"
        "        file.seek(0)\n"
        "        self.path.write_bytes(file.read())\n",
    )
    project.set(FEED_STORAGES={"vault": "acme.vault.Vault"}, FEED_STORE_EMPTY=True)
    project.set(FEEDS={"vault://%(stem)s.nt": {"format": "nt"}})
    project.write(
        "acme/spiders/mine.py",
        "from ontocrawl.spiders.portal import PortalSpider\n"
        "class Mine(PortalSpider):\n    name = 'mine'\n    stem = ''\n",
    )
    arguments = "-a", f"url={portal.url}", "-a", f"ontology={SCHOOL}", "-a", "stem=out"
    assert project.scrapy("crawl", "mine", *arguments).returncode == 0
    portal.pages["/"] = Reply(status=404)
    done = project.scrapy("crawl", "mine", *arguments)
    assert "cannot read the start page" in done.output
    assert (done.returncode, project.courses()) == (1, sorted(COURSES))
    assert stats_of(done)["finish_reason"] == "failed"


def test_errbacks_are_called_and_start_urls_outlast_a_jobdir(project, portal):
    project.write(
        "acme/spiders/mine.py",
        f"""
from ontocrawl.spiders.portal import PortalSpider

class Mine(PortalSpider):
    name, ontology, output = "mine", {str(SCHOOL)!r}, "out.nt"
    start_urls = ["{portal.url}/", "{portal.url}/courses/hidden"]

    def request_for(self, lead):
        return super().request_for(lead).replace(errback=self.missed)

    def missed(self, failure):
        print("missed", failure.request.url)
        raise KeyError("which is only logged")
""",
    )
    portal.pages["/courses/hidden"] = portal.pages["/courses/rope-making"].replace("Rope", "Mast")
    del portal.pages["/about"]
    for _ in range(2):
        done = project.scrapy("crawl", "mine", "-s", "JOBDIR=job")
        assert f"missed {portal.url}/about" in done.output and "1 HTTP 404" in done.output
        assert "Mast Making" in project.courses()
    assert portal.log.count("/") == 2


def test_a_hint_repeats_the_crawl_with_the_projects_components(project, portal):
    pages = school_pages(MANY)
    listing = pages["/courses/"].replace("</main>", "<p>Showing 26 of 90 courses</p></main>")
    portal.pages = pages | {"/courses/": listing}
    options = "-s", "ONTOCRAWL_BASE_IRI=urn:mine:", "-a", "workspace=state"
    done = project.portal_crawl(*options, max_pages=6, deny="/about,/news")
    (hint,) = re.findall(r"scrapy crawl portal .*", done.output)
    (project.folder / "out.nt").unlink()
    again = project.finish(project.start(*shlex.split(hint)))
    assert "Stopped early" not in again.output
    assert "<urn:mine:knot-tying-z>" in (project.folder / "out.nt").read_text()
    assert "/about" not in portal.log and not (project.folder / ".ontocrawl").exists()


PIPELINES = """
class Down:
    def open_spider(self):
        raise OSError("no database")

class Noting:
    def process_item(self, item):
        open("noted", "w").close()
        return item
"""


@pytest.mark.parametrize("line", ["import not_installed", "DATABASE = {}['URL']"])
def test_settings_that_cannot_be_loaded_stop_the_crawl(project, portal, line):
    settings = project.folder / "acme" / "settings.py"
    settings.write_text(f"{settings.read_text()}{line}\n")
    command = "crawl", portal.url, "--ontology", str(SCHOOL), "-o", "out.nt", *UNTHROTTLED
    done = project.ontocrawl(*command)
    assert (done.returncode, portal.log) == (2, [])
    assert "acme.settings" in done.output and "Traceback" not in done.output
    settings.write_text(f"{line}\n")  # a project that has nothing to do with us
    assert project.ontocrawl(*command).returncode == 0


def test_the_commands_find_the_projects_workspace_and_the_demo_keeps_out(project):
    project.set(ONTOCRAWL_WORKSPACE="state")
    project.portal_crawl()
    (project.folder / "out.nt").unlink()
    assert project.ontocrawl("export", "-o", "out.nt").returncode == 0
    assert set(COURSES) <= set(project.courses())
    project.write("acme/pipelines.py", PIPELINES)
    project.set(ITEM_PIPELINES={"acme.pipelines.Noting": 400})
    assert project.ontocrawl("demo").returncode == 0
    assert not (project.folder / "noted").exists()


def test_a_pipeline_that_cannot_open_leaves_a_report(project, portal):
    project.write("acme/pipelines.py", PIPELINES)
    project.set(ITEM_PIPELINES={"acme.pipelines.Down": 400})
    command = "crawl", portal.url, "--ontology", str(SCHOOL), "-o", "out.nt"
    assert project.ontocrawl(*command).returncode == 1
    (report,) = (project.folder / ".ontocrawl" / "reports").glob("*.json")
    assert "no database" in json.loads(report.read_text())["error"]
    assert not portal.log


def test_each_folder_has_its_own_projects_settings(project, tmp_path_factory, monkeypatch):
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE", raising=False)
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.chdir(project.folder)
    assert project_settings()["BOT_NAME"] == "acme"
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert project_settings() is None
