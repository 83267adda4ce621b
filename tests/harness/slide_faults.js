// What is wrong with the slide on show, in words.
() => {
  const slide = document.querySelector(".slide:not([hidden])");
  const [view, content] = [".view", ".content"].map((name) => slide.querySelector(name));
  const all = (selector, within = content) => [...within.querySelectorAll(selector)];
  const box = (node) => node.getBoundingClientRect();
  const name = (node) => `"${(node.textContent.trim() || node.alt || node.className).slice(0, 50)}"`;
  const frame = box(slide);
  const faults = [];

  if (frame.left < -1 || frame.top < -1 || frame.right > innerWidth + 1 || frame.bottom > innerHeight + 1) {
    faults.push("cut off: the slide is larger than the screen");
  }
  const answers = all("details");
  const wasOpen = answers.map((answer) => answer.open);
  const heights = answers.map((chosen) => {
    answers.forEach((answer) => (answer.open = answer === chosen));
    return content.offsetHeight;
  });
  answers.forEach((answer, index) => (answer.open = wasOpen[index]));
  const excess = Math.max(content.offsetHeight, ...heights) - view.clientHeight;
  if (excess > 1) faults.push(`needs scrolling: it is ${Math.ceil((100 * excess) / view.clientHeight)}% too tall`);

  const blocks = all(
    `h1, h2, h3, h4, p, li, summary, pre, table, img, mjx-container[display] > mjx-math,
     .firstfit-picture, .firstfit-controls > *, .firstfit-footer > *, .widget-label, .widget-readout`,
  ).filter((node) => node.checkVisibility() && box(node).width && box(node).height);
  for (const node of blocks) {
    const clips = getComputedStyle(node).overflowX !== "visible" && node.scrollWidth > node.clientWidth + 1;
    if (clips || box(node).left < frame.left || box(node).right > frame.right) faults.push(`cut off: ${name(node)}`);
  }
  blocks.forEach((one, index) => {
    for (const other of blocks.slice(index + 1).filter((node) => !one.contains(node))) {
      const [a, b] = [box(one), box(other)];
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 2 && down > 2) faults.push(`overlapping: ${name(one)} and ${name(other)}`);
    }
  });

  for (const prose of all(".prose", slide)) {
    const copy = prose.cloneNode(true);
    all("mjx-container, code, pre", copy).forEach((node) => node.remove());
    const raw = copy.textContent.match(/\$\$.*|\$[^\s\d$][^$]*\$|\\[a-zA-Z]{2,}.*|\*\*\w.*|`\w.*/);
    if (raw) faults.push(`untypeset: "${raw[0].slice(0, 50)}"`);
  }
  for (const node of all("mjx-merror, mjx-assistive-mml [mathcolor=red]", slide)) {
    faults.push(`untypeset: MathJax cannot read "${node.dataset.mjxError ?? node.textContent}"`);
  }
  for (const node of all(".error, .firstfit-failed, .jupyter-widgets-error-widget, [data-mime-type$=stderr]")) {
    faults.push(`an error shows: ${node.textContent.slice(0, 200)}`);
  }
  for (const output of all(".rich")) if (box(output).height < 10) faults.push("an output is blank");
  for (const image of all("img")) if (!image.naturalWidth) faults.push(`a picture is missing: ${name(image)}`);
  for (const picture of all(".firstfit-picture")) {
    if (picture.offsetWidth < 0.6 * content.offsetWidth && picture.offsetHeight < 0.55 * view.clientHeight) {
      faults.push("too small for the back row: text crowds the demo");
    }
  }
  if (document.body.dataset.state !== "ready") faults.push("the kernel has stopped");
  return faults;
}
