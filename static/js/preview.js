import { mountAnswer } from "./answer.js";
import { warmUp } from "./charts.js";

mountAnswer(document.querySelector("[data-answer]"));
warmUp();
