"use strict";
const slides = [...document.querySelectorAll(".slide")];
const stage = document.querySelector("main");
const page = document.body.classList;
let current = 0, typed = "", speaker = null, started = 0;

// Fonts differ between computers, so a full slide is fitted where it is shown.
function fit(slide) {
  const body = slide.querySelector(".body");
  const shrink = (part, overflows) => {
    let size = parseFloat(getComputedStyle(part).fontSize);
    while (overflows() && size > 6) part.style.fontSize = `${--size}px`;
  };
  shrink(body, () => body.scrollHeight > body.clientHeight + 1);
  for (const part of body.children) shrink(part, () => part.scrollWidth > part.clientWidth + 1);
}

function scale() {
  stage.style.setProperty("--scale", Math.min(stage.clientWidth / 1280, stage.clientHeight / 720));
}

function nudge(steps) {
  const inputs = [...slides[current].querySelectorAll(".controls input")];
  const input = inputs.find(one => one === document.activeElement) ?? inputs[0];
  input?.stepUp(steps);
  input?.dispatchEvent(new Event("input", { bubbles: true }));
}

// The speaker's window has no sliders of its own, so Tab is passed on from there too.
function nextControl() {
  const inputs = [...slides[current].querySelectorAll(".controls input")];
  inputs[(Math.max(inputs.indexOf(document.activeElement), 0) + 1) % inputs.length]?.focus();
}

const hasHiddenAnswer = () => slides[current].matches(":not(.answered):has(.answer)");

function show(index, answered = false) {
  slides[current].classList.remove("current");
  current = Math.max(0, Math.min(index, slides.length - 1));
  slides[current].classList.add("current");
  slides[current].classList.toggle("answered", answered);
  page.remove("black");
  history.replaceState(null, "", `#${current + 1}`);
  writeNotes();
}

function forward() {
  if (hasHiddenAnswer()) show(current, true);
  else if (current < slides.length - 1) show(current + 1);
}

function back() {
  if (slides[current].matches(".answered:has(.answer)")) show(current);
  else show(current - 1, true);
}

function writeNotes() {
  const title = slide => slide?.querySelector("h1, h2").innerHTML ?? "the end";
  const next = hasHiddenAnswer() ? "the answer" : title(slides[current + 1]);
  for (const view of [document, speaker?.closed === false && speaker.document]) {
    const notes = view && view.getElementById("notes");
    if (!notes) continue;
    notes.innerHTML = `<p class="status">${current + 1} / ${slides.length} <time></time><br>
      Next: ${next}</p><h2>${title(slides[current])}</h2>
      ${slides[current].querySelector(".notes").innerHTML}`;
    notes.scrollTop = view.documentElement.scrollTop = 0;
  }
  tick();
}

function tick() {
  const clock = speaker?.closed === false && speaker.document.querySelector("time");
  if (clock) clock.textContent = `· ${Math.floor((Date.now() - started) / 60000)} min`;
}

function openSpeaker() {
  speaker = window.open("", "speaker", "width=760,height=800");
  if (!speaker) return toggleNotes();  // the browser allows no pop-ups
  started ||= Date.now();
  const copy = selector => [...document.querySelectorAll(selector)].map(e => e.outerHTML).join("");
  speaker.document.head.innerHTML = `<title>Speaker’s notes</title>${copy("head style")}`;
  speaker.document.body.innerHTML = `${copy("#glyphs")}<div id="notes"></div>`;
  speaker.document.body.className = "speaker";
  speaker.onkeydown = press;
  writeNotes();
}

function toggleNotes() {
  page.toggle("with-notes");
  scale();
}

function scrollNotes(pages) {
  document.getElementById("notes").scrollBy(0, pages * innerHeight * 0.6);
  if (speaker?.closed === false) speaker.scrollBy(0, pages * speaker.innerHeight * 0.6);
}

const help = document.getElementById("keys");
const KEYS = {
  ArrowRight: forward, PageDown: forward, " ": forward, Enter: forward,
  ArrowLeft: back, PageUp: back, Backspace: back,
  ArrowUp: () => nudge(1), ArrowDown: () => nudge(-1),
  Home: () => show(0), End: () => show(slides.length - 1),
  s: openSpeaker, j: () => scrollNotes(1), k: () => scrollNotes(-1),
  // The notes hold the answer, so they stay off the projector while the speaker has them.
  n: () => (page.contains("with-notes") || speaker?.closed !== false) && toggleNotes(),
  b: () => page.toggle("black"), ".": () => page.toggle("black"),
  f: () => document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  "?": () => help.open ? help.close() : help.showModal(),
};

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const number = typed;
  typed = /^\d$/.test(key) ? typed + key : "";
  if (key === "Enter" && number) show(number - 1);
  else if (key === "Tab" && slides[current].querySelector(".controls")) nextControl();
  else if (key in KEYS) KEYS[key]();
  else return;
  event.preventDefault();
}

const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);

page.add("live");
slides.forEach(fit);
document.querySelectorAll(".controls").forEach(panel => connectSliders(panel, panel.parentNode.querySelector("img")));
scale();
followAddress();
setInterval(tick, 5000);
addEventListener("keydown", press);
addEventListener("resize", scale);
addEventListener("hashchange", followAddress);
addEventListener("pagehide", () => speaker?.close());
help.addEventListener("click", () => help.close());
stage.addEventListener("click", event => {
  if (event.target.closest("a, .controls") || !getSelection().isCollapsed) return;
  if (event.clientX < stage.clientWidth / 4) back(); else forward();
});
