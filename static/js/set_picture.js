// The one picture that follows all of a set's forms, and in words whether the answers keep the
// set's rule. It comes from app/web/set_feedback.py.

import { latestOnly, PROBLEM_DELAY, showHtml } from "./feedback.js";
import { mountSetRows } from "./set_rows.js";
import { _ } from "./words.js";

// The picture covers a question's wording, so it says which is at hand: the one that is being typed
// in or, once that has been scrolled away, the first in view.
function followQuestion(root) {
  const label = root.querySelector(".now-asked");
  const [opening, own] = label.querySelector(".one-of").children;
  const questions = [...root.querySelectorAll(".set-question")];
  const listening = new AbortController();

  function mark() {
    if (!root.isConnected) return listening.abort();
    const [picture, first] = [label.parentElement, questions[0]].map((e) =>
      e.getBoundingClientRect(),
    );
    const top = picture.left > first.left ? 0 : picture.bottom;
    const typedIn = document.activeElement.getBoundingClientRect();
    const inView = typedIn.bottom > top && typedIn.top < innerHeight;
    const { id, name } = (
      (inView && questions.find((each) => each.contains(document.activeElement))) ||
      (questions.find((each) => each.getBoundingClientRect().bottom > top + 120) ??
        questions.at(-1))
    ).dataset;
    const rest = name.slice(opening.textContent.length);
    if (own.textContent !== rest) own.textContent = rest;
    for (const place of label.parentElement.querySelectorAll("[data-place-of]"))
      place.classList.toggle("active", place.dataset.placeOf === id);
  }

  for (const event of ["scroll", "focusin"])
    addEventListener(event, mark, { passive: true, signal: listening.signal });
  mark();
}

function mountBackdrop(root) {
  followQuestion(root);
  function show({ html }) {
    for (const slot of root.querySelectorAll("[data-set-html]"))
      showHtml(slot, html[slot.dataset.setHtml]);
  }
  return { show, failed: () => show({ html: {} }), isDragged: () => false };
}

// Returns a function to call with all the entries after each change.
export function mountSetPicture(root, entries) {
  const picture = (root.querySelector("[data-set-rows]") ? mountSetRows : mountBackdrop)(root);
  const verdict = root.querySelector("[data-set-verdict]");
  const first = JSON.parse(root.dataset.set);
  let timer;

  function say({ breach, progress, rows: judged }) {
    const text = breach || progress;
    if (verdict.textContent !== text) verdict.textContent = text;
    verdict.classList.toggle("broken", Boolean(breach));
    for (const part of root.querySelectorAll("[data-row]"))
      part.classList.toggle("off", judged[part.dataset.row].off);
  }

  function show(reply, read, { atOnce = false } = {}) {
    if (reply.rows?.length !== first.rows.length) return;
    picture.show(reply, read);
    clearTimeout(timer);
    const known = verdict.classList.contains("broken");
    if (atOnce || picture.isDragged() || known || !reply.breach) say(reply);
    else timer = setTimeout(() => say(reply), PROBLEM_DELAY);
    for (const row of reply.rows)
      root.querySelector(`[data-prefix="${row.prefix}"]`)?.toggleAttribute("data-empty", row.blank);
    root.dataset.blank = reply.blank.map((name) => _("“%(text)s”", { text: name })).join(", ");
  }

  show(first, entries, { atOnce: true });
  const ask = latestOnly(root, root.dataset.answer, { show, failed: picture.failed });
  return (changed) => {
    root.dataset.blank = "";
    ask(changed);
  };
}
