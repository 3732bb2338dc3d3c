// Forms inside a live region. The region carries each as a template, and the form on show is
// replaced only when the template's version changes, so a refresh never touches what is being typed.

function redraw(slot, template) {
  const content = document.importNode(template.content, true);
  // Handing over a drawn chart lets its curve move without a blink.
  for (const curve of content.querySelectorAll("[data-curve]")) {
    const drawn = slot.querySelector(`[data-curve="${curve.dataset.curve}"]`)?.firstElementChild;
    if (drawn && slot.querySelector("[data-locked]") && content.querySelector("[data-locked]")) curve.append(drawn);
  }
  slot.replaceChildren(content);
  slot.dataset.version = template.dataset.version;
}

// `mount` is given each slot that has new content.
export function keepIslands(region, mount) {
  function update() {
    for (const template of region.querySelectorAll("[data-island]")) {
      const slot = document.getElementById(template.dataset.island);
      if (slot.dataset.version === template.dataset.version) continue;
      redraw(slot, template);
      mount(slot);
    }
  }
  region.addEventListener("live:swapped", update);
  update();
}
