// A set's usual picture: a row for each question on a shared axis, with dots that can be dragged.

import { dragDots } from "./dragging.js";
import { curveShapes, scaleFor, SIDE } from "./plot.js";
import { axisLabels, shape } from "./svg.js";
import { _ } from "./words.js";

const BELOW = 7;

export function mountSetRows(root) {
  const rows = [...root.querySelectorAll(".set-row")];
  const ruler = root.querySelector(".set-axis");
  // Each row as it is drawn: its dots, with the `text` that each was read from, and its curve.
  let shown = [];
  let axis;
  let dragging = false;
  let latest;

  const scale = () => scaleFor(axis.span, axis.log, ruler.clientWidth);
  const fieldOf = (row, name) =>
    root.querySelector(`[data-prefix="${row.prefix}"]`)?.elements[name];

  function drawRow(element, row) {
    const holder = element.querySelector(".plot");
    const [width, height] = [holder.clientWidth, holder.clientHeight];
    const base = height - BELOW;
    element.querySelector("strong").textContent = row.dots.map((dot) => dot.label).join(" · ");
    const drawn = axis && row.dots.length > 0;
    const clip = { x: SIDE, y: 0, width: Math.max(width - 2 * SIDE, 0), height: base + 2 };
    const y = (up) => base - up * (base - 3);
    const curve = drawn ? curveShapes({ ...row, bars: [] }, scale(), y) : [];
    const dots = (drawn ? row.dots : []).map(({ value, field }) =>
      shape("circle", { class: "dot", cx: scale().x(value), cy: base, r: field ? 6.5 : 4.5 }),
    );
    holder.replaceChildren(
      shape(
        "svg",
        { width, height },
        shape("svg", { ...clip, viewBox: Object.values(clip).join(" ") }, ...curve),
        shape("path", { class: "rule", d: `M${SIDE} ${base}H${width - SIDE}` }),
        ...dots,
      ),
    );
  }

  function draw() {
    const width = ruler.clientWidth;
    if (!root.clientWidth) return;
    shown.forEach((row, at) => drawRow(rows[at], row));
    const ticks = axis?.ticks.map(([values, texts]) =>
      values.map((value, at) => ({ x: scale().x(value), text: texts[at] })),
    );
    ruler.replaceChildren(shape("svg", { width }, ...(ticks ? axisLabels(ticks, width, -4) : [])));
  }

  function show(reply, read) {
    latest = [reply, read];
    shown = reply.rows.map((row, at) => {
      // "1" on the way to "15" leaves the row as it was, and a reply must not pull a dragged dot.
      rows[at].classList.toggle("stale", row.mistaken);
      if (row.mistaken && shown[at]) return shown[at];
      const dots = row.dots.map((dot) => ({ ...dot, text: read[row.prefix + dot.field] }));
      return { ...row, span: reply.axis?.span, dots: dragging ? shown[at].dots : dots };
    });
    if (!dragging) axis = reply.axis ?? (reply.rows.some((row) => row.mistaken) ? axis : null);
    const unit = root.querySelector("[data-unit]");
    const inUnit = unit.dataset.unit && _("In %(unit)s", { unit: unit.dataset.unit });
    const scaleWords = [inUnit, axis?.log && _("log scale")];
    unit.textContent = scaleWords.filter(Boolean).join(", ");
    ruler.parentElement.classList.toggle("blank", !axis);
    draw();
  }

  rows.forEach((element, at) =>
    dragDots(element.querySelector(".plot"), {
      view() {
        const row = shown[at];
        const current = (dot) => dot.field && fieldOf(row, dot.field)?.value === dot.text;
        const movable = axis && !root.hasAttribute("data-locked") && row.dots.every(current);
        return movable && row.dots.length > 0 && { dots: row.dots, labels: [], scale: scale() };
      },
      begin: () => (dragging = true),
      move(name, value, text) {
        const [row, field] = [shown[at], fieldOf(shown[at], name)];
        if (field.value === text) return;
        const moved = (dot) => (dot.field === name ? { ...dot, value, text, label: text } : dot);
        row.dots = row.dots.map(moved);
        field.value = text;
        draw();
        field.dispatchEvent(new Event("input", { bubbles: true }));
      },
      end() {
        dragging = false;
        const [{ prefix, dots }, [, read]] = [shown[at], latest];
        if (dots.every((dot) => read[prefix + dot.field] === dot.text)) show(...latest);
      },
    }),
  );
  root.addEventListener("focusin", ({ target }) => {
    const place = target.closest(".set-question")?.dataset.row;
    rows.forEach((row) => row.classList.toggle("active", row.dataset.row === place));
  });
  new ResizeObserver(draw).observe(ruler);
  return {
    show,
    failed: () => rows.forEach((row) => row.classList.add("stale")),
    isDragged: () => dragging,
  };
}
