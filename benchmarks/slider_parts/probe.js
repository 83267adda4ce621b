// Times a picture from inside the page, in the same way for every library.
(() => {
  const CONTROLS = ".widget-slider, .widget-play";
  let input = 0;
  let paints = []; // The moment after each animation frame that followed a change of the picture.
  let due = false;
  let watchers = [];

  function changed() {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => paints.push(performance.now());
      channel.port2.postMessage(0);
      due = false;
    });
  }

  const drawImage = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    if (this.canvas.isConnected) changed();
    return drawImage.apply(this, args);
  };
  for (const type of ["keydown", "mousedown"]) {
    addEventListener(type, (event) => ((input = event.timeStamp), (paints = [])), true);
  }
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const inPicture = ({ target, addedNodes }) =>
    !(target.closest ? target : target.parentElement)?.closest(CONTROLS) &&
    ((target.closest ? target : target.parentElement)?.closest("svg") ||
      [...addedNodes].some((node) => node.matches?.("img") || node.querySelector?.("img")));

  async function quiet(ms) {
    const patience = performance.now() + 3000;
    while (performance.now() - (paints.at(-1) ?? performance.now()) < ms && performance.now() < patience) {
      await sleep(paints.length ? ms : 20);
    }
  }

  window.probe = {
    watch(output) {
      watchers.forEach((watcher) => watcher.disconnect());
      output.addEventListener("load", changed, true);
      const roots = [output, output.querySelector(".firstfit-picture")?.shadowRoot].filter(Boolean);
      watchers = roots.map((root) => {
        const watcher = new MutationObserver((records) => records.some(inPicture) && changed());
        watcher.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
        return watcher;
      });
    },

    /** From the last key press or click to the last paint that it caused, or null if none came. */
    async latency(quietMs) {
      await quiet(quietMs);
      return paints.length ? paints.at(-1) - input : null;
    },

    /** Drag to and fro, with one mouse move for each animation frame, as a real mouse gives. */
    async drag(handle, ms) {
      const track = handle.closest(".noUi-base").getBoundingClientRect();
      const { x, y, width, height } = handle.getBoundingClientRect();
      const send = (target, type, clientX, buttons = 1) =>
        target.dispatchEvent(
          new MouseEvent(type, { bubbles: true, clientX, clientY: y + height / 2, buttons }),
        );
      const from = (x + width / 2 - track.x) / track.width;
      send(handle, "mousedown", x + width / 2);
      const start = performance.now();
      while (performance.now() - start < ms) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const travelled = (from + (performance.now() - start) / 1000) % 2;
        send(document.documentElement, "mousemove", track.x + track.width * (1 - Math.abs(1 - travelled)));
      }
      const released = performance.now();
      send(document.documentElement, "mouseup", x, 0);
      await quiet(500);
      const shown = paints.filter((moment) => moment <= released).length;
      return { rate: (1000 * shown) / (released - start), lag: Math.max(0, paints.at(-1) - released) };
    },
  };
})();
