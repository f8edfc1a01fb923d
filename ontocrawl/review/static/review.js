// The pages work without this. It adds the keys, and takes decisions without leaving the page.
"use strict";

const rows = () => [...document.querySelectorAll("[data-row]")];
const currentRow = () => document.activeElement?.closest("[data-row]");
let queue = Promise.resolve(); // a key waits for the decision before it
const waiting = new Set(); // the forms whose decisions are not saved yet
let problems = []; // those of the decisions that were taken in one go
let released = Promise.resolve(); // a page that is replaced under a pressed button loses the click

function focusRow(index) {
  const all = rows();
  const row = all[Math.max(0, Math.min(all.length - 1, index))];
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function complain() {
  const toast = document.createElement("p");
  toast.className = "toast failed";
  toast.textContent = problems.join(" ");
  document.querySelector("#news .toast")?.remove();
  document.querySelector("#news").append(toast);
}

function agrees(question) {
  const dialog = document.querySelector("dialog");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((settle) => (dialog.onclose = () => settle(dialog.returnValue === "yes")));
}

function foldFacets() {
  if (matchMedia("(max-width: 760px)").matches) {
    for (const facet of document.querySelectorAll("[data-folds]")) facet.open = false;
  }
}

async function send(form, body, { advances = false } = {}) {
  const row = form.closest("[data-row]") ?? currentRow();
  const identity = (each) => each?.querySelector("input[type=hidden]")?.value;
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(address, { method: "POST", body, headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok && !response.redirected) {
      problems.push((page.querySelector("#problem") ?? page.body).textContent);
    } else {
      await released;
      const shown = rows().findIndex((each) => each === row || identity(each) === identity(row));
      document.querySelector("main").replaceWith(page.querySelector("main"));
      document.querySelector("#news").replaceChildren(...page.querySelector("#news").childNodes);
      foldFacets();
      const stayed = identity(row) !== undefined && identity(rows()[shown]) === identity(row);
      if (row && shown >= 0) focusRow(shown + (advances && stayed));
    }
  } catch {
    problems.push("The review app does not answer. Is it still running?");
  } finally {
    document.body.removeAttribute("aria-busy");
    waiting.delete(form);
    if (problems.length) complain();
    if (!waiting.size) problems = [];
  }
}

// Shows another state of this page, with its panes scrolled and its field focused as they were.
async function showInPlace(address) {
  document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(address, { headers: { Accept: "text/html" } });
    if (!response.ok) return location.assign(address);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    await released;
    const panes = [...document.querySelectorAll("[data-scrolls]")];
    const places = panes.map((pane) => [pane.id, pane.scrollLeft, pane.scrollTop]);
    const focused = document.activeElement?.id;
    document.querySelector("main").replaceWith(page.querySelector("main"));
    document.querySelector("#news .toast")?.remove();
    history.replaceState(null, "", address);
    for (const [id, left, top] of places) document.getElementById(id)?.scrollTo(left, top);
    const unchosen = document.querySelector("main [autofocus]");
    if (unchosen) unchosen.focus();
    else document.getElementById(focused)?.focus({ preventScroll: true });
  } catch {
    problems = ["The review app does not answer. Is it still running?"];
    complain();
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

// A change that is made while the last preview is on its way must outlast that preview.
let edits = new Map();
function preview(submitter) {
  inTurn(async () => {
    const form = document.querySelector("[data-previews]");
    const fields = new URLSearchParams(new FormData(form));
    for (const [name, value] of edits) value ? fields.set(name, value) : fields.delete(name);
    edits = new Map();
    if (submitter?.name) fields.set(submitter.name, submitter.value);
    await showInPlace(`${form.getAttribute("action")}?${fields}`);
  });
}

function showMarkedRow() {
  const here = document.querySelector("[data-here]");
  const pane = here?.closest("[data-scrolls]");
  pane?.scrollBy(0, here.getBoundingClientRect().top - pane.getBoundingClientRect().top - 90);
}

function inTurn(work) {
  queue = queue.then(work);
}

async function press(key) {
  const step = { j: 1, k: -1 }[key];
  if (step) return focusRow(rows().indexOf(currentRow()) + step);
  const wanted = CSS.escape(key);
  const control =
    currentRow()?.querySelector(`[data-key="${wanted}"]`) ??
    document.querySelector(`[data-page-key="${wanted}"]`);
  if (control?.matches("button")) {
    const isDone = control.getAttribute("aria-pressed") === "true";
    if (isDone) return press("j");
    if (control.dataset.asks && !(await agrees(control.dataset.asks))) return undefined;
    return send(control.form, new FormData(control.form, control), { advances: key !== "u" });
  }
  return control?.matches("a") ? control.click() : control?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (document.querySelector("dialog").open) return;
  if (target.matches("input, select, textarea")) {
    const submits = target.matches("[data-live] select") || event.ctrlKey || event.metaKey;
    if (key === "Enter" && submits) {
      event.preventDefault();
      target.form.requestSubmit(target.form.querySelector("button"));
    }
    if (key === "Escape") {
      currentRow()?.focus();
      target.blur();
    }
  } else if (/^[jkarcuonpAR/]$/.test(key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    if (!event.repeat || "jk".includes(key)) inTurn(() => press(key));
  }
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches("[data-live]")) {
    event.preventDefault();
    if (waiting.has(form)) return; // a double click
    const body = new FormData(form, submitter);
    waiting.add(form);
    inTurn(() => send(form, body));
  } else if (form.matches("[data-previews]")) {
    if (submitter?.hasAttribute("formmethod")) return;
    event.preventDefault();
    preview(submitter);
  } else if (form.dataset.slow) {
    const button = form.querySelector("button");
    const usual = button.textContent;
    button.textContent = form.dataset.slow;
    document.body.setAttribute("aria-busy", "true");
    // Back may show this very page again.
    addEventListener("pagehide", () => {
      button.textContent = usual;
      document.body.removeAttribute("aria-busy");
    });
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-previews]")) return;
  edits.set(target.name, target.type !== "checkbox" || target.checked ? target.value : "");
  preview();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => showInPlace(link.href).then(showMarkedRow));
});

document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("button")) return;
  released = new Promise((settle) => {
    for (const end of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(end, () => setTimeout(settle), { once: true });
    }
  });
});

document.addEventListener("input", async ({ target }) => {
  const source = target.list?.dataset.source;
  if (source) {
    const response = await fetch(`${source}?${new URLSearchParams({ text: target.value })}`);
    target.list?.replaceChildren(...(await response.json()).map((name) => new Option("", name)));
  }
});

document.documentElement.classList.add("scripted");
foldFacets();
showMarkedRow();
