// The stack of layers, and the line of words under it.

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function buildPicture(el, { size: [width, height], fixed, style, alt }) {
  const host = element("div", "firstfit-picture", el);
  el.style.setProperty("--aspect", width / height);
  el.style.setProperty("--natural-width", `${(width * 96) / 72}px`);
  // A shadow root keeps the page's styles out, and the ids of the SVG in.
  const root = host.attachShadow({ mode: "open" });
  element("style", "", root).textContent = style;
  const surface = element("div", "surface", root);
  const stack = element("div", "stack", surface);
  stack.role = "img";
  const groups = fixed.map((svg, index) => `<g class="fixed">${svg}</g><g data-slot="${index}"></g>`);
  stack.innerHTML = `<svg viewBox="0 0 ${width} ${height}">${groups.join("")}<g data-slot="whole"></g></svg>`;
  const slots = [...stack.querySelectorAll("[data-slot]")].map((node) => ({ node, svg: "" }));
  const why = element("div", "why", surface);
  const footer = element("div", "firstfit-footer", el);
  const note = element("div", "firstfit-note", footer);
  const tip = element("div", "firstfit-tip", footer);
  why.role = note.role = "status";

  const setText = (node, text) => node.textContent !== text && (node.textContent = text);
  return {
    host,
    surface,
    tip: (text) => setText(tip, text),
    button: (textContent, onclick, className = "") =>
      Object.assign(element("button", `jupyter-button ${className}`, footer), { textContent, onclick }),
    show(frame) {
      for (const slot of slots) {
        const svg = frame.layers[slot.node.dataset.slot] ?? "";
        if (svg !== slot.svg) slot.node.innerHTML = slot.svg = svg;
      }
      stack.classList.toggle("whole", "whole" in frame.layers);
      stack.ariaLabel = `${alt} ${frame.words}`;
      setText(note, frame.note);
      note.classList.toggle("firstfit-failed", frame.failed);
    },
    /** Dim the picture and say why, or with no reason, stop. */
    dim(reason = "") {
      setText(why, reason);
      surface.classList.toggle("dim", Boolean(reason));
    },
  };
}
