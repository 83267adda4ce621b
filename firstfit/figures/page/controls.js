// A control as the view sees it: its state now, and the states that it is likely to take next.

const tidy = (number) => Number(number.toPrecision(12));

/** The stops of a control that has a row of them: their number, and the state at each. */
function stopsOf(model, field) {
  const now = model.get(field);
  if (typeof now === "boolean") return { count: 2, at: Boolean, place: Number };
  if (typeof now !== "number") return null;
  if (field === "index") {
    return { count: model.get("_options_labels").length, at: Number, place: Number };
  }
  const [min, max, step, base] = ["min", "max", "step", "base"].map((name) => model.get(name));
  if (!step || min === undefined) return null;
  const position = (index) => {
    const exact = Math.min(min + index * step, max);
    return Math.abs(exact) < step * 1e-9 ? 0 : tidy(exact);
  };
  return {
    count: Math.ceil((max - min) / step - 1e-9) + 1,
    at: (index) => (base ? tidy(base ** position(index)) : position(index)),
    place: (state) => ((base ? Math.log(state) / Math.log(base) : state) - min) / step,
  };
}

function plainControl(model, { field }) {
  return {
    /** A slider's arithmetic leaves rounding errors, which must not make a new frame. */
    settle(state) {
      const stops = stopsOf(model, field);
      const place = stops?.place(state);
      return Math.abs(place - Math.round(place)) < 1e-4 ? stops.at(Math.round(place)) : state;
    },
    /** Nearest first, on both sides. */
    near(state, most) {
      const stops = stopsOf(model, field);
      if (!stops) return [];
      const here = Math.round(stops.place(state));
      const indices = [here];
      for (let far = 1; far < stops.count && indices.length <= most; far++) {
        indices.push(...[here + far, here - far].filter((i) => i >= 0 && i < stops.count));
      }
      return indices.map(stops.at).filter((other) => other !== state);
    },
  };
}

const SYNC_MS = 100;

/**
 * Tell the kernel a control's value a moment after it moves, and not at once. A frame does not need
 * it, and each message makes JupyterLab redraw its busy signs, which costs more than the picture.
 */
async function syncGently(manager, reference) {
  const model = await manager.get_model(reference.replace("anywidget:", ""));
  if (Object.hasOwn(model, "save_changes") || model._pending_msgs === undefined) return;
  const save = model.save_changes.bind(model);
  let timer;
  model.save_changes = (...args) => {
    if (timer === undefined) {
      // While it thinks that a message is on its way, the model holds changes back by itself, and
      // does not let the echo of an older value undo them.
      model._pending_msgs++;
      timer = setTimeout(() => {
        timer = undefined;
        model._handle_status({ content: { execution_state: "idle" } });
      }, SYNC_MS);
    }
    save(...args);
  };
}

/** ipywidgets leaves a slider's handle and the play buttons without a name for screen readers. */
function nameControls(panel) {
  for (const slider of panel.querySelectorAll(".widget-slider")) {
    const handle = slider.querySelector(".noUi-handle");
    const name = slider.querySelector(".widget-label").textContent;
    if (handle && handle.ariaLabel !== name) handle.ariaLabel = name;
  }
  for (const play of panel.querySelectorAll(".widget-play")) {
    ["Play or pause", "Back to the start", "Repeat"].forEach((name, index) => {
      play.children[index].ariaLabel = play.children[index].title = name;
    });
  }
}
