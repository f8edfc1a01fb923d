"""The manual names everything that users can set, and its examples work."""

import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from advising import WARM_UP, reply_to
from mockportal import UNTHROTTLED, save, school_pages
from rdflib import Graph
from typer.main import get_command

from ontocrawl.cli.demo.server import serve
from ontocrawl.cli.demo.site import pages as university
from ontocrawl.cli.main import app
from ontocrawl.portals import Portal

ROOT = Path(__file__).parent.parent
GUIDE = sorted((ROOT / "docs" / "guide").glob("*.md"))
PAGES = [ROOT / "README.md", *GUIDE, *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text()
COMMANDS = get_command(app).commands
EXAMPLE_SITE = re.compile(r"https://(?:\w+\.)?example\.edu")
ADVICE = WARM_UP | {
    r"cut from|Research interests|\"Code\"": "none",
    r'^\d+ on .*under "Projects"': "Grant",
    r'^\d+ on .*under "(Teaching|Courses)"': "Course",
    r'^\d+ on .*(linked to "/people"|under "[^"]+", as headings)': "Person",
    r'label "Credits"': "credits",
    r'label "(Instructor|Teacher)"|Offered: taught_By': "taught_By",
    r'label "Members"|Offered: held_By': "held_By",
    r"Offered: \^taught_By": "^taught_By",
    r'"Projects".*Offered: \^held_By': "^held_By",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def command_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    commands = (shlex.split(line.partition(" | ")[0], comments=True) for line in lines)
    return [words for words in commands if words and words[0] in ("ontocrawl", "scrapy")]


def transcript(page):
    """Each command of a page's console blocks, with the lines that are shown after it."""
    text = "".join(blocks(page, "console")).replace("\\\n", "")
    for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
        command, *shown = step.splitlines()
        yield command, [line for line in shown if line != "..."]


def missing_lines(shown, output):
    """A line that ends in "..." is only a beginning, and a refit may move any probability."""
    shown, output = (re.sub(r"\d+%|\d\.\d\d\b", "P", x) for x in ("\n".join(shown), output))
    rest = iter(output.splitlines())
    return [
        line
        for line in shown.splitlines()
        if not any(x.startswith(line[:-3]) if line.endswith("...") else x == line for x in rest)
    ]


def write_guide_files(folder, on_loopback):
    """The guide's listings, each under the name in its first line."""
    (folder / "mine.ttl").write_text(blocks("README.md", "turtle")[0])
    (folder / "acme").mkdir()
    for text in (text for page in GUIDE for text in blocks(page, "(?:turtle|toml|python)")):
        (folder / text.split()[1]).write_text(on_loopback(text))


def check_commands(run, page, on_loopback):
    """Those that serve until stopped or need nodes are only parsed; their own tests run them."""
    for program, name, *rest in command_lines(page):
        if name in ("review", "deploy") or {"--scrapyd", "site.warc.gz"} & {*rest}:
            COMMANDS[name].make_context(name, rest)
            continue
        rest = [*map(on_loopback, rest), *UNTHROTTLED * (name in ("crawl", "search"))]
        assert set(re.findall(r"://([\w.]+)", " ".join(rest))) <= {"127.0.0.1"}
        done = run.finish(run.start(program, name, *rest))
        assert done.returncode == 0, done.output


def first_column(heading):
    section = REFERENCE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.M)
    return {name for cell in cells for name in re.findall("`(.*?)`", cell)}


def test_the_reference_lists_the_commands_and_their_options():
    rows = dict(re.findall(r"^\| `ontocrawl (\w+)(.*)", REFERENCE, re.M))
    assert rows.keys() == COMMANDS.keys()
    general = REFERENCE.partition("| Command")[0] + "-s "
    general += " ".join(f"--{name.replace('_', '-')} " for name in first_column("Arguments"))
    missing = [
        (name, option.opts)
        for name, command in COMMANDS.items()
        for option in command.params
        if option.opts[0].startswith("-")
        if not set(option.opts) & set(re.findall(r"--?[\w-]+", f"{rows[name]} {general}"))
    ]
    assert missing == []


def test_the_reference_lists_the_arguments_and_settings():
    arguments = {field.name for field in fields(Portal)} - {"more_urls", "name"}
    assert first_column("Arguments") == arguments | {"portal", "config", "workspace", "output"}
    source = "".join(path.read_text() for path in (ROOT / "ontocrawl").rglob("*.py"))
    documented = {name for name in first_column("Settings") if name.startswith("ONTOCRAWL_")}
    assert documented == set(re.findall(r"\bONTOCRAWL_[A-Z_]+", source))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.M) if anchor else [""]
        assert anchor in (re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)


def test_the_readmes_first_example_gives_what_it_shows(run):
    ontology, shown = blocks("README.md", "turtle")
    (run.folder / "mine.ttl").write_text(ontology)
    with serve() as url:
        done = run.ontocrawl("crawl", url, "--ontology", "mine.ttl", "-o", "out.nt", *UNTHROTTLED)
    assert done.returncode == 0, done.output
    shown = shown.replace("https://example.edu/", url).replace("example.edu", "127.0.0.1")
    prefixes = ontology.partition("\n\n")[0] + " @prefix prov: <http://www.w3.org/ns/prov#> ."
    graph = Graph().parse(run.folder / "out.nt")
    for subject, prop, value in Graph().parse(data=prefixes + shown):
        assert value.toPython() in [each.toPython() for each in graph.objects(subject, prop)]


@pytest.mark.parametrize("page", GUIDE, ids=lambda page: page.name)
def test_the_guide_shows_what_its_commands_print(run, portal, model, page):
    def on_loopback(text):
        text = text.replace("http://localhost:11434", model.url)
        return EXAMPLE_SITE.sub(portal.url, text)

    portal.pages, model.answer = university(), lambda prompt: reply_to(prompt, ADVICE)
    write_guide_files(run.folder, on_loopback)
    with (run.folder / "acme" / "settings.py").open("a") as settings:
        settings.write("AUTOTHROTTLE_ENABLED = False\nDOWNLOAD_DELAY = 0\n")
    run.env["SCRAPY_SETTINGS_MODULE"] = "acme.settings"

    steps = list(transcript(page))
    for (command, shown), (following, code) in zip(steps, [*steps[1:], ("", [])], strict=True):
        if command == "echo $?":
            continue
        done = run.finish(run.start(*shlex.split(on_loopback(command), comments=True)))
        assert done.returncode == (int(*code) if following == "echo $?" else 0), done.output
        assert missing_lines(map(on_loopback, shown), done.output) == [], done.output
        if "--config" in command:  # overnight, the site changes
            for path, html in portal.pages.items():
                portal.pages[path] = re.sub(r"(CS230\D*)6<", r"\g<1>8<", html)
    check_commands(run, page, on_loopback)


@pytest.mark.parametrize(
    "page", [x for x in PAGES if command_lines(x) and x not in GUIDE], ids=lambda page: page.name
)
def test_the_commands_work(run, page):
    shutil.copy(ROOT / "tests" / "pages" / "07-staff.html", run.folder / "page.html")
    with serve() as url:

        def on_loopback(text):
            text = text.replace("https://library.example", f"{url}library/")
            return EXAMPLE_SITE.sub(url.rstrip("/"), text)

        write_guide_files(run.folder, on_loopback)
        pages = {path: x for path, x in school_pages().items() if "/courses/" in path}
        for folder in ("mirror", "pages/study") if page.name == "portals.md" else ():
            save(run.folder / folder, {x.removeprefix("/courses"): y for x, y in pages.items()})
        if page.name == "review.md":
            run.ontocrawl("crawl", "--config", "portals.toml", "north", "-o", "a.nt", *UNTHROTTLED)
        check_commands(run, page, on_loopback)


def test_the_lessons_example_loads(run):
    run.graph(ontology="education")
    (run.folder / "lessons.toml").write_text(blocks("docs/review.md", "toml")[0])
    assert run.ontocrawl("lessons", "--load", "lessons.toml").returncode == 0
    assert "marta-velloway" in run.ontocrawl("lessons").output
