// The keys of a clicker and of a keyboard, and the buttons that stand in for them.

const KEYS = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  " ": "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  Home: "first",
  End: "last",
  Escape: "letGo",
  f: "fullScreen",
  n: "notes",
  l: "list",
  r: "reset",
  b: "blank",
  ".": "blank",
  "?": "help",
};
const TAKES_TEXT = "input:not([type=checkbox], [type=radio], [type=range]), textarea, [contenteditable=true]";
const TAKES_ARROWS = "[role=slider], select, input[type=radio], input[type=range]";
const TAKES_SPACE = "button, summary, select, input";

const closeDialog = () => document.querySelector("dialog[open]")?.close();

function toggleDialog(id) {
  const dialog = document.getElementById(id);
  const wasOpen = dialog.open;
  closeDialog();
  if (!wasOpen) dialog.showModal();
  return dialog;
}

/** After the screen was blanked, the first click only brings the slide back. */
function move(how) {
  closeDialog();
  if (document.body.classList.contains("blank")) document.body.classList.remove("blank");
  else how();
}

const ACTIONS = {
  forward: () => move(deck.forward),
  back: () => move(deck.back),
  first: () => move(() => deck.go(0)),
  last: () => move(() => deck.go(Infinity)),
  fullScreen: () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  notes: () => document.body.classList.toggle("with-notes"),
  list: () => toggleDialog("list").querySelectorAll("button")[deck.position()].focus(),
  help: () => toggleDialog("help"),
  reset: () => deck.current().querySelectorAll(".firstfit-reset").forEach((button) => button.click()),
  blank: () => document.body.classList.toggle("blank"),
  letGo() {
    closeDialog();
    document.body.classList.remove("blank", "with-notes");
    deck.current().querySelector(".view").focus({ preventScroll: true });
  },
};

function belongsToControl(key, target) {
  if (["PageDown", "PageUp", "Escape"].includes(key)) return false;
  if (target.matches(TAKES_TEXT)) return true;
  if (key === " ") return target.matches(TAKES_SPACE);
  const isPoint = target.getRootNode() instanceof ShadowRoot;
  return /^(Arrow|Home|End)/.test(key) && (isPoint || target.matches(TAKES_ARROWS));
}

// While capturing, since a slider would take PageUp and PageDown for itself.
addEventListener(
  "keydown",
  (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const [target] = event.composedPath();
    if (!KEYS[key] || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(key, target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const entry = key.startsWith("Arrow") && target.closest("#list li");
    if (!entry) ACTIONS[KEYS[key]]();
    else (KEYS[key] === "forward" ? entry.nextSibling : entry.previousSibling)?.firstChild.focus();
  },
  { capture: true },
);

addEventListener("click", ({ target }) => {
  if (target.tagName === "DIALOG") closeDialog();
  ACTIONS[target.closest("nav [data-action]")?.dataset.action]?.();
});

addEventListener(
  "mousedown",
  (event) => {
    // A click on these buttons must not leave Space pressing them again.
    if (event.target.closest("#deck > nav")) event.preventDefault();
    // A slider that was moved by mouse takes the arrow keys, wherever on it the click fell.
    const handle = event.target.closest(".noUi-target")?.querySelector(".noUi-handle");
    if (handle) setTimeout(() => handle.focus({ preventScroll: true }));
  },
  { capture: true },
);
