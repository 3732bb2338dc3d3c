import { mountAnswer } from "./answer.js";
import { loadPlotly } from "./charts.js";

mountAnswer(document.querySelector("[data-answer]"));
loadPlotly();
