"""`ontocrawl collections`, `teach`, `lessons` and `export`, between real crawls."""

import json
import shutil

from mockportal import COURSES, SCHOOL, S, bullets, facts, labels, link, page, school_pages, slug
from rdflib import Graph

from ontocrawl.workspace.curation.judging import EntityJudge
from ontocrawl.workspace.curation.listing import Listing
from ontocrawl.workspace.curation.workspace import Workspace

CRAFTS = ["Pontoon Varnishing", "Oar Carving", "Net Mending", "Hull Caulking", "Buoy Painting"]
PRIVACY = ("-s", 'ITEM_PIPELINES={"examples.privacy.PrivacyPipeline": 300}')


def add_obscure_section(portal):
    """Its members' pages lie far from anything that the ontology names, behind many others."""
    portal.pages["/about"] = page("About", link("Zork", "/zork"))
    far = " ".join(link("", f"/{n}x/a") for n in range(20))
    portal.pages["/zork"] = page(
        "Zork", "<p>" + far + "</p>" + bullets(link(n, f"/z/{slug(n)}") for n in CRAFTS)
    )
    for number, name in enumerate(CRAFTS, 11):
        portal.pages[f"/z/{slug(name)}"] = page(name, f"<dl><dt>Frob<dd>{number}</dl>")


def succeed(run, *arguments):
    done = run.ontocrawl(*arguments)
    assert done.returncode == 0, done.output
    return done.output


def collection_with(run, name):
    lines = succeed(run, "collections", "--json", "--limit", 0).splitlines()
    return next(c for c in map(json.loads, lines) if name in c["names"] and c["kind"] == "list")


def exported(run, *options):
    succeed(run, "export", "-o", "export.nt", *options)
    return Graph().parse(run.folder / "export.nt")


def judge(run):
    (portal,) = Workspace(run.folder / ".ontocrawl").portals()
    return EntityJudge(portal)


def iri(name):
    return f"urn:ontocrawl:127.0.0.1:{slug(name)}"


def test_teaching_shows_at_once_and_holds_for_the_next_crawl(run):
    add_obscure_section(run.portal)
    run.graph()
    doubted = collection_with(run, CRAFTS[0])
    assert (doubted["names"], doubted["state"]) == (CRAFTS, "unplaced")
    requests = len(run.portal.log)
    assert "+5  Course, now 10" in succeed(run, "teach", doubted["id"], "--class", "course")
    assert labels(exported(run), S.Course) == sorted([*COURSES, *CRAFTS])
    assert len(run.portal.log) == requests
    assert labels(run.graph(), S.Course) == sorted([*COURSES, *CRAFTS])
    succeed(run, "teach", doubted["id"], "--forget")
    assert labels(exported(run), S.Teacher) == labels(run.graph(), S.Teacher)


def test_a_lessons_file_carries_everything_to_an_empty_workspace(run):
    add_obscure_section(run.portal)
    run.graph()
    succeed(run, "teach", collection_with(run, CRAFTS[0])["id"], "--class", "Course")
    judge(run).judge_entities([iri("Oar Carving")], "rejected")
    judge(run).state(iri("Rope Making"), "credits", "30", "3")
    succeed(run, "lessons", "--save", "lessons.toml")
    shutil.rmtree(run.folder / ".ontocrawl")
    graph = run.graph("-s", "ONTOCRAWL_BASE_IRI=https://data.example/", lessons="lessons.toml")
    assert labels(graph, S.Course) == sorted({*COURSES, *CRAFTS} - {"Oar Carving"})
    assert {value for name, value in facts(graph, S.credits) if name == "Rope Making"} == {"30"}


def test_saving_does_not_replace_lessons_that_the_workspace_never_had(run):
    run.graph()
    judge(run).judge_entities([iri("Rope Making")], "rejected")
    theirs = succeed(run, "lessons").replace("rope-making", "sail-repair").replace("Rope M", "X")
    (file := run.folder / "lessons.toml").write_text(theirs)
    done = run.ontocrawl("lessons", "--save", file)
    assert (done.returncode, "load it first" in done.output, file.read_text()) == (2, True, theirs)
    succeed(run, "lessons", "--load", file, "--save", file)
    assert len(labels(exported(run), S.Course)) == len(COURSES) - 2


def test_rejecting_most_of_a_portal_is_no_collapse_and_outlasts_fresh(run):
    run.graph()
    succeed(run, "teach", collection_with(run, "Rope Making")["id"], "--reject")
    assert labels(run.graph(), S.Course) == []
    assert labels(run.graph(fresh="true"), S.Course) == []


def test_a_failing_portal_stands_in_without_what_was_rejected_since(run, elsewhere):
    elsewhere.pages["/courses/"] = page("Courses", bullets(CRAFTS))
    del elsewhere.pages["/teachers/"]
    arguments = ("crawl", run.portal.url, elsewhere.url, "--ontology", SCHOOL, "-o", "all.nt")
    arguments += ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=False")
    succeed(run, *arguments)
    (portal,) = Workspace(run.folder / ".ontocrawl").portals(elsewhere.url + "/")
    EntityJudge(portal).judge_entities([iri("Oar Carving")], "rejected")
    elsewhere.pages.clear()
    assert run.ontocrawl(*arguments).returncode == 3
    courses = labels(Graph().parse(run.folder / "all.nt"), S.Course)
    assert courses == sorted({*COURSES, *CRAFTS} - {"Oar Carving"})


def test_only_the_ontologys_classes_decide_whether_an_earlier_graph_can_stand_in(run):
    def loses_its_graph(turtle):
        (run.folder / "moved.ttl").write_text(turtle)
        assert run.crawl(ontology="moved.ttl").returncode == 3
        (report,) = (run.folder / ".ontocrawl" / "reports").glob("*.json")
        return json.loads(report.read_text())["lost_earlier_graph"]

    run.graph()
    run.portal.pages.clear()
    assert not loses_its_graph(SCHOOL.read_text())
    assert loses_its_graph(SCHOOL.read_text().replace(":Course", ":Module"))


def test_an_export_holds_nothing_that_the_users_pipelines_have_not_passed(run):
    add_obscure_section(run.portal)
    run.graph(*PRIVACY)
    succeed(run, "teach", collection_with(run, CRAFTS[0])["id"], "--class", "Course")
    judge(run).judge_entities([iri("Rope Making")], "rejected")
    graph = exported(run)
    assert facts(graph, S.email) == set()
    assert labels(graph, S.Course) == sorted(set(COURSES) - {"Rope Making"})


def test_the_strict_export_needs_something_accepted(run):
    run.graph()
    done = run.ontocrawl("export", "--accepted-only", "-o", "export.nt")
    assert (done.returncode, "nothing has been accepted" in done.output) == (4, True)
    judge(run).judge_entities([iri("Rope Making")], "accepted")
    assert facts(exported(run, "--accepted-only"), S.credits) == {("Rope Making", "3")}


def test_a_suggested_relation_enters_the_graph_when_it_is_confirmed(run):
    rival = ":examinedBy a owl:ObjectProperty ; rdfs:domain :Course ; rdfs:range :Teacher ."
    (run.folder / "terms.ttl").write_text(SCHOOL.read_text() + rival)
    pages = run.portal.pages
    pages |= {
        path: html.replace("<dt>Taught by<dd>", "</dl><dl><dd>") for path, html in pages.items()
    }
    assert facts(run.graph(ontology="terms.ttl"), S.taughtBy) == set()
    (portal,) = Workspace(run.folder / ".ontocrawl").portals()
    wanted = {"verdict": "suggested", "property": str(S.taughtBy)}
    rows = Listing(portal).select_statements(wanted).rows
    EntityJudge(portal).judge_statements([row.claim for row in rows], "accepted")
    graph = run.graph(ontology="terms.ttl")
    assert facts(graph, S.taughtBy) == {(name, teacher) for name, (_, teacher) in COURSES.items()}
    assert facts(graph, S.examinedBy) == set()


def test_bad_teaching_is_refused_with_the_cause(run):
    assert "holds no crawl" in run.ontocrawl("collections").output
    run.graph()
    known = collection_with(run, "Rope Making")["id"]
    for arguments, cause in [
        (["nothing", "--reject"], "no collection 'nothing'"),
        ([known], "give --reject"),
        ([known, "--class", "Curse"], "the nearest are: Course"),
        ([known, "--name", "Zork"], "no column 'Zork'"),
        ([known, "--map", "Zork"], "COLUMN=PROPERTY"),
    ]:
        done = run.ontocrawl("teach", *arguments)
        assert (done.returncode, cause in done.output) == (2, True), done.output
    assert Workspace(run.folder / ".ontocrawl").decisions.history() == []


def test_verdicts_pass_to_what_a_name_column_or_a_split_makes_of_an_entity(run):
    rows = "".join(
        f"<tr><td>{name}<td>Unit {name[::-1]}<td>{n}" for n, name in enumerate(CRAFTS, 1)
    )
    run.portal.pages["/courses/"] = page(
        "Courses", f"<table><tr><th>Course<th>Ref<th>Credits{rows}</table>"
    )
    run.portal.pages["/teachers/"] = run.portal.pages["/teachers/"].replace(
        "</a></li>", "</a> a@b.example</li>"
    )
    run.graph()
    judge(run).judge_entities([iri("Oar Carving")], "rejected")
    succeed(run, "teach", collection_with(run, "Oar Carving")["id"], "--name", "Ref")
    assert labels(exported(run), S.Course) == sorted(
        f"Unit {n[::-1]}" for n in CRAFTS if n != "Oar Carving"
    )
    judge(run).judge_entities([oona := iri("Oona Trevisick")], "rejected")
    judge(run).split(oona, judge(run).mentions(oona)[1:])
    assert "Oona Trevisick" not in labels(exported(run), S.Teacher)


def test_merged_entities_share_their_verdict(run):
    run.graph()
    judge(run).judge_entities([iri("Rope Making")], "accepted")
    judge(run).merge(iri("Rope Making"), "Sail Repair")
    assert labels(exported(run, "--accepted-only"), S.Course) == ["Sail Repair"]
    judge(run).judge_entities([iri("Sail Repair")], "rejected")
    run.portal.pages = school_pages({n: v for n, v in COURSES.items() if n != "Sail Repair"})
    assert "Rope Making" not in labels(run.graph(), S.Course)


def test_a_recrawl_tells_the_sites_changes_from_ones_own_and_warns_of_a_lost_class(run):
    add_obscure_section(run.portal)
    (terms := run.folder / "terms.ttl").write_text(SCHOOL.read_text())
    run.graph(ontology=terms)
    succeed(run, "teach", collection_with(run, CRAFTS[0])["id"], "--class", "Course")
    judge(run).state(iri("Rope Making"), "credits", "30", "3")
    pages = run.portal.pages
    pages["/courses/sail-repair"] = pages["/courses/sail-repair"].replace("<dd>2", "<dd>4")
    output = run.crawl(ontology=terms).output
    assert "0 new, 1 changed, 0 gone\nEntities that differ only by your decisions: 6" in output
    (portal,) = Workspace(run.folder / ".ontocrawl").portals()
    assert portal.changes.iris == {iri("Sail Repair")}
    terms.write_text(SCHOOL.read_text().replace(":Course", ":Courses"))
    assert "has no Course now, which leaves 1 lesson unused" in run.crawl(ontology=terms).output
