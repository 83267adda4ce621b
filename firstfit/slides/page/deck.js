// The slides, and the lecturer's place in them, which the address keeps as #slide.clicks.

const deck = (() => {
  const stage = document.getElementById("deck");
  let slides = [...stage.querySelectorAll(".slide")];
  let [at, clicks] = [0, 0];
  let onPaper = false;

  const viewOf = (slide) => slide.querySelector(".view");
  const hasContent = (node) => node.querySelector(".prose, .code, .outputs > *");

  /** What each click on a slide brings in turn: a further step, or the answer to a question. */
  function reveals(slide) {
    const steps = [...slide.querySelectorAll(".step")];
    return steps.flatMap((step) => [step, ...step.querySelectorAll(".prose details")]).slice(1);
  }

  function wordsOf(heading) {
    const copy = heading.cloneNode(true);
    copy.querySelectorAll("mjx-math").forEach((drawn) => drawn.remove());
    return copy.textContent.replaceAll("$", "").trim();
  }

  /** Numbers the slides. One with no heading goes by the heading before it. */
  function label() {
    let title = document.title;
    const lecture = stage.querySelector(".content h1");
    if (lecture) document.title = wordsOf(lecture);
    const entries = slides.map((slide, index) => {
      const heading = slide.querySelector(".content :is(h1, h2, h3, h4, h5, h6)");
      title = heading ? wordsOf(heading) : title;
      slide.classList.toggle("title", index === 0 && heading === lecture && Boolean(lecture));
      slide.dataset.title = title;
      slide.querySelector(".content").dataset.carried = heading ? "" : title;
      slide.ariaLabel = `Slide ${index + 1}: ${title}`;
      slide.style.setProperty("--done", (index + 1) / slides.length);
      slide.querySelector(".topic").textContent = document.title;
      slide.querySelector(".number").textContent = `${index + 1} / ${slides.length}`;
      const entry = document.createElement("li");
      const button = entry.appendChild(document.createElement("button"));
      button.textContent = heading ? title : `${title} (${slide.querySelector(".view .rich") ? "demo" : "continued"})`;
      button.onclick = () => (entry.closest("dialog").close(), go(index));
      return entry;
    });
    document.querySelector("#list ol").replaceChildren(...entries);
  }

  function go(index, count = 0) {
    const slide = slides[Math.max(0, Math.min(index, slides.length - 1))];
    if (!slide) return;
    const all = reveals(slide);
    [at, clicks] = [slides.indexOf(slide), Math.min(count, all.length)];
    all.forEach((node, position) => {
      if (node.tagName === "DETAILS") node.open = position === clicks - 1;
      else node.classList.toggle("coming", position >= clicks);
    });
    if (slide.hidden) {
      for (const other of slides) other.hidden = other !== slide;
      refit();
      viewOf(slide).focus({ preventScroll: true });
      viewOf(slide).scrollTop = 0;
    }
    // This also takes the token out of the address, which the whole hall can see.
    history.replaceState(null, "", `/#${at + 1}${clicks ? `.${clicks}` : ""}`);
  }

  /** How far the view must scroll for the end of what has been revealed to show. */
  function unseen(slide) {
    const view = viewOf(slide);
    const last = [...slide.querySelectorAll(".step:not(.coming)")].at(-1);
    const end = Math.min(last.offsetTop + last.offsetHeight, view.scrollHeight);
    return end - view.scrollTop - view.clientHeight;
  }

  function scroll(slide, wanted) {
    const view = viewOf(slide);
    const before = view.scrollTop;
    view.scrollTop += Math.sign(wanted) * Math.min(Math.abs(wanted), 0.8 * view.clientHeight);
    return Math.abs(view.scrollTop - before) > 1;
  }

  function forward() {
    const slide = slides[at];
    const next = reveals(slide)[clicks];
    const view = viewOf(slide);
    const below = (node) => node.offsetTop + node.offsetHeight - view.scrollTop - view.clientHeight;
    // The next question is to be read before its answer opens.
    const hiddenPart = next?.tagName === "DETAILS" ? below(next) : unseen(slide);
    if (hiddenPart > 2 && scroll(slide, hiddenPart)) return;
    if (next) {
      go(at, clicks + 1);
      scroll(slide, Math.max(0, below(next)));
    } else if (at < slides.length - 1) go(at + 1);
  }

  function back() {
    if (scroll(slides[at], -Infinity)) return;
    if (clicks) go(at, clicks - 1);
    else if (at) {
      go(at - 1, Infinity);
      viewOf(slides[at]).scrollTop = unseen(slides[at]);
    }
  }

  function followAddress(hash = location.hash) {
    const [slide, count] = hash.slice(1).split(".").map((part) => parseInt(part) || 0);
    go(slide - 1, count);
  }

  // Fitting measures the page, so it is done when a slide appears or changes height, and never
  // for a frame of a demo.
  let fittedHeight = null;
  const watcher = new ResizeObserver(() => {
    const slide = slides[at];
    const changed = slide.querySelector(".content").offsetHeight !== fittedHeight;
    if (changed && (overflowOf(slide) > 0 || document.body.dataset.state !== "ready")) requestAnimationFrame(refit);
  });

  function refit() {
    if (onPaper || !slides[at]) return;
    const content = slides[at].querySelector(".content");
    const { scrollTop } = viewOf(slides[at]);
    fitSlide(slides[at]);
    viewOf(slides[at]).scrollTop = scrollTop;
    fittedHeight = content.offsetHeight;
    watcher.disconnect();
    watcher.observe(content);
  }

  function scaleStage() {
    stage.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
  }

  /** Once every cell has run, drop the steps and slides whose cells showed nothing. */
  function settle() {
    const [wanted, here] = [location.hash, slides[at]];
    for (const step of stage.querySelectorAll(".step")) if (!hasContent(step)) step.remove();
    for (const slide of slides) if (!slide.querySelector(".step")) slide.remove();
    slides = slides.filter((slide) => slide.isConnected);
    label();
    // An address counts the slides that are left, unless the lecturer has moved on since.
    if (wanted !== opening && here.isConnected) go(slides.indexOf(here), clicks);
    else followAddress(asked);
  }

  async function layOutHandout() {
    onPaper = true;
    document.documentElement.classList.add("handout");
    for (const slide of slides) {
      slide.hidden = false;
      reveals(slide).forEach((node) => (node.classList.remove("coming"), (node.open = true)));
    }
    await document.fonts.ready;
    for (const slide of slides) fitSlide(slide, { onPaper });
  }

  stage.querySelectorAll(".anchor-link").forEach((link) => link.remove());
  for (const link of stage.querySelectorAll(".prose a[href]")) {
    // Other notebooks are not served, and no link may take the lecture's own tab.
    if (link.origin === location.origin) link.replaceWith(...link.childNodes);
    else link.target = "_blank";
  }
  for (const paragraph of stage.querySelectorAll(".view .prose > p:has(> strong:first-child)")) {
    paragraph.classList.toggle("ask", /^(Predict|Try)\b/.test(paragraph.textContent));
  }
  addEventListener("resize", scaleStage);
  addEventListener("hashchange", () => followAddress());
  const asked = location.hash;
  scaleStage();
  label();
  followAddress();
  const opening = location.hash;

  return {
    go,
    forward,
    back,
    refit,
    settle,
    layOutHandout,
    current: () => slides[at],
    position: () => at,
  };
})();
