// Makes a slide's content fit. Slides are laid out at 1280 × 720, and scaled as a whole.

const TYPE_SIZES = [34, 32, 30, 28, 26, 24, 22];
const TYPE_SIZES_BY_A_PICTURE = [28, 26, 24, 22];
const GOOD_PICTURE_HEIGHT = 440;
const LEAST_PICTURE_HEIGHT = 280;
const LEAST_ZOOM = 0.6;

const overflowOf = (slide) =>
  slide.querySelector(".content").offsetHeight - slide.querySelector(".view").clientHeight;

function aspectOf(picture) {
  if (picture.tagName === "IMG") return picture.naturalWidth / picture.naturalHeight;
  return Number(getComputedStyle(picture).getPropertyValue("--aspect"));
}

/** Formulas, tables and printed text read badly when wrapped, so one that is too wide shrinks. */
function narrow(content, leastZoom) {
  for (const block of content.querySelectorAll("mjx-container[display] > mjx-math, table, pre")) {
    block.style.zoom = block.style.whiteSpace = "";
    const room = block.parentElement.clientWidth / Math.max(block.offsetWidth, block.scrollWidth);
    if (room < 1) block.style.zoom = Math.max(room * 0.99, leastZoom);
    if (room < LEAST_ZOOM && block.tagName === "PRE") {
      Object.assign(block.style, { zoom: LEAST_ZOOM, whiteSpace: "pre-wrap" });
    }
  }
}

/** The pictures take the room that the rest leaves. Returns whether that is enough. */
function sizePictures(slide, pictures) {
  const width = slide.querySelector(".content").clientWidth;
  const heights = pictures.map((picture) => {
    const most = picture.matches(".prose img") ? Math.min(1.5 * picture.naturalWidth, width) : width;
    return Math.min(most / aspectOf(picture), slide.querySelector(".view").clientHeight);
  });
  const resize = (share) =>
    pictures.forEach((picture, index) => {
      const height = Math.max(heights[index] * share, Math.min(heights[index], LEAST_PICTURE_HEIGHT));
      picture.style.width = `${Math.floor(height * aspectOf(picture))}px`;
    });
  resize(1);
  const total = heights.reduce((sum, height) => sum + height, 0);
  const share = total && overflowOf(slide) > 0 ? 1 - (overflowOf(slide) + 1) / total : 1;
  resize(share);
  return share > 0.95 || total * share >= GOOD_PICTURE_HEIGHT;
}

/** Pictures give way first, then type. What is still too tall scrolls, or on paper, shrinks. */
function fitSlide(slide, { onPaper = false } = {}) {
  const content = slide.querySelector(".content");
  const pictures = [...content.querySelectorAll(".firstfit-picture, img.figure, .prose img:not([width], [height])")].filter(aspectOf);
  // One answer is open at a time, so leave room for the longest.
  const answers = onPaper ? [] : [...content.querySelectorAll(".prose details")];
  const wasOpen = answers.map((answer) => answer.open);
  const heightOpen = (chosen) => {
    answers.forEach((answer) => (answer.open = answer === chosen));
    return content.offsetHeight;
  };
  const sizes = pictures.length ? TYPE_SIZES_BY_A_PICTURE : TYPE_SIZES;
  for (const [attempt, size] of [sizes[0], ...sizes].entries()) {
    content.style.setProperty("--type", `${size}px`);
    content.classList.toggle("tight", attempt > 0); // a repeated heading is the first to go
    const heights = answers.map(heightOpen);
    heightOpen(answers[heights.indexOf(Math.max(...heights))]);
    narrow(content, onPaper ? 0 : LEAST_ZOOM);
    if (sizePictures(slide, pictures) && overflowOf(slide) <= 0) break;
  }
  answers.forEach((answer, index) => (answer.open = wasOpen[index]));
  if (onPaper) shrinkToPage(slide, content);
}

function shrinkToPage(slide, content) {
  for (let scale = 1; overflowOf(slide) > 0; scale *= 0.95) {
    Object.assign(content.style, { width: `${100 / scale}%`, scale, transformOrigin: "0 0" });
    const spare = content.offsetHeight * (1 - scale);
    if (overflowOf(slide) <= spare) return;
  }
}
