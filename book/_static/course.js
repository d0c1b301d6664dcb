document.addEventListener("DOMContentLoaded", () => {
  // Phones hide scroll bars, so say in words that there is more to the right.
  const cues = new Map();
  const watcher = new ResizeObserver((changes) => {
    requestAnimationFrame(() => {
      for (const { target } of changes) {
        cues.get(target).hidden = target.scrollWidth <= target.clientWidth + 1;
      }
    });
  });
  const boxes = "pre, div.math, .text_html, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`.bd-article :is(${boxes})`)) {
    const cue = document.createElement("div");
    Object.assign(cue, { className: "scroll-cue", hidden: true, ariaHidden: "true" });
    box.before(cue);
    cues.set(box, cue);
    watcher.observe(box);
  }

  // A name such as average_precision may then break, so that its table fits a phone.
  for (const heading of document.querySelectorAll("table.dataframe th")) {
    const parts = heading.textContent.split(/(?<=[_+])/);
    heading.replaceChildren(...parts.flatMap((p) => [p, document.createElement("wbr")]));
  }

  // The theme leaves the Contents drawer over the section that was chosen in it.
  document.addEventListener("click", ({ target }) => {
    target.closest("a[href^='#']")?.closest("dialog")?.close();
  });
});
