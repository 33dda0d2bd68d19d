// What the workbench as a whole needs from the page around it.

const CHANGED = "prompt2loop:changed";
const LARGEST_PASTE = 2_000_000; // characters: Jupyter closes the connection on a message near 10 MB

function submit({ key, target, isComposing }) {
  const form = key === "Enter" && !isComposing && target.matches("input") && target.closest(".p2l-form");
  if (!form) return;
  target.blur(); // sends the field's value ahead of the click
  form.querySelector("button").click();
  target.focus();
}

function render({ model, el }) {
  const stop = new AbortController();
  const listen = (target, type, listener, capture = false) =>
    target.addEventListener(type, listener, { signal: stop.signal, capture });
  const look = () => model.send({ event: "looked" });
  const announce = () => window.dispatchEvent(new CustomEvent(CHANGED, { detail: el }));

  function attach(root) {
    // Otherwise JupyterLab takes keys as notebook commands: X would cut the cell instead of marking filler.
    listen(root, "focusin", () => (root.dataset.lmSuppressShortcuts = "true"));

    listen(root, "keydown", submit, true); // captured, since ipywidgets' fields let no key bubble

    listen(root, "paste", (event) => {
      const { length } = event.clipboardData.getData("text");
      if (length <= LARGEST_PASTE) return;
      event.preventDefault();
      model.send({ event: "oversized", length });
    });

    // The audit may have been changed by a cell, or by a step that is shown in another cell.
    listen(root, "pointerenter", look);
    listen(window, CHANGED, ({ detail }) => detail !== el && look());
  }

  // The view is rendered before it is put on the page.
  const placed = new ResizeObserver(() => {
    const root = el.closest(".p2l-workbench");
    if (!root) return;
    placed.disconnect();
    attach(root);
  });
  el.classList.add("p2l-host");
  placed.observe(el);
  model.on("change:revision", announce);

  return () => {
    stop.abort();
    placed.disconnect();
    model.off("change:revision", announce);
  };
}
