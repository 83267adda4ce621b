// The page's side of running the notebook. The body's data-state goes from "running" through
// "loading" to "ready", and is "stopped" once the kernel or the server has gone.

const WIDGET_PATIENCE_MS = 30000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const progress = document.getElementById("progress");

// Voilà calls this while a slow cell runs.
window.voila_heartbeat = () => {};

function advance(state, text) {
  if (document.body.dataset.state === "stopped") return;
  document.body.dataset.state = state;
  progress.textContent = text;
}

function placeOutputs(cell, cellCount) {
  const outputs = document.currentScript.previousElementSibling.content;
  document.querySelector(`[data-cell="${cell}"]`)?.append(outputs);
  advance("running", `Running the notebook: ${Math.round((100 * (cell + 1)) / cellCount)}%`);
}

/** Voilà gives no signal when it has finished, so we look at what it has rendered. */
async function awaitVoila() {
  advance("loading", "Loading formulas and demos…");
  deck.settle();
  while (!document.getElementById("MJX-CHTML-styles")) await pause(50);
  const isBlank = (output) =>
    output.querySelector(".lm-Panel.jp-OutputArea-output:empty, .firstfit-demo:not(:has(.firstfit-picture))") ||
    output.textContent.startsWith("Loading widget");
  const deadline = Date.now() + WIDGET_PATIENCE_MS;
  while ([...document.querySelectorAll(".rich")].some(isBlank) && Date.now() < deadline) await pause(50);
  // A font loads when it is first shown, and would then move the slide that has just appeared.
  const fonts = [...document.fonts].filter((font) => font.family.includes("MJX"));
  await Promise.allSettled(fonts.map((font) => font.load()));
  deck.refit();
  advance("ready", "");
}

function watchKernel(id) {
  new WebSocket(`ws://${location.host}/lifeline/${id}`).onclose = ({ reason }) => {
    document.getElementById("trouble").textContent =
      reason === "kernel"
        ? "The kernel has stopped. Reload the page to carry on from this slide."
        : "The lecture was stopped in its terminal. The slides still turn, but the demos are frozen.";
    advance("stopped", "");
  };
}
