// Fills a form as a user would, and presses its search button. False if a control is missing.
async ({ form: number, filling, button }) => {
  const names = Object.keys(filling);
  const fits = (form) => form && names.every((name) => form.elements.namedItem(name));
  const form = [document.forms[number], ...document.forms].find(fits);
  if (!form) return false;
  const controls = () => [...form.elements];
  for (const name of names)
    for (const control of controls().filter((each) => each.name === name)) {
      if (/checkbox|radio/.test(control.type)) {
        if (control.checked !== (control.value === filling[name])) control.click();
      } else if (control.type !== "hidden") {
        // Frameworks watch the element's own property, and would take the event for no change.
        Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), "value")
          .set.call(control, filling[name]);
        for (const type of ["input", "change"])
          control.dispatchEvent(new Event(type, { bubbles: true }));
      }
      await new Promise((done) => setTimeout(done, 25));
    }
  const says = (each) => [each.value, each.textContent.replace(/\s+/g, " ").trim()].includes(button);
  const submitters = controls().filter((each) => each.type === "submit");
  const pressed = submitters.find(says) ?? (submitters.length === 1 ? submitters[0] : null);
  if (pressed) pressed.click();
  else if (!submitters.length) form.requestSubmit();
  return !!pressed || !submitters.length;
}
