// The console: its forms, such as an interview's answer, and the look at answers as they arrive.

import { mountAnswer } from "./answer.js";
import "./countdown.js";
import { keepIslands } from "./islands.js";
import "./keys.js";
import { sleep } from "./live.js";
import "./paging.js";
import { behind, finishSaving } from "./saving.js";
import { isPosted } from "./submission.js";

keepIslands(document.querySelector("#console"), (slot) => {
  slot.dispatchEvent(new Event("island:drawn", { bubbles: true }));
  const form = slot.querySelector("[data-answer]");
  const saving = form && mountAnswer(form);
  // A form that the facilitator has just asked for would otherwise open below the fold.
  if (saving && !form.dataset.sent && !document.activeElement.matches("textarea")) {
    slot.parentElement.scrollIntoView({ block: "nearest" });
  }
});

// What a move warns of depends on what was saved, and the console may not have caught up with that.
async function freshWarning(form, action) {
  const alike = (page) => [...page.forms].filter((each) => each.getAttribute("action") === action);
  const place = alike(document).indexOf(form);
  const response = await fetch(document.querySelector("[data-live]").dataset.live);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const twin = alike(fresh)[place];
  return twin && (twin.dataset.confirm ?? "");
}

let typedHere = false;
document.addEventListener("saving:changed", ({ detail }) => (typedHere ||= detail.isBehind()));

// A move waits for what was typed to be saved.
let waiting = false;
let waited = false;
async function saveFirst(event) {
  const form = event.target;
  if (waited || !isPosted(form) || !(typedHere || behind().length)) return;
  event.preventDefault();
  event.stopPropagation();
  if (waiting) return;
  waiting = true;
  const action = form.getAttribute("action");
  await finishSaving();
  const warning = await Promise.race([
    freshWarning(form, action).catch(() => undefined),
    sleep(3000),
  ]);
  waiting = false;
  // The session has moved on meanwhile, and the button with it.
  if (form.getAttribute("action") !== action) return;
  if (warning !== undefined) form.dataset.confirm = warning;
  waited = true;
  // Safari before 16 has no requestSubmit.
  event.submitter.click();
  waited = false;
}
addEventListener("submit", saveFirst, true);

// The answers are fetched only while their fold is open.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches("[data-peek]")) return;
    const stream = document.querySelector("[data-live]");
    const url = new URL(stream.dataset.live, location.href);
    if (url.searchParams.has("peek") === target.open) return;
    url.search = target.open ? "peek=yes" : "";
    stream.dataset.live = url;
    stream.dispatchEvent(new Event("changed"));
  },
  true,
);
