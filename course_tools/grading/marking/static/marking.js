// Saves each change to a mark at once, and lets the keyboard work the page.
// An element with data-key is pressed, or given the focus, by that key.
"use strict";

const form = document.querySelector("form#mark");
if (form) start(form);
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// An adjustment is saved only by its button, so leaving it half typed must ask first.
const adjustment = document.querySelector("form#adjustment");
if (adjustment) {
  let typed = "refused" in adjustment.dataset;
  adjustment.addEventListener("input", () => (typed = true));
  adjustment.addEventListener("submit", () => (typed = false));
  addEventListener("beforeunload", (event) => typed && event.preventDefault());
}

// Putting the next answer in place costs the browser far less than loading a page.
async function show(address, listeners) {
  const text = await fetch(address).then((response) => response.text(), () => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  const next = page.querySelector("form#mark");
  if (!next) return location.assign(address);
  listeners.abort();
  document.title = page.title;
  document.body.replaceWith(page.body);
  start(next);
  history.pushState(null, "", address);
  scrollTo(0, 0);
}

function start(form) {
  const pen = form.parentElement;
  const { points, comment, zero, full } = form.elements;
  const ticks = [...form.querySelectorAll("[name=ticks]")];
  const status = form.querySelector("#status");
  const reuse = form.querySelector("#reuse");
  const listeners = new AbortController();
  const { signal } = listeners;
  let answers = JSON.parse(form.dataset.answers);
  // A mark that could not be saved is kept in this tab, so that a reload loses nothing.
  const draftName = `draft ${form.action} ${Object.keys(answers)[0]}`;
  let unsaved = false;
  let sending = false;
  let leaving = false;
  let saves = Promise.resolve();
  let timer;

  function tell(text, isProblem = false) {
    status.textContent = text;
    status.classList.toggle("problem", isProblem);
  }

  function keepDraft() {
    const draft = { points: points.value, comment: comment.value };
    sessionStorage.setItem(draftName, JSON.stringify(draft));
  }

  function offerDraft() {
    const notice = document.querySelector(".work > #draft");
    const draft = JSON.parse(sessionStorage.getItem(draftName));
    const isSaved = draft?.points === points.value && draft?.comment.trim() === comment.value;
    if (isSaved) sessionStorage.removeItem(draftName);
    if (!draft || isSaved) return notice.remove();
    notice.querySelector("strong").textContent = `${draft.points || "No mark"}.`;
    notice.querySelector(".comment").textContent = draft.comment;
    Object.assign(notice.querySelector("button").dataset, draft);
    notice.hidden = false;
  }

  async function send() {
    if (!unsaved) return;
    unsaved = false;
    sending = true;
    const mark = {
      answers,
      points: points.value,
      comment: comment.value,
      ticks: ticks.filter((tick) => tick.checked).map((tick) => tick.value),
    };
    const reply = await fetch(form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(mark),
    })
      .then((response) => response.json())
      .catch(() => ({ problem: "there is no answer from course mark. Is it running?" }));
    sending = false;
    if (reply.problem) {
      unsaved = true;
      keepDraft();
      tell(`Not saved: ${reply.problem}`, true);
      return;
    }
    answers = reply.answers;
    document.querySelector("header #progress").value = reply.marked;
    document.querySelector("header #marked").textContent = reply.marked;
    document.querySelector(".work > #doubt")?.remove();
    document.querySelector(".work > #draft")?.remove();
    sessionStorage.removeItem(draftName);
    if (!unsaved) tell("Saved.");
  }

  // One request at a time, since each must name the mark that it replaces.
  function save() {
    clearTimeout(timer);
    return (saves = saves.then(send));
  }

  function changed(delay = 0) {
    unsaved = true;
    tell("Saving…");
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  function give(value, ticked) {
    for (const tick of ticks) tick.checked = ticked(tick);
    points.value = value;
    changed();
  }

  function addUp() {
    const worth = ticks.map((tick) => (tick.checked ? Number(tick.dataset.points) : 0));
    const sum = worth.reduce((a, b) => a + b);
    give(Number(sum.toFixed(6)), (tick) => tick.checked);
  }

  async function leave(address) {
    leaving = true;
    await save();
    if (unsaved) leaving = false;
    else show(address, listeners);
  }

  for (const tick of ticks) tick.addEventListener("change", addUp);
  for (const box of [points, comment]) box.addEventListener("input", () => changed(400));
  zero.addEventListener("click", () => give(0, () => false));
  full.addEventListener("click", () => give(Number(points.dataset.most), () => true));
  document.querySelector(".work > #doubt #keep")?.addEventListener("click", () => changed());
  offerDraft();
  for (const version of document.querySelectorAll(".work > .versions [data-comment]")) {
    version.addEventListener("click", () => {
      comment.value = version.dataset.comment;
      give(version.dataset.points, () => false);
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of reuse.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      if (!comment.value.includes(button.value)) {
        comment.value = `${comment.value.trim()} ${button.value}`.trim();
      }
      reuse.open = false;
      button.blur();
      changed();
    });
  }

  for (const link of document.querySelectorAll("header a, .pen a, .work > * > a")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      leave(link.href);
    });
  }
  addEventListener("beforeunload", (event) => {
    if (!unsaved && !sending) return;
    keepDraft();
    save();
    event.preventDefault();
  }, { signal });

  // Code stays open or folded from one answer to the next.
  function showCode(open) {
    sessionStorage.code = open ? "open" : "";
    for (const code of document.querySelectorAll(".work > [data-code]")) code.open = open;
  }
  showCode(Boolean(sessionStorage.code));
  for (const picture of document.querySelectorAll(".work img.drawing")) {
    picture.addEventListener("click", () => picture.classList.toggle("whole"));
  }

  function targetOf(event) {
    const { key, target } = event;
    const command = event.ctrlKey || event.metaKey;
    if (key === "Enter") {
      const hasOwnUse = target.matches("textarea, a, button, summary");
      return hasOwnUse && !command ? null : pen.querySelector("[data-key=Enter]");
    }
    if (command || event.altKey || target === points || target === comment) return null;
    if (reuse.open && /^\d$/.test(key)) return reuse.querySelectorAll("button")[key - 1] ?? reuse;
    if (key === "o") return document.querySelector(".work > [data-code]");
    if (key === "u") return document.querySelector(".work > [data-unplaced]");
    const control = `[data-key="${CSS.escape(key)}"]`;
    return pen.querySelector(control) ?? document.querySelector(`.work > .versions ${control}`);
  }

  document.addEventListener("keydown", (event) => {
    // A key meant for the next answer must not change this one.
    if (leaving) return event.preventDefault();
    if (event.key === "Escape") {
      reuse.open = false;
      return event.target.blur();
    }
    const target = targetOf(event);
    if (!target) return;
    event.preventDefault();
    if (event.repeat) return;
    if (target.matches("[data-code]")) showCode(!target.open);
    else if (target.matches("details")) target.open = !target.open;
    else if (target === points) points.select();
    else if (target === comment) comment.setSelectionRange(comment.textLength, comment.textLength);
    else return target.click();
    target.focus();
  }, { signal });
  // After a click, Enter should move on and not press the same button again.
  form.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
}
