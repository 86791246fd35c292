// A mock exam says nothing until it is finished. Then it gives a total and the weak lessons.

const WEAK = 2 / 3;
// A mock's numbers are not those of any draw on a practice page.
const MOCK_DRAW = 99;

function connectMock(paper) {
  const questions = all(".question", paper);
  const forms = all("form", paper);
  const fields = all("input, textarea", paper);
  const store = `logit-course-mock-${paper.dataset.paper}`;
  const marked = new Set();
  const isFinished = () => paper.classList.contains("finished");

  // A phone may close a tab during a paper of two hours.
  function keep() {
    const values = fields.map((field) => (field.matches("[type=text], textarea") ? field.value : field.checked));
    const state = { values, isFinished: isFinished(), marked: forms.map((form) => marked.has(form)) };
    if (loadProgress()) localStorage.setItem(store, JSON.stringify(state));
  }

  function restore() {
    const state = loadProgress() && JSON.parse(localStorage.getItem(store));
    state?.values.forEach((value, i) => (fields[i][typeof value === "string" ? "value" : "checked"] = value));
    state?.marked.forEach((isMarked, i) => isMarked && marked.add(forms[i]));
    if (state?.isFinished) finish();
  }

  const resultOf = (form) => (marked.has(form) ? selfMark(form) : judge(form));
  const earned = (form) => pointsOf(form) * (resultOf(form).verdict === "right" ? 1 : (resultOf(form).share ?? 0));
  const sum = (some, points) => some.reduce((total, form) => total + points(form), 0);
  const tidy = (points) => Number(points.toFixed(1));
  // A question on several lessons gives each of them an equal share.
  const shared = (points) => (form) => points(form) / form.closest(".question").dataset.lessons.split(" ").length;
  const isMarked = (form) => !resultOf(form).needsMark;

  function record(question) {
    const parts = all("form", question);
    const isRight = sum(parts, earned) === sum(parts, pointsOf);
    if (parts.every(isMarked)) recordResult({ id: question.dataset.id, draw: MOCK_DRAW, isRight });
  }

  function showTotal() {
    const left = forms.filter((form) => !isMarked(form)).length;
    const more = left ? ` You must still mark ${left} of your written answers, above.` : "";
    document.getElementById("total").textContent = `You have ${tidy(sum(forms, earned))} of ${sum(forms, pointsOf)} points.${more}`;
    for (const item of all("[data-lesson]", paper)) {
      const parts = all(`[data-lessons~="${item.dataset.lesson}"] form`, paper).filter(isMarked);
      const [got, most] = [earned, pointsOf].map((points) => sum(parts, shared(points)));
      item.hidden = got >= WEAK * most;
      item.querySelector("span").textContent = `${tidy(got)} of ${tidy(most)}.`;
    }
    document.getElementById("weak").hidden = !paper.querySelector("[data-lesson]:not([hidden])");
  }

  function finish() {
    paper.classList.add("finished");
    for (const form of forms) {
      const found = resultOf(form);
      showReply(form, found.isBlank ? { verdict: "again", reply: ["You gave no answer."] } : found);
      if (found.needsMark) form.querySelector(".worked").open = true;
    }
    for (const field of all("[name=answer]", paper)) field.disabled = true;
    document.getElementById("result").hidden = false;
    showTotal();
  }

  for (const form of forms) {
    describe(form);
    form.addEventListener("submit", (event) => event.preventDefault());
    // A number that cannot be read should not wait until the end to be questioned.
    if (form.dataset.kind === "number") {
      form.addEventListener("change", () => {
        const typed = form.elements.answer.value;
        showReply(form, { verdict: "again", reply: typed.trim() && !readNumber(typed) ? judge(form).reply : [] });
      });
    }
    form.elements.mark?.addEventListener("click", () => {
      if (judge(form).isBlank) return;
      marked.add(form);
      showReply(form, selfMark(form));
      record(form.closest(".question"));
      showTotal();
      keep();
    });
  }
  paper.addEventListener("focusin", findKeeper);
  paper.addEventListener("input", keep);
  document.getElementById("finish").addEventListener("click", () => {
    finish();
    questions.forEach(record);
    keep();
    document.getElementById("Result").focus();
  });
  document.getElementById("again").addEventListener("click", () => {
    if (loadProgress()) localStorage.removeItem(store);
    scrollTo(0, 0);
    location.reload();
  });
  restore();
}
