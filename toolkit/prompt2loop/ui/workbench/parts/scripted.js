// Appended to each widget's script, which defines `render`.

// anywidget gives a script two seconds to load. On a busy machine it can take longer, and anywidget 0.11 then rejects
// every later message from the kernel. If that has happened, hand the messages straight to ipywidgets' own handler.
async function keepListening(model) {
  const widget = await model.widget_manager?.get_model?.(model.get("_comm_id"));
  if (!widget?.comm || !widget._handle_comm_msg) return;
  try {
    await widget._handle_comm_msg({ content: { data: { method: "none" } } });
  } catch {
    const stock = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm.on_msg(stock._handle_comm_msg.bind(widget));
    widget.comm.send({ method: "request_state" }, {});
  }
}

export default {
  initialize({ model }) {
    keepListening(model); // not awaited, since anywidget is waiting for this function
  },
  render,
};
