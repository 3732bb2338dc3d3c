// The facilitator's notes, saved as they are typed.

import { held } from "./outbox.js";
import { saver } from "./saving.js";

export function mountNotes(box) {
  const state = box.nextElementSibling;
  const left = held(box.dataset.notes)?.entries;
  // The server tells by these whether another window has saved in the meantime.
  let { seen, writer } = left ?? { seen: box.dataset.seen, writer: Math.random().toString(36) };
  let merged = "";

  function say(text, tone = "") {
    state.textContent = text;
    state.dataset.tone = tone;
  }

  function keepBoth(theirs) {
    box.setRangeText(`${theirs.text}\n\n`, 0, 0, "preserve");
    ({ seen, message: merged } = theirs);
    // The saver is still finishing the attempt that it reports.
    setTimeout(save);
  }

  const saving = saver(box.dataset.notes, (event, reply) => {
    if (event === "saving") say("Saving…");
    else if (event === "failed") say(`Not saved yet. ${reply.message ?? "There is no connection."} This page keeps trying.`, "problem");
    else if (reply.seen) keepBoth(reply);
    else if (reply.message) say(`Not saved. ${reply.message}`, "problem");
    else say(`✓ Saved. ${merged}`, merged && "problem");
  });
  const save = () => saving.save({ text: box.value, seen, writer });

  box.addEventListener("input", save);
  if (left) {
    box.value = left.text;
    save();
  }
  return saving;
}
