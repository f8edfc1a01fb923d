"""Literals typed by a property's range, and the form in which two are compared."""

import re
from decimal import Decimal

from ontocrawl.graph.rdf import LANGUAGE
from ontocrawl.items import IRI, Attribute
from ontocrawl.ontology.model import Property
from ontocrawl.text.text import fold, tidy
from ontocrawl.text.values import XSD, read_value, within_limits

STRING = XSD + "string"
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d{1,3})?")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_GTIN_LENGTH = 14


def typed(text: str, prop: Property, locale: str) -> Attribute | None:
    """Return the text as the narrowest type in the range that it can be read as, or None."""
    for datatype in sorted(prop.datatypes, key=lambda each: (each == STRING, each)):
        value = read_value(text, datatype, locale)
        if kept := value and within_limits(value, prop):
            tag = LANGUAGE + locale.partition("-")[0] if prop.is_tagged else None
            return Attribute(prop.iri, kept, tag if datatype == STRING else datatype)
    return None


def comparable(attribute: Attribute) -> str:
    """Return a form shared by 5 and 5.0, and by texts that differ in case, accents or spacing."""
    value = attribute.value
    if attribute.datatype == IRI:
        return value.removeprefix("mailto:").rstrip("/")
    if NUMBER.fullmatch(value) and (attribute.datatype or not re.match(r"0\d", value)):
        whole, _, fraction = f"{Decimal(value):f}".partition(".")
        return f"{whole}.{fraction}".rstrip("0").rstrip(".")
    return fold(tidy(value)).removeprefix("mailto:").rstrip("/")


def global_key(value: str) -> str:
    """Return a key shared by a DOI and its link, or by an ISBN-10, its ISBN-13 and their GTIN."""
    if doi := _DOI.search(value):
        return doi[0].lower()
    code = re.sub(r"^https?://[^/]+/|^(urn:)?isbn(-1[03])?|[\W_]", "", value.lower())
    if re.fullmatch(r"\d{9}[\dx]", code):
        code = "978" + code[:9]
        code += str(-sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(code)) % 10)
    return code.zfill(_GTIN_LENGTH) if code.isdecimal() else code
