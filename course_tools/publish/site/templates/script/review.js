// The review page: what is mastered, a short mixed session, and progress in a file.

const SESSION = 6;
const LARGEST_FILE = 1_000_000;

function connectReview() {
  const byId = (id) => document.getElementById(id);
  const rows = all("[data-questions]").map((row) => ({ row, files: JSON.parse(row.dataset.questions) }));
  const files = Object.assign({}, ...rows.map((lesson) => lesson.files));
  const draws = {};
  let session = [];
  let place = 0;

  // Those that were missed come first, and then those that have been due for longest.
  function waiting() {
    const progress = loadProgress() ?? {};
    const urgency = (id) => (progress[id].streak ? dueAt(progress[id]) : 0);
    const due = Object.keys(files).filter((id) => progress[id] && dueAt(progress[id]) <= Date.now());
    return due.sort((a, b) => urgency(a) - urgency(b) || progress[a].at - progress[b].at);
  }

  function showProgress() {
    const progress = loadProgress();
    const due = waiting();
    for (const { row, files } of rows) {
      const ids = Object.keys(files);
      const tried = ids.filter((id) => progress?.[id]);
      row.cells[1].textContent = `${tried.length} of ${ids.length}`;
      row.cells[2].textContent = tried.filter((id) => isMastered(progress[id])).length;
      row.cells[3].textContent = ids.filter((id) => due.includes(id)).length;
    }
    let news = "Nothing is waiting. Questions come here after you have tried them in a lesson or its practice.";
    if (due.length) news = due.length === 1 ? "1 question is waiting." : `${due.length} questions are waiting.`;
    if (!progress) news = "Your progress cannot be kept. This browser blocks storage, or holds progress that this page cannot read.";
    byId("waiting").textContent = news;
    byId("start").hidden = !due.length || !byId("session").hidden;
  }

  // Each file of questions calls this.
  globalThis.receiveQuestions = (content) => {
    Object.assign(draws, content.draws);
    document.querySelector(".glyphs defs").insertAdjacentHTML("beforeend", content.glyphs);
  };

  const fetchFile = (name) =>
    new Promise((resolve) => {
      const src = name.split("/").map(encodeURIComponent).join("/");
      document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: resolve }));
    });

  function showQuestion() {
    const id = session[place];
    byId("session").hidden = !id;
    byId("overview").hidden = Boolean(id);
    showProgress();
    if (!id) byId("waiting").prepend("The session is over. ");
    if (!id) return document.querySelector("#start:not([hidden]), #overview a")?.focus();
    byId("Session").textContent = `Question ${place + 1} of ${session.length}`;
    byId("next").textContent = place + 1 < session.length ? "Next question" : "Finish";
    if (draws[id]) {
      const number = nextDraw(id, draws[id].length);
      byId("asked").replaceChildren(drawFrom(draws[id][number]));
      connectDraw(byId("asked").firstChild, id, number);
    } else {
      byId("asked").textContent = `This question cannot be shown, because the site lacks its file, ${files[id]}.`;
    }
    byId("Session").focus({ preventScroll: true });
    byId("session").scrollIntoView();
  }

  byId("start").addEventListener("click", async () => {
    const shuffled = waiting().slice(0, SESSION).map((id) => [Math.random(), id]);
    session = shuffled.sort((a, b) => a[0] - b[0]).map(([, id]) => id);
    place = 0;
    await Promise.all([...new Set(session.filter((id) => !draws[id]).map((id) => files[id]))].map(fetchFile));
    showQuestion();
  });
  byId("next").addEventListener("click", () => {
    place += 1;
    showQuestion();
  });

  byId("save").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([localStorage.getItem(STORE) ?? progressText({})]));
    Object.assign(document.createElement("a"), { href, download: "logit-course-progress.json" }).click();
  });
  byId("clear").addEventListener("click", () => {
    if (!confirm("Clear all your progress in this browser? You cannot undo this.")) return;
    for (const key of Object.keys(localStorage)) if (key.startsWith("logit-course-mock-")) localStorage.removeItem(key);
    saveProgress({});
    byId("told").textContent = "Your progress is cleared.";
  });
  byId("open").addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    try {
      if (file.size > LARGEST_FILE) throw new RangeError("it is over 1 MB");
      const added = parseProgress(await file.text());
      const questions = loadProgress();
      if (!questions) throw new RangeError("this browser cannot keep it");
      for (const [id, record] of Object.entries(added)) if (!(questions[id]?.at > record.at)) questions[id] = record;
      saveProgress(questions);
      byId("told").textContent = `Added the progress in ${file.name}.`;
    } catch (error) {
      const cause = error instanceof RangeError ? error.message : "it is not a file that this page saved";
      byId("told").textContent = `Nothing was added from ${file.name}, because ${cause}.`;
    }
    target.value = "";
  });

  for (const change of ["progress-saved", "storage", "pageshow"]) addEventListener(change, showProgress);
  showProgress();
}
