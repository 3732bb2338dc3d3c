// An expert's page: follows the session, and saves what was typed before the screen changes.

import { mountAnswer } from "./answer.js";
import { loadPlotly } from "./charts.js";
import { follow, sleep } from "./live.js";
import { deliverHeld } from "./outbox.js";

const stage = document.querySelector("#stage");
const currentForm = () => stage.querySelector("[data-answer]");
let saving;

function mount() {
  saving = currentForm()?.inert ? mountAnswer(currentForm()) : saving;
}

async function finishSaving() {
  if (!saving) return;
  currentForm().inert = true;
  // If this takes too long the saver carries on by itself, and the outbox has a copy.
  await Promise.race([saving.flush(), sleep(3000)]);
  saving = undefined;
}

const refresh = follow(document.querySelector("[data-live]"), {
  swap: "innerHTML",
  beforeSwap: async () => {
    if (!saving?.isBehind()) return finishSaving();
    await finishSaving();
    // What was fetched predates that save, and the page that replaces it should show it.
    stage.addEventListener("live:swapped", redrawUnlessOpen, { once: true });
  },
});

function redraw() {
  stage.querySelector("[data-key]").dataset.key = "";
  refresh();
}

function redrawUnlessOpen() {
  if (!saving) redraw();
}

stage.addEventListener("live:swapped", () => {
  mount();
  const heading = stage.querySelector("h1");
  heading?.focus({ preventScroll: true });
  scrollTo(0, 0);
});
document.addEventListener("visibilitychange", () => saving?.flush());
// Following a link waits for the save, so that the next page shows it.
stage.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !saving?.isBehind()) return;
  event.preventDefault();
  await Promise.race([saving.flush(), sleep(3000)]);
  location.assign(link.href);
});

// After a reload, entries that never reached the server go first, and the page is fetched anew.
if (await deliverHeld(stage.dataset.seat)) {
  redraw();
  setTimeout(mount, 3000);
} else {
  mount();
}
loadPlotly();
