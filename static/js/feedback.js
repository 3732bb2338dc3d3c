// Shows the curve, sentences and messages that the server gives for a form's entries.

import { mountBins } from "./bins.js";
import { draw, prepare } from "./charts.js";
import "./in_view.js";
import { sleep } from "./live.js";
import { post } from "./outbox.js";
import { mountPicture } from "./picture.js";

// "1" on the way to "15" is not a mistake yet.
export const PROBLEM_DELAY = 700;

export function showProblems(form, problems, { onlyClear = false } = {}) {
  for (const slot of form.querySelectorAll("[data-problem]")) {
    const message = problems[slot.dataset.problem] ?? "";
    if (message && onlyClear) continue;
    if (slot.textContent !== message) slot.textContent = message;
    // A group of radio buttons is a list, with no attributes.
    form.elements[slot.dataset.problem]?.setAttribute?.("aria-invalid", Boolean(message));
  }
}

function showSentences(list, sentences) {
  if (!list || list.textContent === sentences.join("")) return;
  list.replaceChildren(
    ...sentences.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
}

const shownHtml = new WeakMap();

// The server's own templates made this, with every user's text escaped.
export function showHtml(slot, markup = "") {
  if (shownHtml.get(slot) !== markup) slot.innerHTML = markup;
  shownHtml.set(slot, markup);
}

function show(form, entries, { labels, sentences, misfit, picture, figures, html, problems }) {
  for (const slot of form.querySelectorAll("[data-label]")) {
    const text = labels[slot.dataset.label] ?? "";
    if (slot.textContent !== text) slot.textContent = text;
  }
  for (const part of form.querySelectorAll("[data-needs]"))
    part.hidden = !(part.dataset.needs in labels);
  for (const slot of form.querySelectorAll("[data-html]")) showHtml(slot, html[slot.dataset.html]);
  showSentences(form.querySelector("[data-sentences]"), sentences);
  const warning = form.querySelector("[data-misfit]");
  if (warning) {
    warning.hidden = !misfit;
    warning.querySelector("p").textContent = misfit;
  }
  for (const curve of form.querySelectorAll("[data-curve]")) {
    const figure = figures[curve.dataset.curve];
    curve.classList.toggle("stale", !figure);
    curve.nextElementSibling.hidden = Boolean(figure || curve.firstElementChild);
    if (figure) draw(curve, JSON.stringify(figure));
  }
  const detail = { labels, entries, picture, problems };
  form.dispatchEvent(new CustomEvent("feedback:shown", { detail }));
}

// Returns a function to call with the entries after each change. One request runs at a time, and
// `show` is told whether its reply is to the last entries.
export function latestOnly(element, url, { show, failed }) {
  let wanted;
  let busy = false;

  async function ask() {
    busy = true;
    while (wanted && element.isConnected) {
      const entries = wanted;
      const reply = await post(`${url}/feedback`, entries).catch(() => ({}));
      if (reply.status !== 200) {
        failed();
        await sleep(2000);
        continue;
      }
      const last = wanted === entries;
      if (last) wanted = undefined;
      show(reply, entries, { last });
    }
    busy = false;
  }

  return (entries) => {
    wanted = entries;
    if (!busy) ask();
  };
}

// Returns a function to call with the entries after each change.
export function feedbackFor(form) {
  let timer;
  form.querySelectorAll("[data-picture]").forEach(mountPicture);
  form.querySelectorAll(".bins").forEach(mountBins);
  if (form.querySelector("[data-curve]")) prepare();
  const initial = JSON.parse(form.dataset.feedback);
  show(form, Object.fromEntries(new FormData(form)), initial);
  showProblems(form, initial.problems);

  const ask = latestOnly(form, form.dataset.answer ?? form.dataset.member, {
    show(reply, entries, { last }) {
      show(form, entries, reply);
      if (!last || form.hasAttribute("data-checked")) return;
      showProblems(form, reply.problems, { onlyClear: true });
      timer = setTimeout(
        () => form.hasAttribute("data-checked") || showProblems(form, reply.problems),
        PROBLEM_DELAY,
      );
    },
    // The curve on show no longer belongs to the entries.
    failed() {
      for (const curve of form.querySelectorAll("[data-curve]")) curve.classList.add("stale");
      showSentences(form.querySelector("[data-sentences]"), []);
      for (const slot of form.querySelectorAll(":is(.implied, .backdrop-marks)[data-html]"))
        showHtml(slot);
      form.dispatchEvent(new Event("feedback:failed"));
    },
  });

  return (entries) => {
    clearTimeout(timer);
    form.removeAttribute("data-checked");
    ask(entries);
  };
}

// The verdict on a sent answer also names blanks, so live feedback leaves it until the next change.
export function showVerdict(form, problems) {
  form.setAttribute("data-checked", "");
  showProblems(form, problems);
  const first = form.querySelector("[data-problem]:not(:empty)");
  first?.scrollIntoView({ block: "center" });
  const field = first && form.elements[first.dataset.problem];
  (field?.offsetParent
    ? field
    : first
        ?.closest(".notice, .stack, .entry")
        .querySelector(
          ".track, input:not([type=hidden]), [data-add]:not([hidden]), [data-intervals]",
        )
  )?.focus({ preventScroll: true });
}
