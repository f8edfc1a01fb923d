// The pages work without this. It adds the keys, and takes decisions without leaving the page.
"use strict";

const rows = () => [...document.querySelectorAll("[data-row]")];
const currentRow = () => document.activeElement?.closest("[data-row]");
let queue = Promise.resolve(); // a key waits for the decision before it
let pending = 0;

function focusRow(index) {
  const all = rows();
  const row = all[Math.max(0, Math.min(all.length - 1, index))];
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function complain(text) {
  const toast = document.createElement("p");
  toast.className = "toast failed";
  toast.textContent = text;
  document.querySelector("#news").replaceChildren(toast);
}

function foldFacets() {
  if (matchMedia("(max-width: 760px)").matches) {
    for (const facet of document.querySelectorAll("[data-folds]")) facet.open = false;
  }
}

async function send(form, button, { advances = false } = {}) {
  const row = form.closest("[data-row]") ?? currentRow();
  const place = rows().indexOf(row);
  const identity = (each) => each?.querySelector("input[type=hidden]")?.value;
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  document.body.setAttribute("aria-busy", "true");
  try {
    const body = new FormData(form, button);
    const response = await fetch(address, { method: "POST", body, headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok && !response.redirected) {
      return complain((page.querySelector("#problem") ?? page.body).textContent);
    }
    document.querySelector("main").replaceWith(page.querySelector("main"));
    document.querySelector("#news").replaceChildren(...page.querySelector("#news").childNodes);
    foldFacets();
    const stayed = identity(row) !== undefined && identity(rows()[place]) === identity(row);
    if (place >= 0) focusRow(place + (advances && stayed));
  } catch {
    complain("The review app does not answer. Is it still running?");
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

function inTurn(work) {
  pending += 1;
  queue = queue.then(work).finally(() => (pending -= 1));
}

function press(key) {
  const step = { j: 1, k: -1 }[key];
  if (step) return focusRow(rows().indexOf(currentRow()) + step);
  const wanted = CSS.escape(key);
  const control =
    currentRow()?.querySelector(`[data-key="${wanted}"]`) ??
    document.querySelector(`[data-page-key="${wanted}"]`);
  if (control?.matches("button")) {
    const isDone = control.getAttribute("aria-pressed") === "true";
    return isDone ? press("j") : send(control.form, control, { advances: key !== "u" });
  }
  return control?.matches("a") ? control.click() : control?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("input, select, textarea")) {
    const submits = target.matches("select") || event.ctrlKey || event.metaKey;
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
    if (!pending) inTurn(() => send(form, submitter));
  } else if (form.dataset.slow) {
    form.querySelector("button").textContent = form.dataset.slow;
    document.body.setAttribute("aria-busy", "true");
  }
});

document.addEventListener("input", async ({ target }) => {
  const source = target.list?.dataset.source;
  if (source) {
    const response = await fetch(`${source}?${new URLSearchParams({ text: target.value })}`);
    target.list?.replaceChildren(...(await response.json()).map((name) => new Option("", name)));
  }
});

foldFacets();
