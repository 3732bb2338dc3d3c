// A download would leave out text that is typed and not saved.

document.getElementById("notes").addEventListener("input", () => {
  document.getElementById("downloads")?.setAttribute("hidden", "");
  document.getElementById("unsaved")?.removeAttribute("hidden");
});
