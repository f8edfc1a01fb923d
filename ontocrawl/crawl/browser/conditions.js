// What conditions.py does to a page. `known` are the controls that were there before the last step.
(pressable) => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const controls = () =>
    all("input, select").filter(
      (each) => each.form && !each.disabled && !/submit|button|reset|image/.test(each.type));
  const text = (each) =>
    (each.textContent.trim() || each.value || each.title || each.ariaLabel || "")
      .replace(/\s+/g, " ");
  const pause = () => new Promise((done) => setTimeout(done, 25));
  const press = (each) => {
    for (const type of ["mousedown", "mouseup", "click"])
      each?.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true }));
  };
  const choose = async (list, index) => {
    // Where a widget stands in for the list, the page may listen to that alone.
    const widget = list.nextElementSibling?.querySelector("[role=combobox]");
    if (widget && list.selectedIndex !== index) {
      press(widget);
      await pause();
      const wanted = text(list.options[index]);
      press(all("[role=option], [role=treeitem]").findLast((each) => text(each) === wanted));
      if (list.selectedIndex === index) return;
    }
    list.selectedIndex = index;
    list.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const found = document.evaluate(pressable, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const openers = [
    ...Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n)),
    ...all("select").flatMap((list) => [...list.options].slice(1)),
  ].filter((each) => !each.closest("thead"));
  const lists = all("select");
  const written = [];
  let known, elements, fresh = [];
  const describe = () => {
    fresh = controls().filter((each) => !known.has(each));
    // Controls that were only enabled are the row if none was made.
    if (fresh.some((each) => !elements.has(each))) fresh = fresh.filter((x) => !elements.has(x));
    return fresh.map((each) => ({
      name: each.name,
      type: each.type,
      value: each.value,
      isSent: !!each.name && (each.checked || !/checkbox|radio/.test(each.type)),
      options: [...(each.options ?? [])].map((option) => [text(option), option.value]),
    }));
  };
  return {
    // Each with its text, and the number of its list if it is an option.
    openers: () => openers.map((each) => [text(each), lists.indexOf(each.closest("select"))]),
    async open(number) {
      [known, elements] = [new Set(controls()), new Set(all("*"))];
      const opener = openers[number], list = opener.closest("select");
      const before = list?.selectedIndex;
      list ? await choose(list, opener.index) : opener.click();
      await pause();
      if (list) list.selectedIndex = before;
      return describe();
    },
    async choose(control, option) {
      await choose(fresh[control], option);
      await pause();
      return describe();
    },
    // The rows stay until the end, since a script may number the next by those that are there.
    writeDown(markup) {
      const parts = fresh.map((each) => {
        while (each.parentElement && !elements.has(each.parentElement)) each = each.parentElement;
        return each;
      });
      if (fresh[0]) written.push([fresh[0].form, parts, markup]);
    },
    finish(markup) {
      for (const [form, parts, own] of written) {
        for (const part of parts) if (!part.contains(form)) part.remove();
        form.insertAdjacentHTML("beforeend", own);
      }
      document.body.insertAdjacentHTML("beforeend", markup);
      for (const script of all("script")) script.remove();
    },
  };
}
