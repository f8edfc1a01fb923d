"""Addresses that only a script puts in place: masked e-mail addresses, and late pictures."""

import re

from ontocrawl.page.tree import Element

_CODE = re.compile(r"(?:[0-9a-fA-F]{2}){2,200}")
_LATE_SOURCE = re.compile(r"data-(?:[\w-]*src(?:set)?|original|lazy)")
_SIZES = re.compile(r"\s+[\d.]+[wx](?:\s*,.*)?$", re.DOTALL)


def picture_address(element: Element) -> str:
    """Return a picture's address.

    One that loads late has it in a data attribute, and a stand-in as `src`.
    """
    late = [text for name, text in element.items() if _LATE_SOURCE.fullmatch(str(name))]
    found = (str(x).strip() for x in (*late, element.get("src"), element.get("srcset")) if x)
    return _SIZES.sub("", next((text for text in found if not text.startswith("data:")), ""))


def unmask_addresses(root: Element, html: str) -> None:
    if "cfemail" in html:
        for element in root.iterfind(".//*[@data-cfemail]"):
            element.text = address = _decoded(element.get("data-cfemail", ""))
            element.set("href", f"mailto:{address}")
    if "email-protection#" in html:
        for element in root.iter("a"):
            if code := element.get("href", "").partition("email-protection#")[2]:
                element.set("href", f"mailto:{_decoded(code)}")


def _decoded(code: str) -> str:
    """Decode a masked e-mail address, whose first byte is the XOR key for the others."""
    key, *rest = bytes.fromhex(code) if _CODE.fullmatch(code) else b"\0"
    text = bytes(byte ^ key for byte in rest).decode(errors="replace")
    return text if text.isprintable() else ""
