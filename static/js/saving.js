// Sends a form's drafts and answers one at a time, in order, until the server has them.

import { sleep } from "./live.js";
import { hold, post, release } from "./outbox.js";

const DRAFT_DELAY = 400;
const RETRY_DELAY = 2000;

// `report` hears "saving", then "failed" or "settled" with the server's reply. A reply is reported
// only if nothing was entered since, so "saved" always describes what is on the screen.
export function saver(url, report) {
  let pending;
  let running;
  let timer;

  async function deliver({ entries, intent }) {
    const path = intent === "draft" ? "draft" : "answer";
    return post(`${url}/${path}`, { ...entries, intent }).catch(() => ({ status: 0 }));
  }

  async function drain() {
    while (pending) {
      const attempt = pending;
      const reply = await deliver(attempt);
      // The server keeps a refused answer as a draft: 409 and 422 mean that it is safe too.
      if (![200, 409, 422].includes(reply.status)) {
        report("failed", reply);
        await sleep(RETRY_DELAY);
      } else if (pending === attempt) {
        pending = undefined;
        release(url);
        report("settled", reply);
      } else if (reply.sent) {
        report("saving", reply);
      }
    }
    running = undefined;
  }

  function flush() {
    clearTimeout(timer);
    timer = undefined;
    if (pending) running ??= drain();
    return running;
  }

  function save(entries, intent = "draft") {
    pending = { entries, intent };
    hold(url, entries);
    report("saving", {});
    if (intent !== "draft") flush();
    else timer ??= setTimeout(flush, DRAFT_DELAY);
  }

  return { save, flush, isBehind: () => Boolean(pending) };
}
