// An expert's page: follows the session, and saves what was typed before the screen changes.

import { mountAnswer } from "./answer.js";
import { warmUp } from "./charts.js";
import { mountEvidence } from "./evidence.js";
import { followGroup } from "./group.js";
import { follow, sleep } from "./live.js";
import { deliverHeld } from "./outbox.js";
import { fetchVerdict } from "./verdict.js";

const stage = document.querySelector("#stage");
const currentForm = () => stage.querySelector("[data-answer]");
let saving;

function mount() {
  saving = currentForm()?.inert ? mountAnswer(currentForm()) : saving;
  fetchVerdict();
}

// If this takes too long the saver carries on by itself, and the outbox has a copy.
const catchUp = () => Promise.race([saving.flush(), sleep(3000)]);

function forgetKey() {
  stage.querySelector("[data-key]").dataset.key = "";
}

async function leaveForm() {
  if (!saving) return false;
  currentForm().inert = true;
  const behind = saving.isBehind();
  await catchUp();
  saving = undefined;
  forgetKey();
  return behind;
}

mountEvidence(document.querySelector("[data-evidence]"), stage);

const stream = document.querySelector("[data-live]");
followGroup(stream, stage);
const refresh = follow(stream, { swap: "innerHTML", beforeSwap: leaveForm });

stage.addEventListener("live:swapped", () => {
  mount();
  if (document.activeElement.matches("#group textarea")) return;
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
  await catchUp();
  location.assign(link.href);
});

// After a reload, entries that never reached the server go first, and the page is fetched anew.
if (await deliverHeld(stage.dataset.seat)) {
  forgetKey();
  refresh();
  setTimeout(mount, 3000);
} else {
  mount();
}
warmUp();
