// Draws each explorer, and repeats its readout where screen readers will announce it.
for (const explorer of document.querySelectorAll(".explorer")) {
  const chart = explorer.querySelector(".explorer-chart");
  const status = explorer.querySelector("[role=status]");

  new MutationObserver(() => {
    const lines = chart.querySelectorAll(
      "[class*=readout] :is(tspan, text:not(:has(tspan)))",
    );
    const words = Array.from(lines, (line) => line.textContent).join(" ");
    if (status.textContent !== words) status.textContent = words;
  }).observe(chart, { childList: true, characterData: true, subtree: true });

  vegaEmbed(chart, JSON.parse(explorer.dataset.spec), {
    actions: false,
    bind: explorer.querySelector(".explorer-controls"),
    mode: "vega-lite",
    renderer: "svg",
  }).then(() => {
    // After Back, a browser would restore the controls but not the figure.
    for (const control of explorer.querySelectorAll("input, select")) {
      control.autocomplete = "off";
    }
  });
}
