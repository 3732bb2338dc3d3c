// The answer form: feedback on each change, drafts as they go, and an honest saved state.
//
// Its `root` is one question's form, or holds a form for each question of a set. Those are saved as
// one, with each field's name behind its form's prefix.

import { mountChips } from "./chips.js";
import { feedbackFor, showVerdict } from "./feedback.js";
import { mountIntervals } from "./intervals.js";
import { post } from "./outbox.js";
import { joinedEntries, partFor } from "./prefixed.js";
import { mountRanking } from "./ranking.js";
import { mountSetPicture } from "./set_picture.js";
import { mountSlider } from "./slider.js";
import { saverFor } from "./saving.js";
import { offerVersions } from "./unsaved.js";
import { _ } from "./words.js";

const SENT = {
  answer: _("✓ Saved. Your answer is in, and you can change it until the round closes."),
  skip: _("✓ Saved. You skipped this question, and can still answer it until the round closes."),
  preview: _("This answer would be accepted. Nothing is stored in a preview."),
};
const SET_SENT = {
  answer: _("✓ Saved. Your answers are in, and you can change them until the round closes."),
  skip: _(
    "✓ Saved. You skipped these questions, and can still answer them until the round closes.",
  ),
};

const entriesOf = (form) => Object.fromEntries(new FormData(form));
const formsIn = (root) => (root.dataset.set ? [...root.querySelectorAll("[data-member]")] : [root]);
const allEntries = (root) => joinedEntries(formsIn(root));
const voiceOf = (form) => JSON.parse(form.dataset.voice ?? "{}");
const markEarlier = (form, state) =>
  form.querySelector("[data-earlier]")?.setAttribute("data-earlier", state);

// The event lets chips, rankings and sliders follow. Only what is `typed` is saved.
export function fill(form, entries, { typed }) {
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = field.name in entries;
    else if (field.type === "radio") field.checked = field.value === (entries[field.name] ?? "");
    else field.value = entries[field.name] ?? "";
  }
  form.dispatchEvent(new CustomEvent("input", { detail: { shownOnly: !typed } }));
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

function reporter(root) {
  const status = root.querySelector("[data-save-state]");
  const next = root.querySelector("[data-next]");

  function uncoverNext() {
    const { top, bottom } = next.getBoundingClientRect();
    const covered = bottom + 8 - status.getBoundingClientRect().top;
    if (covered > 0 && top < innerHeight) scrollBy(0, covered);
  }

  function say(text, tone = "") {
    if (status.textContent !== text) status.textContent = text;
    status.dataset.tone = tone;
    root.querySelector('[data-send="answer"]').classList.toggle("primary", tone !== "ok");
    // Not at once, or a second tap on Send would land on the link.
    if (next?.hidden && tone === "ok") setTimeout(uncoverNext, 500);
    if (next) next.hidden = tone !== "ok";
    if (tone === "ok") markEarlier(root, "sent");
  }

  return (state, reply, { sent, unsent }) => {
    root.dataset.sent = sent;
    if (state === "saving") return say(_("Saving…"));
    if (state === "conflict")
      return say(_("Not saved. Please choose which version to keep, above."), "problem");
    if (state === "failed") {
      const cause = reply.message ?? _("There is no connection.");
      // Translators: the cause is a whole sentence.
      const words = _("Not saved yet. %(cause)s You can carry on: this page keeps trying.", {
        cause,
      });
      return say(words, "problem");
    }
    if (state === "refused") {
      // Only refusals to staff say so themselves.
      const lead = reply.message.startsWith("Not saved") ? "" : `${_("Not saved.")} `;
      return say(lead + reply.message, "problem");
    }
    if (root.isConnected)
      root.dispatchEvent(new CustomEvent("answer:settled", { bubbles: true, detail: reply }));
    if (reply.problems) {
      // The first question comes last, and so keeps the focus.
      for (const form of formsIn(root).reverse()) showVerdict(form, partFor(form, reply.problems));
      return say(_("Not sent. Please check the marked field."), "problem");
    }
    // The picture has the words already, and a phone has no room for them twice.
    if (reply.message?.endsWith(root.querySelector(".set-verdict.broken")?.textContent))
      return say(_("Not sent: these answers conflict. Your draft is kept."), "problem");
    if (reply.message) return say(reply.message, "problem");
    const updated = reply.elsewhere ? `${_("Updated from another device or window.")} ` : "";
    if (!unsent && !sent && root.hasAttribute("data-partly-sent"))
      return say(_("There is more to answer here. What you sent before is saved."), "problem");
    if (!unsent)
      return sent
        ? say(updated + (voiceOf(root)[sent] ?? (root.dataset.set ? SET_SENT : SENT)[sent]), "ok")
        : say(updated);
    return say(
      updated +
        (sent
          ? _("Changes saved as a draft. What you sent before counts until you send again.")
          : _("Draft saved, not sent yet.")),
    );
  };
}

function previewSaver(root, report) {
  async function save(entries, intent) {
    const reply = intent ? await post(`${root.dataset.answer}/answer`, { ...entries, intent }) : {};
    report("settled", reply, { sent: reply.sent ?? "" });
    root.dataset.sent = "";
  }
  return { save };
}

function formSaver(root, report) {
  const saving = saverFor(root, {
    show(entries) {
      for (const form of formsIn(root)) fill(form, partFor(form, entries), { typed: false });
    },
    report(...heard) {
      offerVersions(root.querySelector("[data-versions]"), saving);
      report(...heard);
    },
  });
  return saving;
}

function focusEntry(form) {
  [...form.querySelectorAll(".entry input, .track, [data-ranking] button")]
    .find((field) => field.offsetParent)
    ?.focus();
}

function mountFields(form) {
  form.querySelectorAll("[data-slider]").forEach(mountSlider);
  form.querySelectorAll("[data-placed-on]").forEach(mountIntervals);
  const refreshFeedback = feedbackFor(form);
  form.querySelectorAll("[data-chips]").forEach(mountChips);
  form.querySelectorAll("[data-ranking]").forEach(mountRanking);
  return refreshFeedback;
}

function followTyping(root, form, changed) {
  form.addEventListener("input", ({ detail }) => {
    markEarlier(root, "changed");
    showChosenWay(form);
    changed(!detail?.shownOnly);
  });
  // Enter moves on to the next field. Sending is a deliberate act, after reading the feedback.
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    const fields = formsIn(root)
      .flatMap((each) => [...each.querySelectorAll("input[name], select, textarea, .track")])
      .filter((field) => field.offsetParent);
    fields[fields.indexOf(event.target) + 1]?.focus();
    event.preventDefault();
  });
  for (const button of form.parentElement.querySelectorAll("[data-fill]")) {
    button.addEventListener("click", () => {
      // Reasons that were typed since are kept, but not those that the form only started from.
      const { rationale } = root.querySelector('[data-earlier="untouched"]') ? {} : entriesOf(form);
      fill(
        form,
        { ...JSON.parse(button.dataset.fill), ...(rationale?.trim() && { rationale }) },
        { typed: true },
      );
      focusEntry(form);
    });
  }
}

// What a button asks for, or nothing if the typist thinks better of it.
function intentOf(root, button) {
  const intent = button.hasAttribute("data-still") ? "answer" : button.dataset.send;
  const withdrawing =
    voiceOf(root).withdraw ?? _("Skipping withdraws the answer that you gave before. Skip anyway?");
  if (intent === "answer" && root.dataset.blank) {
    // An answer that counts can be behind a blank form, if it was given in another way.
    const counts = root.querySelector("[data-answered][data-empty]");
    const asked = counts ? withdrawing : _("Skip that, and send the others?");
    const blank = _("Left blank: %(questions)s.", { questions: root.dataset.blank });
    return confirm(`${blank} ${asked}`) && "some";
  }
  const answered = root.dataset.sent === "answer" || root.querySelector("[data-answered]");
  const withdraws = intent === "skip" && (answered || button.hasAttribute("data-has-earlier"));
  return (!withdraws || confirm(withdrawing)) && intent;
}

// Returns the saver, or nothing for a form that can no longer be changed.
export function mountAnswer(root) {
  const refreshers = new Map(formsIn(root).map((form) => [form, mountFields(form)]));
  const refreshSet = root.dataset.set && mountSetPicture(root, allEntries(root));
  root.inert = false;
  if (root.hasAttribute("data-locked")) return undefined;

  const saving = (root.hasAttribute("data-preview") ? previewSaver : formSaver)(
    root,
    reporter(root),
  );
  for (const [form, refreshFeedback] of refreshers) {
    followTyping(root, form, (typed) => {
      refreshFeedback(entriesOf(form));
      if (refreshSet) refreshSet(allEntries(root));
      if (typed) saving.save(allEntries(root));
    });
  }
  root.addEventListener("click", ({ target }) => {
    if (target.hasAttribute("data-adjust")) focusEntry(root);
    const intent = intentOf(root, target);
    if (!intent) return;
    if (saving.state === "conflict") root.querySelector("[data-versions] h2").focus();
    saving.save(allEntries(root), intent);
  });
  return saving;
}
