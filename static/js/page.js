// What every page does: charts, live regions, copying, confirming, and fields that depend on others.

import { drawChanged } from "./charts.js";
import { follow, restAfter } from "./live.js";

async function copy(button) {
  const text = button.dataset.copy;
  // Browsers give the clipboard only to HTTPS pages and to this machine's own.
  if (!navigator.clipboard) return prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  const label = (button.dataset.words ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

// data-when="name=value|other" shows an element only then; data-unless hides it then.
function showDependentFields() {
  for (const element of document.querySelectorAll("[data-when], [data-unless]")) {
    const [name, values] = (element.dataset.when ?? element.dataset.unless).split("=");
    const matches = values.split("|").includes(new FormData(element.closest("form")).get(name));
    element.hidden = matches === "unless" in element.dataset;
  }
}

// Too large an upload is refused here, before it is sent or a proxy answers in its own words.
function checkFileSizes({ target }) {
  if (target.type !== "file") return;
  const inputs = [...target.form.querySelectorAll('[type="file"]')];
  const files = inputs.flatMap((input) => [...input.files]);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const most = target.closest("[data-most-bytes]").dataset.mostBytes;
  for (const input of inputs) input.setCustomValidity("");
  target.form.querySelector("[data-too-large]")?.remove();
  if (size <= most) return;
  const subject = files.length > 1 ? "Together, these files are" : `${files[0].name} is`;
  const message = `${subject} too large: ${Math.ceil(size / 1e5) / 10}\u00a0MB. The limit is ${most / 1e6}\u00a0MB.`;
  target.setCustomValidity(message);
  const shown = Object.assign(document.createElement("p"), { className: "field-problem", role: "alert" });
  shown.toggleAttribute("data-too-large");
  shown.textContent = message;
  target.after(shown);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (button?.hasAttribute("data-back")) history.back();
  // The second half of a double click could land on the next page's button: Close, then Reveal.
  if (button?.type === "submit" && button.closest(".current") && event.detail > 1) event.preventDefault();
});

let sentAt = 0;
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const repeated = Date.now() - sentAt < 3000;
  if (repeated || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else sentAt = Date.now();
});
addEventListener("pageshow", () => {
  sentAt = 0;
  showDependentFields();
});

document.addEventListener("change", showDependentFields);
document.addEventListener("change", checkFileSizes, true);
document.addEventListener("toggle", drawChanged, true);
document.addEventListener("htmx:after:swap", () => {
  showDependentFields();
  drawChanged();
});

showDependentFields();
drawChanged();
document.querySelector('[aria-invalid="true"]')?.focus();
const stream = document.querySelector("[data-live]");
if (stream && !document.querySelector("[data-seat]")) follow(stream, { rest: restAfter });
