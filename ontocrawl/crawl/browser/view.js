// Runs in each page before its own scripts. It finds and presses; Python decides what is pressed.
(() => {
  const setTimer = setTimeout.bind(window), listen = EventTarget.prototype.addEventListener;
  const listening = new WeakSet();
  let due = 0, found = [], opened = null, nudged = null;

  // A script may put its work off, to wait for more scrolling or to show a spinner.
  window.setTimeout = (work, delay, ...rest) => {
    if (delay <= 5000) due = Math.max(due, performance.now() + +delay);
    return setTimer(work, delay, ...rest);
  };
  // On a busy machine, a request may take long to reach the gate.
  let asking = 0;
  const answered = () => (asking -= 1), { fetch } = window, { send } = XMLHttpRequest.prototype;
  window.fetch = (...given) => ((asking += 1), fetch(...given).finally(answered));
  XMLHttpRequest.prototype.send = function (...given) {
    send.apply(this, given);
    if (this.readyState === XMLHttpRequest.DONE) return;
    asking += 1;
    listen.call(this, "loadend", answered, { once: true });
  };
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "click" && this instanceof Element) listening.add(this);
    return listen.call(this ?? window, type, ...rest);
  };
  // Apps remember the page that a list was left on, which must not reach the next visit.
  try {
    Object.defineProperty(window, "localStorage", { value: sessionStorage });
  } catch {}
  // While a row is tried, the address that it opens is noted and not gone to.
  window.navigation?.addEventListener("navigate", (event) => {
    if (opened === null) return;
    if (!event.formData && event.destination.url !== location.href) opened ||= event.destination.url;
    event.preventDefault();
  });
  window.open = (url) => {
    if (opened === "" && url) opened = new URL(url, document.baseURI).href;
    return null;
  };

  // The tree as it is shown, with open shadow roots and their slots in place.
  const childrenOf = (node) =>
    [...(node.shadowRoot ?? node).childNodes].flatMap(function inPlace(child) {
      if (!(child instanceof HTMLSlotElement)) return [child];
      const assigned = child.assignedNodes();
      return (assigned.length ? assigned : [...child.childNodes]).flatMap(inPlace);
    });
  const parentOf = (node) => {
    const parent = node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
    return parent instanceof HTMLSlotElement ? parentOf(parent) : parent;
  };
  const nodesIn = (node, all = []) => {
    for (const child of node ? childrenOf(node) : [])
      if (!/^(script|style)$/.test(child.localName)) all.push(child), nodesIn(child, all);
    return all;
  };
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
  const elementsIn = (node) => nodesIn(node).filter(isElement);
  const textsIn = (node) =>
    nodesIn(node).filter((each) => each.nodeType === Node.TEXT_NODE && each.data.trim());
  const textOf = (node) => textsIn(node).map((each) => each.data.trim()).join(" ");
  const ancestors = (node) => (node ? [node, ...ancestors(parentOf(node))] : []);
  const within = (element, selector) => ancestors(element).find((each) => each.matches(selector));
  const markupOf = (element) => `${element.getAttribute("class")} ${element.getAttribute("id")}`;
  // One to the page's own address is none: the crawl would not follow it, though it may turn a page.
  const isLink = (element) => !/^(#(?![/!]+\w)|javascript:|$)/.test(element.getAttribute("href") ?? "")
    && (element.href !== location.href || !!location.hash);
  const isMarked = (element) =>
    element.matches("[aria-selected=true], [aria-current]:not([aria-current=false])") ||
    /(^|[\s_-])(active|current|selected)(\s|$)/i.test(markupOf(element));
  const takesClicks = (element) =>
    !!element.onclick || listening.has(element) ||
    (getComputedStyle(element).cursor === "pointer" &&
      getComputedStyle(parentOf(element)).cursor !== "pointer");

  const MENUS = "nav, header, [role=navigation], [role=banner]";
  const BUTTONS = "button, a, [role=button], [role=tab], input[type=button], input[type=submit]";

  const isList = (box) => {
    const rows = childrenOf(box).filter((each) => isElement(each) && textsIn(each).length);
    const alike = rows.filter((row) => row.tagName === rows.at(-1).tagName).length;
    return alike > 1 || rows.slice(-2).some(isList);
  };
  // Whether a list comes right before (-1) or after (1) the few words that a control stands among.
  const adjoinsList = (control, side, room) => {
    for (const box of ancestors(control).slice(0, -2)) {
      const row = childrenOf(parentOf(box)).filter(isElement), beside = [];
      for (let n = row.indexOf(box) + side; row[n] && beside.length < 3; n += side)
        if (textsIn(row[n]).length) beside.push(row[n]);
      if (beside.some(isList) || (beside[1] && beside[0].tagName === beside[1].tagName)) return true;
      if (textOf(box).length > textOf(control).length + room) return false;
    }
    return false;
  };
  // The text just before a control's own, as "1" is before "2" in a pager.
  const textBefore = (control) => {
    const first = textsIn(control)[0];
    for (const box of ancestors(control).slice(1, 5)) {
      const texts = textsIn(box).filter((each) => each === first || /\d/.test(each.data));
      if (texts.indexOf(first) > 0) return texts[texts.indexOf(first) - 1].data.trim();
    }
    return "";
  };
  // Without a role, a tab is one of a bar of nothing but buttons, whose class says so.
  const TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab]";
  const isTab = (control) =>
    control.matches(TABS) ||
    ancestors(control).slice(1, 3).some((bar) =>
      /(^|[\s_-])tab(s|list|bar|links?)?(\s|$)/i.test(`${markupOf(bar)} ${markupOf(control)}`)
      && textsIn(bar).length > 1
      && textsIn(bar).every((text) => within(parentOf(text), `${BUTTONS}, li`))
      && new Set(childrenOf(bar).filter(isElement).map((each) => each.tagName)).size === 1);

  // Links are left to the crawl, and so is a control that each row of a list has.
  const controls = () => {
    const caption = (each) => textOf(each) || each.value || "";
    const label = (each) => each.ariaLabel || each.title || each.querySelector("img")?.alt || "";
    const markup = (each) => [each, ...elementsIn(each), parentOf(each)].map(markupOf).join(" ");
    const all = elementsIn(document.body).filter(
      (each) => (each.matches(BUTTONS) || (takesClicks(each) && !each.querySelector(BUTTONS)))
        && caption(each).length < 60 && each.checkVisibility() && !ancestors(each).some(isLink)
        && !within(each, ":disabled, [disabled], [aria-disabled=true], .disabled, label"));
    const looks = (each) => `${caption(each)}|${label(each)}|${caption(each) ? "" : markup(each)}`;
    const alike = Map.groupBy(all, looks);
    found = all.filter((each) => alike.get(looks(each)).length < 3);
    return found.map((each, place) => ({
      place,
      text: String(caption(each)),
      label: label(each),
      markup: markup(each),
      surroundings: ancestors(each).slice(0, 4).map(markupOf).join(" "),
      before: /^\W*\d*\W*$/.test(caption(each)) ? textBefore(each) : "",
      is_button: each.matches(BUTTONS),
      is_tab: isTab(each),
      is_declared_tab: each.matches(TABS),
      is_selected: ancestors(each).slice(0, 2).some(isMarked),
      is_in_menu: !!within(each, MENUS),
      submits: !!each.form && each.type === "submit",
      is_in_questionnaire: !!each.closest("form")?.querySelector("textarea, [type=radio], [required]"),
    }));
  };

  const NO_ROWS = `${MENUS}, footer, thead, label, summary, [role^=menu], [role^=tab]:not(
    [role=table], [role=tabpanel]), [role=toolbar], [role=listbox], [role=columnheader],
    [role=checkbox], [role=radio], [role=switch], form button:not([type=button])`;
  const nameIn = (row) => {
    const heading = elementsIn(row).find((each) => /^h\d$/.test(each.localName));
    return textsIn(heading ?? row).find((text) => {
      const letters = text.data.match(/\p{L}/gu)?.length ?? 0;
      return 2 * letters > text.data.trim().length && !/^[A-Z]{1,2}$/.test(text.data.trim())
        && !within(parentOf(text), "[aria-hidden=true], svg");
    });
  };
  // The names of like rows that take a click and are no links, each with all that its row says.
  const rowNames = () => {
    const takers = elementsIn(document.body).filter(takesClicks).flatMap((each) =>
      each.matches("table, tbody") ? [...each.rows]
        : each.matches("ul, ol") ? [...each.children] : [each.matches("td") ? parentOf(each) : each]);
    const path = (each) => ancestors(each).map((one) => one.localName).join();
    const names = new Map();
    for (const group of Map.groupBy(new Set(takers), path).values()) {
      const holders = Map.groupBy(group.flatMap(ancestors), (each) => each);
      const rows = group.flatMap((taker) => {
        const row = ancestors(taker).findLast((each) => holders.get(each).length === 1);
        const name = group.length > 1 && nameIn(row), above = name ? ancestors(parentOf(name)) : [];
        const isBare = taker.matches("button") && !row.matches("li") && textsIn(row).length < 2;
        const isNamed = above.includes(taker) && !above.some(isLink) && !within(above[0], NO_ROWS);
        return isNamed && !isBare && !isTab(taker) ? [[name, row]] : [];
      });
      const distinct = new Set(rows.map(([name]) => name.data)).size;
      if (2 * distinct > rows.length && distinct > (rows[0][1].matches("tr") ? 1 : 2))
        for (const [name, row] of rows) names.set(name, textOf(row).replace(/\s/g, ""));
    }
    return names;
  };

  const snapshot = () => {
    const inert = document.implementation.createHTMLDocument(), names = rowNames();
    const copy = (node) => {
      let twin = inert.importNode(node);
      if (isElement(node) && node.shadowRoot) twin = Object.assign(inert.createElement("div"), {
        className: `${node.localName} ${node.getAttribute("class") ?? ""}`,
      });
      if (node.shadowRoot)
        for (const name of ["id", "role", "hidden", "style", "href"])
          if (node.hasAttribute(name)) twin.setAttribute(name, node.getAttribute(name));
      for (const child of childrenOf(node))
        if (child.localName !== "style") twin.append(copy(child));
      if (!names.has(node)) return twin;
      const mark = inert.createElement("row-name");
      mark.setAttribute("row", names.get(node));
      mark.append(twin);
      return mark;
    };
    return copy(document.documentElement).outerHTML;
  };

  // A screen at a time, as far as the page stays the same: a list may drop the rows that it leaves.
  const scroll = async () => {
    const scrolls = (box) => /auto|scroll/.test(getComputedStyle(box).overflowY);
    const boxes = elementsIn(document.documentElement).filter(
      (box) => box.scrollHeight > box.clientHeight && box.clientHeight && scrolls(box));
    const before = textOf(document.body);
    let hasMoved = false;
    due = 0;
    for (const box of [document.scrollingElement, ...boxes])
      for (let step = 0; box && step < 100; step++) {
        const top = box.scrollTop;
        box.scrollTo({ top: top + 0.9 * Math.min(box.clientHeight, innerHeight), behavior: "instant" });
        if (box.scrollTop <= top) break;
        hasMoved = true;
        await new Promise((go) => requestAnimationFrame(() => setTimer(go, 30)));
        if (due > performance.now() || textOf(document.body) !== before) return true;
      }
    if (hasMoved || scrollY || nudged === before) return hasMoved;
    // Our window is tall. A list that fits into it would never hear that its end is in sight.
    const [earlier, event] = [asking, new Event("scroll", { bubbles: true })];
    nudged = before;
    document.dispatchEvent(event);
    return asking > earlier || due > performance.now() || textOf(document.body) !== before;
  };

  const click = (element) => {
    due = 0;
    element?.dispatchEvent(
      new MouseEvent("click", { bubbles: true, cancelable: true, composed: true, view: window }));
  };

  window.__view = {
    controls,
    snapshot,
    scroll,
    size: () => [elementsIn(document.body).length, textOf(document.body).length,
      asking && performance.now()].join(),
    waiting: () => Math.min(5000, due - performance.now()),
    // A pager may stand above its list too.
    adjoinsList: ([index, isPager]) => isPager
      ? adjoinsList(found[index], -1, 200) || adjoinsList(found[index], 1, 200)
      : adjoinsList(found[index], -1, 100),
    press: (index) => {
      opened = null;
      const control = found[index], inner = control?.shadowRoot?.querySelector(BUTTONS);
      click(inner ?? control);
    },
    rows: () => [...rowNames().values()],
    pressRow: (row) => {
      opened = "";
      const name = [...rowNames()].find((each) => each[1] === row)?.[0];
      click(name && parentOf(name));
    },
    opened: () => opened,
    release: () => void (opened = null),
    forget: () => sessionStorage.clear(),
  };
})();
