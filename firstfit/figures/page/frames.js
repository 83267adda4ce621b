// The frames that the page holds, and its requests to the kernel for more.

const MOST_CHARACTERS = 12e6;
const MOST_FRAMES = 600;
// Enough to keep a distant kernel busy, and few enough that no backlog delays an urgent frame.
const BATCH = 12;
const ASK_AGAIN_MS = 3000;
const NUDGES = 3;
const NUDGE_MS = 10;

const weigh = (frame) => Object.values(frame.layers).reduce((sum, svg) => sum + svg.length, 500);

function frameStore(channel, onArrival) {
  const kept = new Map(); // The least recently used comes first.
  const asker = Math.random().toString(36);
  let characters = 0;
  let seen = null;
  let asked = [];
  let unanswered = null;
  let nudgeTimer;

  function put(key, frame) {
    drop(key);
    kept.set(key, frame);
    characters += weigh(frame);
    while (kept.size > 1 && (characters > MOST_CHARACTERS || kept.size > MOST_FRAMES)) {
      drop(kept.keys().next().value);
    }
  }

  function drop(key) {
    if (kept.has(key)) characters -= weigh(kept.get(key));
    kept.delete(key);
  }

  function send(request) {
    try {
      channel.send(request);
    } catch {
      // The kernel is gone, and the picture says so.
    }
  }

  // The server's socket holds a small message until the one before is acknowledged (Nagle's
  // algorithm), and the page's socket waits 40 ms to acknowledge unless it has something to send.
  function nudge(key, times) {
    clearTimeout(nudgeTimer);
    nudgeTimer = setTimeout(() => {
      if (kept.has(key)) return;
      send({});
      if (times > 1) nudge(key, times - 1);
    }, NUDGE_MS);
  }

  channel.on("msg:custom", (frame) => {
    seen = frame.serial;
    unanswered = null;
    asked = asked.filter((key) => key !== frame.key);
    put(frame.key, frame);
    onArrival(frame.key);
  });

  return {
    put,
    clear: () => [...kept.keys()].forEach(drop),
    get: (key) => kept.get(key),
    /** Half of what fits, so that looking ahead never evicts what it has just fetched. */
    room: () => Math.min(MOST_FRAMES, (MOST_CHARACTERS * kept.size) / characters) / 2,
    /** Ask for those of `keys` that are missing, in place of whatever was asked for before. */
    want(keys, urgent) {
      for (const key of keys.toReversed()) if (kept.has(key)) put(key, kept.get(key));
      const missing = keys.filter((key) => !kept.has(key)).slice(0, BATCH);
      const overdue = unanswered && Date.now() - unanswered.since > ASK_AGAIN_MS;
      if (!overdue) {
        // Requests must not pile up behind a busy kernel.
        if (unanswered && missing.length && (unanswered.urgent || !urgent)) return;
        const soon = urgent ? asked.slice(0, 1) : asked;
        const coming = missing.slice(0, urgent ? 1 : BATCH / 2).every((key) => soon.includes(key));
        if (missing.length ? coming : !asked.length) return;
      }
      asked = missing;
      unanswered = missing.length ? { since: Date.now(), urgent } : null;
      send({ asker, keys: missing, urgent, seen: overdue ? null : seen });
      if (urgent) nudge(missing[0], NUDGES);
    },
  };
}
