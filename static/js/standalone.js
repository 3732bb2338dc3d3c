// An answer form on a page of its own, outside any session.

import { mountAnswer } from "./answer.js";
import { warmUp } from "./charts.js";
import "./verdict.js";

document.addEventListener("answer:settled", ({ detail: reply }) => reply.next && location.assign(reply.next));
mountAnswer(document.querySelector("[data-answer]"));
if (document.querySelector("[data-curve]")) warmUp();
