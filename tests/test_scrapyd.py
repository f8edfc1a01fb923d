"""Real Scrapyd nodes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager, suppress

import pytest
import requests
from advising import BERTHS, add_berths
from mockportal import BIN, COURSES, SCHOOL, UNTHROTTLED, Reply, S, facts, labels, school_pages
from rdflib import Graph

from ontocrawl import __version__
from ontocrawl.nodes.egg import write_egg
from ontocrawl.nodes.shipping import shipment
from ontocrawl.workspace.curation.judging import EntityJudge
from ontocrawl.workspace.curation.workspace import Workspace

KEY = "n0de-5ecret-key"
PIPELINE = """class Shout:
    def process_item(self, item):
        item.alt_labels = [item.label.upper()]
        return item
"""
CONFIG = "[settings]\ndefault = acme.settings\n[deploy]\nurl = URL\nproject = acme\n"
PROJECT = {
    "acme/settings.py": 'SPIDER_MODULES = ["acme.spiders"]\nADDONS = {"ontocrawl.addon.Addon": 0}',
    "ontologies/mine.ttl": SCHOOL.read_text(),
    "ontologies/shapes.ttl": f"""@prefix sh: <http://www.w3.org/ns/shacl#> .
        [] sh:targetClass <{S.Course}> ; sh:property [ sh:path <{S.credits}> ; sh:maxInclusive 6 ] .
    """,
    "portals.toml": f"""
        [defaults]
        url = "URL"
        ontology = "mine"
        [portals.north]
        lessons = "rules/north.toml"
        [portals.south]
        cookies = "sid={KEY}"
    """,
    "rules/north.toml": f"""format = 1
        [[site]]
        host = "127.0.0.1"
        ontology = "{S}"
        [[site.rule]]
        name = "about"
        pages = "/about"
        class = "Course"
    """,
}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if result := condition():
                return result
        time.sleep(0.1)
    raise TimeoutError


class Node:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url, self.folder = f"http://127.0.0.1:{port}", folder
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\n"
        )
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.process = subprocess.Popen(
            [BIN / "scrapyd", "--pidfile="],
            cwd=folder,
            env=env | {"SCHOOL_KEY": KEY},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def get(self, path, **parameters):
        return requests.get(f"{self.url}/{path}", parameters, timeout=30)

    def kill(self):
        """With its jobs, as when the machine dies."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def running(folder, count):
    nodes = [Node(folder / f"node{number}") for number in range(count)]
    try:
        for node in nodes:
            wait_for(lambda node=node: node.get("daemonstatus.json").ok)
        yield nodes
    finally:
        for node in nodes:
            node.kill()


@pytest.fixture
def project(run, portal, elsewhere):
    """Two portals, of which one needs a key, and an ontology that imports its neighbour."""
    elsewhere.pages = school_pages({"Net Mending": (1, "Zoë Marchetti"), **COURSES})
    home = elsewhere.pages["/"]
    elsewhere.pages["/"] = lambda: (
        home if elsewhere.headers_of_this_thread()["X-Key"] == KEY else Reply(status=401)
    )
    (run.folder / "school.ttl").write_text(SCHOOL.read_text())
    (run.folder / "mine.ttl").write_text(
        "<urn:x:mine> <http://www.w3.org/2002/07/owl#imports> <urn:x/school.ttl> ."
    )
    (run.folder / "shouting.py").write_text(PIPELINE)
    (run.folder / "portals.toml").write_text(
        f'[defaults]\nontology = "mine.ttl"\n[portals.north]\nurl = "{portal.url}"\n'
        f'[portals.south]\nurl = "{elsewhere.url}"\nheaders = {{ X-Key = "${{SCHOOL_KEY}}" }}\n'
    )
    return run


def test_a_deployed_project_runs_jobs_that_are_scheduled_by_hand(project, tmp_path_factory):
    def job(**arguments):
        form = {
            "project": "ontocrawl",
            "spider": "portal",
            "setting": UNTHROTTLED[1::2],
        } | arguments
        name = requests.post(f"{node.url}/schedule.json", form, timeout=30).json()["jobid"]
        path = f"logs/ontocrawl/portal/{name}"
        return wait_for(lambda: node.get(f"{path}.json")).json(), node.get(f"{path}.ttl").text

    with running(tmp_path_factory.mktemp("nodes"), 1) as (node,):
        done = project.ontocrawl("deploy", node.url, "--config", "portals.toml")
        assert done.returncode == 0, done.output
        (project.folder / "school.ttl").unlink()
        for arguments in ({"portal": "south"}, {"url": project.portal.url, "ontology": "mine.ttl"}):
            report, turtle = job(**arguments)
            assert (report["status"], report["error"]) == ("ok", None)
            assert set(COURSES) <= set(labels(Graph().parse(data=turtle), S.Course))
        report, _ = job(portal="west")
        assert (report["exit_code"], "unknown portal" in report["error"]) == (2, True)


def test_scrapyd_deploy_ships_a_projects_files(run, portal, tmp_path_factory):
    def job(**arguments):
        form = {"project": "acme", "spider": "portal", "setting": UNTHROTTLED[1::2]} | arguments
        name = requests.post(f"{node.url}/schedule.json", form, timeout=30).json()["jobid"]
        path = f"logs/acme/portal/{name}"
        return wait_for(lambda: node.get(f"{path}.json")).json(), node.get(f"{path}.ttl").text

    del run.env["SCRAPY_SETTINGS_MODULE"]
    run.finish(run.start("scrapy", "startproject", "acme", "."))
    for name, text in PROJECT.items():
        (file := run.folder / name).parent.mkdir(exist_ok=True)
        file.write_text(text.replace("URL", portal.url))
    with running(tmp_path_factory.mktemp("nodes"), 1) as (node,):
        (run.folder / "scrapy.cfg").write_text(CONFIG.replace("URL", node.url))
        done = run.finish(run.start("scrapyd-deploy"))
        assert '"spiders": 2' in done.output
        report, turtle = job(portal="north")
        assert labels(Graph().parse(data=turtle), S.Course) == ["About", *sorted(COURSES)], report
        report, _ = job(url=portal.url, ontology="mine", shapes="ontologies/shapes.ttl")
        assert (report["exit_code"], "shapes" in report["error"]) == (6, True), report
        report, _ = job(portal="south")
        assert (report["exit_code"], "${NAME}" in report["error"]) == (2, True)
        (egg,) = node.folder.rglob("*.egg")
        with zipfile.ZipFile(egg) as packed:
            assert not any(KEY.encode() in packed.read(name) for name in packed.namelist())
        assert run.ontocrawl("deploy", node.url).returncode == 0
        (egg,) = node.folder.rglob("ontocrawl/*.egg")
        with zipfile.ZipFile(egg) as packed:
            assert "ontocrawl_shipped/project/ontologies/shapes.ttl" in packed.namelist()


def test_advice_comes_home_and_another_version_is_told(run, model, tmp_path_factory):
    (run.folder / "sitecustomize.py").write_text("import ontocrawl; ontocrawl.__version__ = '9.9'")
    run.env |= {"ONTOCRAWL_ADVISOR": model.url, "ONTOCRAWL_ADVISOR_MODEL": "owl"}
    add_berths(run.portal)
    with running(tmp_path_factory.mktemp("nodes"), 1) as (node,):
        command = "crawl", run.portal.url, "--ontology", SCHOOL, "-o", "all.nt", *UNTHROTTLED
        done = run.ontocrawl(*command, "--scrapyd", node.url)
    assert done.returncode == 0, done.output
    assert f"runs ontocrawl {__version__}, and the job was sent by 9.9" in done.output
    assert "--workspace" not in done.output and "scrapy crawl" not in done.output
    asked = len(model.log)
    assert (run.ontocrawl(*command).returncode, len(model.log)) == (0, asked)
    assert labels(Graph().parse(run.folder / "all.nt"), S.Course) == sorted(BERTHS)


def test_portals_are_spread_over_nodes_and_outlive_one(
    project, portal, elsewhere, tmp_path_factory
):
    run = project
    with running(tmp_path_factory.mktemp("nodes"), 2) as nodes:
        command = ["crawl", "--config", "portals.toml", "-o", "all.nt", *UNTHROTTLED]
        command += ["-s", 'ITEM_PIPELINES={"shouting.Shout": 300}']
        command += [part for node in nodes for part in ("--scrapyd", node.url)]
        done = run.ontocrawl(*command)
        assert done.returncode == 0, done.output
        assert all(f"goes to {node.url}" in done.output for node in nodes)
        first = Graph().parse(run.folder / "all.nt")
        assert labels(first, S.Course) == sorted([*COURSES, "Net Mending"])
        assert "NET MENDING" in (run.folder / "all.nt").read_text()
        stored = (path for node in nodes for path in node.folder.rglob("*") if path.is_file())
        assert not [path for path in stored if KEY.encode() in path.read_bytes()]

        (north,) = Workspace(run.folder / ".ontocrawl").portals("north")
        EntityJudge(north).judge_entities(["urn:ontocrawl:127.0.0.1:bell-founding"], "rejected")
        portal.pages = school_pages(COURSES | {"Oar Carving": (2, "Zoë Marchetti")})
        listing, reached, killed = portal.pages["/courses/"], threading.Event(), threading.Event()
        portal.pages["/courses/"] = lambda: (reached.set(), killed.wait(60), listing)[2]
        elsewhere.pages["/"] = Reply(status=404)
        crawl = run.start("ontocrawl", *command)
        assert reached.wait(60)
        jobs = {node: node.get("listjobs.json").json()["running"] for node in nodes}
        next(n for n in nodes if any("north" in job["project"] for job in jobs[n])).kill()
        killed.set()
        done = run.finish(crawl)
    assert (done.returncode, "does not answer" in done.output) == (3, True), done.output
    second = Graph().parse(run.folder / "all.nt")
    assert labels(second, S.Course) == sorted(
        {*COURSES, "Net Mending", "Oar Carving"} - {"Bell Founding"}
    )
    assert facts(second, S.email) == facts(first, S.email)
    reports = [
        json.loads(path.read_text()) for path in sorted(run.folder.glob(".ontocrawl/reports/*"))
    ]
    assert [(each["portal"], each["status"]) for each in reports] == [
        ("north", "ok"),
        ("south", "failed"),
    ]
    assert (
        "+ Oar Carving (Course)\n- Bell Founding"
        in run.ontocrawl("diff", "--portal", "north").output
    )
    assert "Oar Carving" in run.ontocrawl("collections", "--portal", "north", "--json").output


def test_a_killed_job_is_tried_again_and_sigterm_stops_it(run, portal, tmp_path_factory):
    def jobs():
        return node.get("listjobs.json").json()["running"]

    listing, asked, go_on = portal.pages["/courses/"], threading.Semaphore(0), threading.Event()
    portal.pages["/courses/"] = lambda: (asked.release(), go_on.wait(60), listing)[2]
    with running(tmp_path_factory.mktemp("nodes"), 1) as (node,):
        arguments = (portal.url, "--ontology", SCHOOL, "-o", "all.nt", "--scrapyd", node.url)
        crawl = run.start("ontocrawl", "crawl", *arguments, *UNTHROTTLED)
        assert asked.acquire(timeout=60)
        os.kill(jobs()[0]["pid"], signal.SIGKILL)
        assert asked.acquire(timeout=60)
        crawl.terminate()
        log = next(node.folder.rglob(f"{jobs()[0]['id']}.log"))
        wait_for(lambda: "Received SIG" in log.read_text())
        go_on.set()
        assert (run.finish(crawl).returncode, jobs()) == (130, [])


def test_a_secret_is_never_put_into_an_egg(project):
    config = project.folder / "portals.toml"
    config.write_text(config.read_text().replace("${SCHOOL_KEY}", KEY))
    node = project.portal.url
    for command in (["deploy", node], ["crawl", "--scrapyd", node, "-o", "all.nt"]):
        done = project.ontocrawl(*command, "--config", config)
        assert (done.returncode, "${NAME}" in done.output, KEY in done.output) == (2, True, False)
    assert project.portal.log == []


def test_the_eggs_own_code_runs_from_the_zip(run, tmp_path):
    write_egg(egg := tmp_path / "project.egg", shipment([], ()))
    program = "import ontocrawl.cli.main as m; assert '.egg' in m.__file__; m.main()"
    arguments = ["crawl", run.portal.url, "--ontology", "education", "-o", "o.nt", *UNTHROTTLED]
    env = run.env | {"PYTHONPATH": str(egg)}
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, env=env, check=True)
    assert "Rope Making" in (tmp_path / "o.nt").read_text()
