"""The words that plain sites are made of."""

from typing import NamedTuple


def listed(text):
    return [each.strip() for each in text.split(",")]


class Subject(NamedTuple):
    cls: str
    titles: list[str]
    """The class's plural, and then other words that a site may have for it."""
    labels: list[str]
    relation: str = ""
    """The label of its relation to people."""


QUALITIES = listed(
    """Amber, Northern, Coastal, Hidden, Silent, Modern, Early, Applied, Royal, Little, Winter,
    Open, Golden, Urban, Ancient, Practical, Wild, Deep, Advanced, Quiet, Western, Digital, Hollow,
    Bright"""
)
TOPICS = listed(
    """Harbour, Orchard, Lantern, Meadow, Geometry, Weaving, Rivers, Signals, Pottery, Voyage,
    Garden, Mechanics, Archive, Compass, Horizon, Chemistry, Ballads, Engines, Forest, Mirror,
    Bridges, Thunder"""
)
PLACES = listed(
    """Bergen, Lerwick, Cadiz, Tromsø, Oban, Riga, Malta, Sardinia, Galicia, Flanders, Ghent, Porto,
    Naxos, Corfu, Gotland, Jutland, Cork, Brest, Trieste, Split, Varna, Izmir, Tangier, Madeira"""
)
PEOPLE = [
    listed(
        """Helena, Tomas, Amara, Pierre, Ingrid, Rafael, Mei, Karim, Olga, Daniel, Priya, Jonas,
        Lucia, Henry"""
    ),
    listed(
        """Prado, Lindqvist, Okafor, Galland, Solberg, Quintana, Chen, Haddad, Novak, Fischer,
        Menon, Doyle"""
    ),
]
PETS = listed(
    """Bramble, Coco, Rusty, Nala, Milo, Ginger, Scout, Bella, Toffee, Rex, Daisy, Ziggy, Olive,
    Bruno, Clover, Juno"""
)
CYRILLIC = [
    listed("Иван, Алексей, Дмитрий, Сергей, Павел, Николай, Михаил, Андрей"),
    listed("Петров, Смирнов, Волков, Козлов, Соколов, Морозов, Лебедев, Орлов"),
]
WORDS = {
    "level": listed("Basic, Intermediate, Expert"),
    "colour": listed("Red, Slate grey, Green"),
    "material": listed("Oak, Stainless steel, Wool"),
    "status": listed("Done, Running, Planned"),
    "job title": listed("Analyst, Technician, Senior Engineer"),
    "genre": listed("Comedy, Drama, Science fiction"),
    "region": listed("North, South, Islands"),
    "breed": listed("Beagle, Border Collie, Labrador, Whippet, Great Dane, Boxer, Fox Terrier"),
    "address": [f"{n} {x} Road, {PLACES[n]}" for n, x in enumerate(TOPICS, 1)],
    "maker": [f"{x} {y}" for x in TOPICS for y in ("Works", "Brothers")],
}
NUMBERS = listed("credits, pages, weight, capacity, duration, length")
SUBJECTS = [
    Subject("Course", ["Courses", "Classes"], ["credits", "level"], "instructor"),
    Subject("Book", ["Books", "Novels"], ["pages", "genre"], "author"),
    Subject("Product", ["Products", "Merchandise"], ["weight", "colour", "material"]),
    Subject("Project", ["Projects", "Undertakings"], ["status", "start date"], "leader"),
    Subject("Film", ["Films", "Movies"], ["duration", "genre"], "director"),
    Subject("Hotel", ["Hotels", "Inns"], ["capacity", "region"], "manager"),
    Subject("Trail", ["Trails"], ["length", "level", "region"]),
    Subject("Workshop", ["Workshops"], ["start date", "capacity"], "tutor"),
    Subject("Ship", ["Ships", "Steamers"], ["length", "status"], "captain"),
    Subject("Dataset", ["Datasets"], ["status", "region"], "curator"),
    Subject("Dog", ["Dogs"], ["breed", "weight"], "keeper"),
    Subject("Library", ["Libraries"], ["address", "capacity"], "director"),
    Subject("Camera", ["Cameras"], ["maker", "weight"]),
    Subject("Function", ["Functions"], ["status"]),
    Subject("Publication", ["Publications"], ["pages"], "author"),
    Subject("Department", ["Departments", "Sections"], ["region"], "head"),
]
STAFF = [
    Subject(cls, titles, ["job title", "email"])
    for cls, titles in [
        ("Person", ["People", "Team"]),
        ("Employee", ["Employees", "Staff"]),
        ("Teacher", ["Teachers", "Instructors"]),
    ]
]
TITLE_FORMS = ["{} {}", "{} {}", "{} {}", "The {} {}", "A {1} of {0} Days", "{1} in the {0} Age"]
SMALL_FORMS = ["El {1} de {0}", "La {1} {0}", "{0} {1}", "Un {1} sur la {0}"]
OBSCURE = listed("Discover, Our offer, Aanbod, Explore, Oferta, Katalog")
DAYS = listed("Monday, Tuesday, Wednesday, Thursday, Friday")
QUESTIONS = listed("Where can I park?, Do you take cards?, Can I bring a dog?, Who can join?")
PARTS = listed("Our History, Our Mission, Getting Here, Accessibility, Privacy")
HAPPENINGS = listed("opens its doors, wins a prize, returns in spring, is closed for a week")
