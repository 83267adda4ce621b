// Handles for the points of a `Points` control. The frame draws the points themselves.

const POINT_STOPS = 1000; // Positions along a side of the axes.
const KEY_STEP = 20;
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function pointsControl(model, { points: { box, scales, most, noun } }, picture) {
  const area = element("div", "area", picture.surface);
  const [left, bottom, width, height] = box.map((part) => `${100 * part}%`);
  Object.assign(area.style, { left, bottom, width, height });
  let chosen = 0;

  const valueAt = (scale, stop) => {
    const place = (Math.max(0, Math.min(stop, POINT_STOPS)) / POINT_STOPS) * (scale.length - 1);
    const index = Math.min(Math.floor(place), scale.length - 2);
    return scale[index] + (place - index) * (scale[index + 1] - scale[index]);
  };
  const stopOf = (scale, value) => {
    const sign = Math.sign(scale[1] - scale[0]);
    const after = scale.findIndex((sample) => sign * sample > sign * value);
    const index = after < 0 ? scale.length - 2 : Math.max(after - 1, 0);
    const place = index + (value - scale[index]) / (scale[index + 1] - scale[index]);
    return Math.max(0, Math.min(Math.round((place / (scale.length - 1)) * POINT_STOPS), POINT_STOPS));
  };
  const pointAt = (stops) => scales.map((scale, side) => valueAt(scale, stops[side]));
  const nudged = (point, way, presses) =>
    point.map((value, side) => {
      const scale = scales[side];
      return way[side] ? valueAt(scale, stopOf(scale, value) + way[side] * KEY_STEP * presses) : value;
    });
  const under = (event) => {
    const { x, bottom, width, height } = area.getBoundingClientRect();
    const parts = [(event.clientX - x) / width, (bottom - event.clientY) / height];
    return pointAt(parts.map((part) => Math.round(part * POINT_STOPS)));
  };

  const now = () => model.get("value");
  function change(points) {
    model.set("value", points);
    model.save_changes();
  }
  function add(point) {
    if (now().length >= most) return;
    change([...now(), point]);
    area.lastChild.focus({ preventScroll: true });
    return area.lastChild;
  }
  function remove(index) {
    if (!most) return;
    change(now().toSpliced(index, 1));
    (area.children[index] ?? area.lastChild ?? adder).focus({ preventScroll: true });
  }

  function addHandle(index) {
    const handle = element("div", "handle", area);
    Object.assign(handle, { tabIndex: 0, role: "application" });
    handle.onfocus = () => (chosen = index);
    handle.ondblclick = () => remove(index);
    handle.onpointermove = (event) => {
      if (handle.hasPointerCapture(event.pointerId)) change(now().with(index, under(event)));
    };
    handle.onkeydown = (event) => {
      if (event.key in ARROWS) change(now().with(index, nudged(now()[index], ARROWS[event.key], 1)));
      else if (event.key === "Delete" || event.key === "Backspace") remove(index);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    return handle;
  }

  function place() {
    while (area.children.length > now().length) area.lastChild.remove();
    now().forEach((point, index) => {
      const handle = area.children[index] ?? addHandle(index);
      const [x, y] = point.map((value, side) => (100 * stopOf(scales[side], value)) / POINT_STOPS);
      Object.assign(handle.style, { left: `${x}%`, bottom: `${y}%` });
      const where = point.map((value) => value.toPrecision(3)).join(", ");
      handle.ariaLabel = `${noun} ${index + 1} at ${where}. Arrow keys move it.`;
    });
  }

  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const handle = event.target === area ? add(under(event)) : event.target;
    event.preventDefault();
    handle?.focus({ preventScroll: true });
    handle?.setPointerCapture(event.pointerId);
  };
  const adder = most && picture.button(`Add a ${noun}`, () => add(pointAt([500, 500])));
  area.classList.toggle("adds", Boolean(most));
  picture.tip(
    most
      ? `Click to add a ${noun}. Drag one, or use Tab and the arrow keys. Double-click or Delete removes it.`
      : `Drag a ringed ${noun}, or use Tab and the arrow keys.`,
  );
  model.on("change:value", place);
  place();

  return {
    element: area,
    settle: (points) => points,
    near(points, count) {
      if (chosen >= points.length) return [];
      const rings = Array.from({ length: Math.min(count, 6) }, (_, index) => index + 1);
      return rings.flatMap((presses) =>
        Object.values(ARROWS).map((way) => points.with(chosen, nudged(points[chosen], way, presses))),
      );
    },
  };
}
