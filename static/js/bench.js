// The analyst's settings: results follow each change, and the address holds the settings.

import { showProblems } from "./feedback.js";

const TYPING_PAUSE = 250;
const form = document.querySelector("#settings");
const outcome = document.querySelector("#outcome");
let timer;
let openFolds = [];

if (matchMedia("(max-width: 62rem)").matches) form.closest("details").open = false;

// Some of the form's fields sit among the results, so their events do not pass through it.
document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  clearTimeout(timer);
  timer = setTimeout(() => htmx.trigger(form, "settle"), target.type === "text" ? TYPING_PAUSE : 0);
});

// A large panel has hundreds of blank fields, which would make the address too long for a proxy.
form.addEventListener("htmx:config:request", ({ detail }) => {
  const fields = detail.ctx.request.body;
  for (const [name, value] of new Map(fields)) {
    if (value) fields.set(name, value);
    else fields.delete(name);
  }
  history.replaceState(null, "", `?${new URLSearchParams(fields)}`);
});

document.addEventListener("htmx:before:swap", () => {
  openFolds = [...outcome.querySelectorAll("details[open]")];
});
document.addEventListener("htmx:after:swap", () => {
  for (const fold of openFolds) fold.open = true;
  // A scheme that the new settings cannot form gives way to another.
  for (const radio of outcome.querySelectorAll("[type=radio]")) radio.checked = radio.defaultChecked;
  showProblems(form, JSON.parse(outcome.querySelector("[data-problems]")?.dataset.problems ?? "{}"));
});
