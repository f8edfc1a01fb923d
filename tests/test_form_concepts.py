import json

import pytest
from mockportal import UNTHROTTLED, page
from sites import classes, vocabulary
from test_forms import SEARCH, select

from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.learning import FormLearner
from ontocrawl.forms.schema import read_schemas
from ontocrawl.forms.unified import unify
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import local_name
from ontocrawl.sources import load_ontology
from ontocrawl.text.similarity import concept_similarity, mean_best, word_similarity
from ontocrawl.text.vocabulary import Vocabulary

TERMS = """@prefix : <http://terms.example/#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Course a owl:Class . :Book a owl:Class . :Binding a owl:Class .
:Paperback a :Binding . :Hardback a :Binding .
:binding a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range :Binding .
""" + "".join(
    f":{name} a owl:DatatypeProperty ; rdfs:domain :Book ; rdfs:range xsd:{kind} .\n"
    for name, kind in (
        *((name, "string") for name in ("title", "author", "publisher", "illustrator")),
        ("price", "decimal"),
        ("publicationDate", "date"),
    )
)


@pytest.fixture
def terms(tmp_path):
    (path := tmp_path / "terms.ttl").write_text(TERMS)
    return path


@pytest.fixture
def matcher(terms):
    return ConceptMatcher(Vocabulary(Crop(load_ontology(str(terms)), [])))


def form(body, code="en"):
    return f'<html lang="{code}"><form>{body}{SEARCH}</form>'


def test_the_papers_example_of_equations_5_and_6():
    by_second_phrase = [[0.19, 0.25], [0.33, 0.55]]
    assert mean_best(list(zip(*by_second_phrase, strict=True))) == pytest.approx(0.44)
    assert mean_best(by_second_phrase) == pytest.approx(0.40)
    assert concept_similarity(by_second_phrase) == pytest.approx(0.42)


def test_equation_4_ranks_synonyms_then_kin_then_strangers():
    assert word_similarity("car", "automobile") == 1
    assert 1 > word_similarity("car", "truck") > 0.5 > word_similarity("car", "poem")
    assert word_similarity("catalogue", "catalouge") == pytest.approx(1 - 2 / 9)


@pytest.mark.parametrize(
    ("body", "code", "concept", "how"),
    [
        ("Please enter the author: <input name=x>", "en", "author", "label"),
        ("Maximum price <input name=x>", "en", "price", "label"),
        ("Keywords in the title <input name=x>", "en", "title", "label"),
        ("Published <input name=x type=date>", "en", "publicationDate", "label"),
        ("Editora <input name=x>", "pt", "publisher", "label"),
        ("<input name='ctl00$main$txtPublisher'>", "en", "publisher", "name"),
        (select("x", "Any", "Hardback", "Paperback"), "en", "binding", "values"),
        ("Pblisher <input name=x>", "en", "publisher", "similarity"),
        ("Shoe <input name=x>", "en", "", ""),
        ("Sort by " + select("x", "Price", "Title"), "en", "", ""),
    ],
)
def test_two_phases(matcher, body, code, concept, how):
    ((found,),) = (each.attributes for each in read_schemas(form(body, code), "", matcher))
    assert (local_name(found.concept or ""), found.matched_by) == (concept, how)


def test_the_unified_interface_and_its_mapping_table(matcher):
    pages = {
        "a": "Author <input name=w><br>Max price <input name=p><br>Shelf "
        + select("s", "Top", "Low"),
        "b": "First name <input name=f> Last name <input name=l><br>Shelf "
        + select("h", "Low", "Mid"),
        "c": select("k", "Title", "Author") + "<input name=t>",
        "login": "Author <input name=u><input type=password name=p>",
    }
    schemas = {name: read_schemas(form(body), "", matcher) for name, body in pages.items()}
    unified = {each.label: each for each in unify(schemas, matcher.properties)}
    assert [
        (m.source, m.attributes[0].names, m.cardinality) for m in unified["author"].mappings
    ] == [
        ("a", ["w"], "1:1"),
        ("b", ["f", "l"], "m:n"),
        ("c", ["k", "t"], "m:n"),
    ]
    assert (unified["price"].domain_type, unified["price"].value_type) == ("range", "currency")
    assert (unified["Shelf"].concept, unified["Shelf"].values) == (None, ["Top", "Low", "Mid"])


def test_a_crawl_teaches_later_forms(portal, run, terms, tmp_path):
    houses = "Any", "Tarn Press", "Quay Books"
    portal.pages["/"] = page("Welcome", f"<form>Publisher {select('p', *houses)}{SEARCH}</form>")
    (later := tmp_path / "later.html").write_text(form(select("x", *houses)))
    (other := tmp_path / "other.ttl").write_text(TERMS.replace("terms.example", "other.example"))

    def concept(ontology, *more):
        done = run.ontocrawl("forms", later, "--ontology", ontology, "--json", *more)
        return json.loads(done.output)["forms"][0]["attributes"][0]["concept"]

    run.ontocrawl("crawl", portal.url, "--ontology", terms, "-o", "out.ttl", *UNTHROTTLED)
    assert concept(terms) is None
    assert concept(terms, "--workspace", ".ontocrawl") == "http://terms.example/#publisher"
    assert concept(other, "--workspace", ".ontocrawl") is None
    assert terms.read_text() == TERMS
    assert not any("p=" in path for path in portal.log)


def test_the_command_shows_schemas_and_their_union_and_keeps_text_as_text(run, terms, tmp_path):
    (tmp_path / "a.html").write_text(form("Title [red]\x1b[2J <input name=t>"))
    (tmp_path / "b.html").write_text(form("Title <input name=ti>"))
    done = run.ontocrawl("forms", "a.html", "gone.html", "b.html", "--ontology", terms)
    assert done.returncode == 2
    assert "cannot read gone.html" in done.output
    assert "Title [red]" in done.output
    assert "\x1b" not in done.output
    assert "b.html #0" in done.output.partition("Unified interface")[2]


def test_an_order_form_does_not_hide_a_later_search_with_the_same_boxes():
    boxes = "Title <input name=title> Author <input name=author>"
    order = f"<form method=post action=/order>{boxes} ISBN <input name=isbn><button>Order</button>"
    search = f"<form action=/find>{boxes}<button>Search</button></form>"
    learner = FormLearner(vocabulary(classes("Book")))
    learner.read(f"{order}</form>", "https://a.example/order")
    found = learner.read(search, "https://a.example/")
    assert [each.form.action for each in found] == ["https://a.example/find"]
