// Draws a plotly figure in the notebook's theme. plotly.js comes from the kernel, once for the whole page.

const SHARED = Symbol.for("prompt2loop.plotly");
const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false, // text between two dollar signs is two prices
  modeBarButtons: [["toImage"]],
};

async function evaluate(bytes) {
  const parts = ["const module = { exports: {} };\n", bytes, "\nexport default module.exports;"];
  const url = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
  const theirs = globalThis.Plotly; // the bundle sets this global, which other outputs may be using
  try {
    return (await import(url)).default;
  } finally {
    if (theirs) globalThis.Plotly = theirs;
    URL.revokeObjectURL(url);
  }
}

function loadPlotly(model) {
  const shared = (globalThis[SHARED] ??= { ...Promise.withResolvers(), asked: -Infinity, arrived: false });
  // Asked again after a while, since the kernel that was asked first may have been restarted before it answered.
  if (!shared.arrived && performance.now() - shared.asked > 5000) {
    shared.asked = performance.now();
    model.on("msg:custom", (_message, buffers) => {
      if (shared.arrived) return;
      shared.arrived = true;
      evaluate(buffers[0]).then(shared.resolve, shared.reject);
    });
    model.send({ wants: "plotly.js" });
  }
  return shared.promise;
}

// Plotly needs plain colours, and the theme's are CSS expressions: painting one pixel resolves any of them.
function colour(el, variable) {
  const probe = el.appendChild(document.createElement("span"));
  probe.style.color = `var(${variable})`;
  const pixel = new OffscreenCanvas(1, 1).getContext("2d");
  pixel.fillStyle = getComputedStyle(probe).color;
  probe.remove();
  pixel.fillRect(0, 0, 1, 1);
  return `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
}

function themed(layout, el) {
  const [text, line, edge, page] = ["text", "line", "edge", "page"].map((name) => colour(el, `--p2l-${name}`));
  const { fontFamily, fontSize } = getComputedStyle(el);
  const axis = { gridcolor: line, linecolor: edge, zerolinecolor: edge, automargin: true };
  const given = layout.template?.layout ?? {};
  const theme = {
    font: { color: text, family: fontFamily, size: parseFloat(fontSize) * 0.88 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    xaxis: { ...given.xaxis, ...axis },
    yaxis: { ...given.yaxis, ...axis },
    hoverlabel: { bgcolor: page, bordercolor: edge, font: { color: text, family: fontFamily } },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: edge, activecolor: text },
  };
  return { ...layout, width: el.clientWidth, template: { ...layout.template, layout: { ...given, ...theme } } };
}

function render({ model, el }) {
  const chart = el.appendChild(document.createElement("div"));
  let Plotly, drawn;

  async function draw() {
    const figure = model.get("figure");
    el.classList.toggle("p2l-hidden", !figure);
    if (!figure || !el.clientWidth) return; // in a hidden tab: the observer calls again when it shows
    const state = [figure, el.clientWidth, getComputedStyle(el).color].join();
    if (state === drawn) return;
    el.style.minHeight = `${JSON.parse(figure).layout.height ?? 450}px`;
    Plotly = await loadPlotly(model);
    if (figure !== model.get("figure") || !el.clientWidth) return;
    drawn = state;
    const { data, layout, config } = JSON.parse(figure);
    await Plotly.react(chart, data, themed(layout, el), { ...CONFIG, ...config });
  }

  // Plotly's own click event is lost when the chart redraws under the pointer, as it does after each choice.
  function choose({ button, clientX: x, clientY: y }) {
    const bars = [...chart.querySelectorAll(".barlayer .trace:first-child .point")];
    const boxes = bars.map((bar) => bar.getBoundingClientRect());
    const index = boxes.findIndex((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    if (button === 0 && index >= 0) model.send({ clicked: chart.data[0].customdata?.[index] ?? null });
  }
  chart.addEventListener("pointerdown", choose, true);

  el.classList.add("p2l", "p2l-plot");
  const drawSoon = () => requestAnimationFrame(() => requestAnimationFrame(draw));
  const resized = new ResizeObserver(drawSoon);
  resized.observe(el);
  // A new theme is named on <body>, and JupyterLab then hides the page for a frame as the style sheet loads.
  const restyled = new MutationObserver(drawSoon);
  restyled.observe(document.body, { attributes: true });
  document.addEventListener("load", drawSoon, true);
  model.on("change:figure", draw);
  draw();

  return () => {
    model.off("change:figure", draw);
    resized.disconnect();
    restyled.disconnect();
    document.removeEventListener("load", drawSoon, true);
    Plotly?.purge(chart);
  };
}
