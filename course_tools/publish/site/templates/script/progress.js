// What the student has answered. It stays in their browser.

const STORE = "logit-course-progress";
// Students keep this format, in browsers and in files, so every later release must read it.
const FORMAT = 1;
const DAY = 24 * 60 * 60 * 1000;
// A question comes back this many days after one right answer in a row, two, and so on.
const GAPS = [1, 3, 7, 21, 60];

// Each question has `streak` right answers in a row, the last `at` that time on that `draw`.
function parseProgress(text) {
  const saved = JSON.parse(text);
  if (saved.format > FORMAT) throw new RangeError("it is from a newer version of the course");
  const isRecord = (record) => [record.streak, record.at, record.draw].every((x) => Number.isInteger(x) && x >= 0);
  if (saved.format !== FORMAT || !Object.values(saved.questions).every(isRecord)) throw new TypeError();
  return saved.questions;
}

const progressText = (questions) => JSON.stringify({ format: FORMAT, questions });

// Null if the browser keeps nothing, or holds what this script cannot read and must not replace.
function loadProgress() {
  try {
    return parseProgress(localStorage.getItem(STORE) ?? progressText({}));
  } catch {
    return null;
  }
}

function saveProgress(questions) {
  localStorage.setItem(STORE, progressText(questions));
  dispatchEvent(new Event("progress-saved"));
}

const dueAt = ({ streak, at }) => at + (streak && GAPS[Math.min(streak, GAPS.length) - 1] * DAY);
const isMastered = (record) => record.streak >= 2;

function storeResult({ id, draw, isRight }) {
  const questions = loadProgress();
  if (!questions) return;
  const old = questions[id];
  // The same numbers again, before they are due, show only that the answer was remembered.
  if (isRight && old?.streak && old.draw === draw && Date.now() < dueAt(old)) return;
  questions[id] = { streak: isRight ? (old?.streak ?? 0) + 1 : 0, at: Date.now(), draw };
  saveProgress(questions);
}

// From disk, Firefox gives each file its own storage. So there the review page, in a hidden
// frame, stores the results of every other page.
const isOnDisk = location.protocol === "file:";
const isReview = document.getElementById("review") !== null;
let keeper;

function findKeeper() {
  if (!isOnDisk || isReview) return null;
  keeper ??= new Promise((resolve) => {
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: "review.html" });
    frame.addEventListener("load", () => resolve(frame.contentWindow));
    document.body.append(frame);
  });
  return keeper;
}

function recordResult(result) {
  if (findKeeper()) keeper.then((review) => review.postMessage(result, "*"));
  else storeResult(result);
}

if (isOnDisk && isReview) addEventListener("message", (event) => event.source === parent && storeResult(event.data));
