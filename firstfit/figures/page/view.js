// Keeps the picture in step with the controls, and fetches the frames that may be wanted next.

const DIM_AFTER_MS = 250;
const REST_MS = 500;

async function render({ model, el, host, signal }) {
  const setup = model.get("setup");
  const channel = await host.getModel(setup.panel);
  await Promise.all(setup.controls.map((about) => syncGently(model.widget_manager, about.model)));
  const models = await Promise.all(setup.controls.map((about) => host.getModel(about.model)));
  const picture = buildPicture(el, setup);
  const controls = setup.controls.map((about, index) =>
    (about.points ? pointsControl : plainControl)(models[index], about, picture),
  );
  const settled = (states) => states.map((state, index) => controls[index].settle(state));
  const statesNow = () => settled(models.map((one, index) => one.get(setup.controls[index].field)));

  const frames = frameStore(channel, arrived);
  let passed = []; // The keys wanted since the frame on show, oldest first.
  let inUse = null;
  let inView = false;
  let resting = true;
  let kernelGone = false;
  let dimTimer, restTimer, planTimer;

  function show(key) {
    const frame = frames.get(key);
    passed = passed.slice(passed.lastIndexOf(key) + 1);
    picture.show(frame);
    const named = JSON.parse(key).map((state, index) => [setup.controls[index].name, state]);
    picture.host.dataset.values = JSON.stringify(Object.fromEntries(named));
    picture.host.dataset.state = passed.length ? "waiting" : frame.failed ? "error" : "ready";
    picture.dim();
    clearTimeout(dimTimer);
    dimTimer = passed.length ? setTimeout(complain, DIM_AFTER_MS) : undefined;
  }

  function complain() {
    const kernel = model.widget_manager.kernel;
    const gone = kernelGone || kernel === null || kernel?.status === "dead";
    picture.dim(
      gone
        ? "This picture is out of date: the kernel was restarted or stopped. Run the cells again."
        : kernel?.connectionStatus && kernel.connectionStatus !== "connected"
          ? "This picture is out of date: the connection to Jupyter is lost."
          : "This picture is out of date: the kernel is busy. It will catch up when it is free.",
    );
    dimTimer = setTimeout(complain, 1000);
    plan();
  }

  function follow() {
    const key = JSON.stringify(statesNow());
    passed = [...passed.slice(-100), key];
    if (frames.get(key)) {
      show(key);
      planSoon();
    } else {
      picture.host.dataset.state = "waiting";
      dimTimer ??= setTimeout(complain, DIM_AFTER_MS);
      plan();
    }
  }

  function arrived(key) {
    if (passed.includes(key)) show(key);
    if (passed.length) plan();
    else planSoon();
  }

  function planSoon() {
    planTimer ??= setTimeout(() => ((planTimer = undefined), plan()), 30);
  }

  /** The frame wanted now, then along the control in use, with the others' nearest in between. */
  function plan() {
    if (kernelGone || signal.aborted) return;
    const states = statesNow();
    const room = inView && !document.hidden ? Math.floor(frames.room()) : 0;
    const ranked = controls.flatMap((control, index) => {
      const chief = index === inUse || controls.length === 1;
      const most = chief ? room : !resting ? 0 : inUse === null ? 12 : 4;
      return (most ? control.near(states[index], most) : []).map((state, rank) => ({
        key: JSON.stringify(states.with(index, state)),
        rank: chief ? rank : 6 + 2 * rank,
      }));
    });
    const ahead = ranked.sort((a, b) => a.rank - b.rank).slice(0, room);
    const keys = [JSON.stringify(states), ...ahead.map(({ key }) => key)];
    frames.want([...new Set(keys)], passed.length > 0);
  }

  function use(index) {
    if (index < 0) return;
    inUse = index;
    planSoon();
  }

  models.forEach((one, index) =>
    one.on(`change:${setup.controls[index].field}`, () => {
      inUse = index;
      resting = false;
      clearTimeout(restTimer);
      restTimer = setTimeout(() => ((resting = true), plan()), REST_MS);
      follow();
    }),
  );
  // The widget manager says this when the kernel restarts.
  channel.on("comm_live_update", () => (kernelGone = true));

  function reset() {
    models.forEach((one, index) => {
      if (one.get("playing")) one.set("playing", false);
      one.set(setup.controls[index].field, setup.start[index]);
      one.save_changes();
    });
  }
  picture.button("Reset", reset, "firstfit-reset");

  function adopt(demo) {
    const panel = demo.querySelector(".firstfit-controls");
    nameControls(panel);
    const rows = [...panel.children];
    const nodes = controls.map((control) => control.element ?? rows.shift());
    nodes.forEach((node, index) => {
      for (const type of ["focusin", "pointerenter"]) {
        node?.addEventListener(type, () => use(index), { signal });
      }
    });
    // From a list or a radio button, JupyterLab would take the arrow keys to move between cells.
    const keep = (event) =>
      event.key in ARROWS && event.target.matches("select, input") && event.stopPropagation();
    panel.addEventListener("keydown", keep, { signal });
  }

  const watcher = new IntersectionObserver((entries) => {
    inView = entries.at(-1).isIntersecting;
    if (inView && !el.dataset.adopted) adopt(el.closest(".firstfit-demo"));
    if (inView) el.dataset.adopted = "true";
    plan();
  });
  watcher.observe(el);
  document.addEventListener("visibilitychange", plan, { signal });

  const first = JSON.stringify(settled(setup.start));
  frames.put(first, setup.first);
  show(first);
  follow();
  return () => {
    // The page keeps hold of a closed widget for a long time, so leave it nothing heavy.
    frames.clear();
    el.replaceChildren();
    picture.host.shadowRoot.replaceChildren();
    watcher.disconnect();
    [dimTimer, restTimer, planTimer].forEach(clearTimeout);
  };
}

function initialize({ model }) {
  return () => Object.assign(model.get("setup"), { fixed: [], first: null });
}

export default { initialize, render };
