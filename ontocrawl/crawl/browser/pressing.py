"""Press only a button that extends a list."""

from playwright.async_api import Page

from ontocrawl.text.paging import direction, paging_words
from ontocrawl.text.text import plain

_STEM = 5
# The buttons that come right after a list, and not once in each of its rows. Links are followed by
# the crawl, and a form's button would submit it.
_BUTTONS = """(() => {
    const size = (box) => box.innerText?.trim().length ?? 0;
    const isList = (box) => {
        const rows = [...box.children].filter(size);
        const alike = rows.filter((row) => row.tagName === rows.at(-1).tagName).length;
        return alike > 1 || rows.slice(-2).some(isList);
    };
    const followsList = (button) => {
        for (let box = button; box && box !== document.body; box = box.parentElement) {
            const before = [];
            for (let one = box; (one = one.previousElementSibling) && before.length < 3; )
                if (size(one)) before.push(one);
            if (before.some(isList)) return true;
            if (before.length > 1 && before[0].tagName === before[1].tagName) return true;
            if (size(box) > size(button) + 100) return false;
        }
    };
    const all = [...document.querySelectorAll("button, [role=button], [type=button], a")].filter(
        (each) => each.checkVisibility() && !each.disabled && !each.closest("nav, header")
            && !(each.form && each.type === "submit")
            && /^(#|javascript:|$)/.test(each.getAttribute("href") ?? ""));
    const text = (each) => each.innerText || each.value || each.ariaLabel || "";
    const texts = Map.groupBy(all, text);
    return all.filter((each) => texts.get(text(each)).length < 3 && followsList(each))
        .map((each) => [each, text(each)]);
})()"""
_HEADINGS = "[document.title, ...[...document.querySelectorAll('h1, h2')].map((h) => h.innerText)]"


async def press_more(page: Page) -> None:
    """Press the last one that says "more" and nothing else, if there is one."""
    texts: list[str] = await page.evaluate(f"{_BUTTONS}.map((each) => each[1])")
    headings = plain(" ".join(await page.evaluate(_HEADINGS))).split() if texts else []
    if more := [n for n, text in enumerate(texts) if says_only_more(text, headings)]:
        await page.evaluate(f"{_BUTTONS}[{more[-1]}]?.[0].click()")


async def press_on_trial(page: Page) -> bool:
    """Press the last one, whatever it says. The gate must let only requests for pages through."""
    return bool(await page.evaluate(f"(([b] = []) => (b?.click(), !!b))({_BUTTONS}.at(-1))"))


def says_only_more(text: str, headings: list[str]) -> bool:
    """As in "More", "Load 20 more stories" or, under the heading "Courses", "More courses"."""
    if direction(text.strip()) == "more":
        return True
    words = [word for word in plain(text).split() if not word.isdecimal()]
    known = [word for word in words if word in paging_words("more")]
    free = set(words) - paging_words("more", "unit")
    if len(free) > 1 or not any(direction(" ".join(x)) == "more" for x in (known, known[:1])):
        return False
    # Beside a verb of showing, the free word cannot be a verb as well.
    return len(known) > 1 or all(any(w[:_STEM] == h[:_STEM] for h in headings) for w in free)
