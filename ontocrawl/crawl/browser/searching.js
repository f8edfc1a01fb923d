// Searches as a user would, and presses no button but the one that is named. False if it cannot.
async ({ form: number, filling, button, box }) => {
  const pause = () => new Promise((done) => setTimeout(done, 25));
  const enter = (control, value) => {
    // Frameworks watch the element's own property, and would take the event for no change.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), "value").set.call(control, value);
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  };
  const send = (root, form) => {
    const buttons = [...root.querySelectorAll("button, [type=submit], [type=button]")];
    const captions = (each) => [each.value, each.ariaLabel, each.textContent.replace(/\s+/g, " ").trim()];
    const submitters = buttons.filter((each) => form && each.type === "submit");
    const named = button && buttons.find((each) => captions(each).includes(button));
    if (named) named.click();
    else if (submitters.length > 1) return false;
    else form?.requestSubmit();
    return true;
  };

  if (box) {
    const found = document.evaluate(box, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE);
    const control = found.singleNodeValue;
    if (!control) return false;
    enter(control, Object.values(filling)[0] ?? "");
    await pause();
    for (const type of ["keydown", "keypress", "keyup"])
      control.dispatchEvent(
        new KeyboardEvent(type, { key: "Enter", keyCode: 13, which: 13, bubbles: true }));
    return send(control.form ?? control.parentElement, control.form);
  }
  const names = Object.keys(filling);
  const fits = (form) => form && names.every((name) => form.elements.namedItem(name));
  const own = document.forms[number], alike = [...document.forms].filter(fits);
  const form = fits(own) ? own : alike.length === 1 && names.length && alike[0];
  if (!form) return false;
  for (const name of names)
    for (const control of [...form.elements].filter((each) => each.name === name)) {
      if (!/checkbox|radio/.test(control.type)) {
        if (control.type !== "hidden") enter(control, filling[name]);
      } else if (control.checked !== (control.value === filling[name])) {
        if (control.type === "checkbox" || !control.checked) control.click();
      }
      await pause();
    }
  return send(form, form);
}
