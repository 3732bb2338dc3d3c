// The answer form: feedback on each change, drafts as they go, and an honest saved state.

import { mountChips } from "./chips.js";
import { feedbackFor, showVerdict } from "./feedback.js";
import { held, post } from "./outbox.js";
import { mountRanking } from "./ranking.js";
import { mountSlider } from "./slider.js";
import { saver } from "./saving.js";

const SENT = {
  answer: "✓ Saved. Your answer is in, and you can change it until the round closes.",
  skip: "✓ Saved. You skipped this question, and can still answer it until the round closes.",
  preview: "This answer would be accepted. Nothing is stored in a preview.",
};

const entriesOf = (form) => Object.fromEntries(new FormData(form));
const voiceOf = (form) => JSON.parse(form.dataset.voice ?? "{}");

function fill(form, entries) {
  for (const field of form.querySelectorAll("[name]:not([data-fixed])")) {
    if (field.type === "checkbox") field.checked = field.name in entries;
    else if (field.type === "radio") field.checked = field.value === (entries[field.name] ?? "");
    else field.value = entries[field.name] ?? "";
  }
  form.dispatchEvent(new Event("input"));
}

// Every way of answering stays in the form, so that what was entered in the others is saved too.
function showChosenWay(form) {
  const chosen = entriesOf(form).answer_by ?? "";
  for (const part of form.querySelectorAll("[data-way]")) {
    if (part.hidden === (part.dataset.way !== chosen)) continue;
    part.hidden = !part.hidden;
    if (part.hidden || !part.closest(".entry")) continue;
    part.scrollIntoView({ block: "nearest" });
    // Chips take more of the width, and charts follow only the window's size.
    dispatchEvent(new Event("resize"));
  }
}

function reporter(form) {
  const state = form.querySelector("[data-save-state]");
  const next = form.querySelector("[data-next]");
  let failing = false;

  function say(text, tone = "") {
    if (state.textContent !== text) state.textContent = text;
    state.dataset.tone = tone;
    form.querySelector('[data-send="answer"]').classList.toggle("primary", tone !== "ok");
    if (next) next.hidden = tone !== "ok";
  }

  return (event, reply) => {
    if (reply.sent) form.dataset.sent = reply.sent;
    const sent = form.dataset.sent;
    if (event === "settled") form.dispatchEvent(new CustomEvent("answer:settled", { bubbles: true, detail: reply }));
    if (event !== "saving") failing = event === "failed";
    if (event === "saving") return failing || say("Saving…");
    if (failing) {
      const cause = reply.message ?? "There is no connection.";
      return say(`Not saved yet. ${cause} You can carry on: this page keeps trying.`, "problem");
    }
    if (reply.problems) {
      showVerdict(form, reply.problems);
      return say("Not sent. Please check the marked field.", "problem");
    }
    if (reply.message) return say(reply.message, "problem");
    if (!reply.unsent) return sent ? say(voiceOf(form)[sent] ?? SENT[sent], "ok") : say("");
    return say(sent ? "Changes saved as a draft. Send again to make them count." : "Draft saved, not sent yet.");
  };
}

function previewSaver(url, report) {
  async function save(entries, intent) {
    if (!intent) return report("settled", {});
    report("settled", await post(`${url}/answer`, { ...entries, intent }));
    document.querySelector("[data-answer]").dataset.sent = "";
  }
  return { save };
}

// Returns the form's saver, or nothing for a form that can no longer be changed.
export function mountAnswer(form) {
  const url = form.dataset.answer;
  form.querySelectorAll("[data-slider]").forEach(mountSlider);
  const refreshFeedback = feedbackFor(form);
  form.querySelectorAll("[data-chips]").forEach(mountChips);
  form.querySelectorAll("[data-ranking]").forEach(mountRanking);
  form.inert = false;
  if (form.hasAttribute("data-locked")) return undefined;

  const report = reporter(form);
  const saving = (form.hasAttribute("data-preview") ? previewSaver : saver)(url, report);
  report("settled", { unsent: form.hasAttribute("data-unsent") });

  form.addEventListener("input", () => {
    form.querySelector("[data-fill]")?.parentElement.remove();
    showChosenWay(form);
    refreshFeedback(entriesOf(form));
    saving.save(entriesOf(form));
  });
  // Enter moves on to the next field. Sending is a deliberate act, after reading the feedback.
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    const fields = [...form.querySelectorAll("input[name], select, textarea, .track")].filter((f) => f.offsetParent);
    fields[fields.indexOf(event.target) + 1]?.focus();
    event.preventDefault();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.dataset.fill) fill(form, JSON.parse(target.dataset.fill));
    if (target.dataset.fill || target.hasAttribute("data-adjust")) {
      [...form.querySelectorAll(".entry input, .track, [data-ranking] button")].find((field) => field.offsetParent)?.focus();
    }
    const withdraws = form.dataset.sent === "answer" || target.hasAttribute("data-has-earlier");
    if (target.dataset.send === "skip" && withdraws) {
      const warning = voiceOf(form).withdraw ?? "Skipping withdraws the answer that you gave before. Skip anyway?";
      if (!confirm(warning)) return;
    }
    if (target.dataset.send) saving.save(entriesOf(form), target.dataset.send);
  });

  if (held(url)) fill(form, held(url).entries);
  return saving;
}
