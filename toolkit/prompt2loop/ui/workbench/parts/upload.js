// A drop zone. Jupyter closes the connection without a word on a message near 10 MB, so files go in pieces.

const PIECE = 2 ** 21;

function render({ model, el }) {
  el.classList.add("p2l-upload");
  el.innerHTML = `<label><input type="file"><span></span></label>`;
  const input = el.querySelector("input");
  const status = el.querySelector("span");
  const view = Math.random(); // the same widget may be on the page twice
  let received, sending;

  const idle = () => (status.textContent = model.get("invitation"));
  const acknowledged = (message) => message.view === view && received();

  async function send(file) {
    const piece = { view, name: file.name, size: file.size };
    if (file.size > model.get("limit")) return model.send({ ...piece, event: "oversized" });
    for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE) {
      status.textContent = `Uploading ${file.name}… ${Math.round((100 * offset) / (file.size || 1))}%`;
      let bytes;
      try {
        bytes = await file.slice(offset, offset + PIECE).arrayBuffer();
      } catch {
        return model.send({ ...piece, event: "unreadable" });
      }
      await new Promise((resolve) => {
        received = resolve;
        model.send({ ...piece, event: "piece", offset }, undefined, [bytes]);
      });
    }
  }

  async function sendAll(files) {
    if (sending || !files.length) return;
    sending = true;
    const chosen = [...files].slice(0, input.multiple ? undefined : 1);
    model.send({ event: "begin" });
    for (const file of chosen) await send(file);
    model.send({ event: "end" });
    input.value = "";
    sending = false;
    idle();
  }

  input.multiple = model.get("multiple");
  input.addEventListener("change", () => sendAll(input.files));
  for (const type of ["dragover", "dragleave", "drop"]) {
    el.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
      el.classList.toggle("p2l-over", type === "dragover");
      if (type === "drop") sendAll(event.dataTransfer.files);
    });
  }
  model.on("msg:custom", acknowledged);
  idle();
  return () => model.off("msg:custom", acknowledged);
}
