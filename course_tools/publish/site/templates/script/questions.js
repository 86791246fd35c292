// Reply to each part of a question, and record how the first tries went.

let namesGiven = 0;

// A screen reader says the question when the student reaches the place for its answer.
function describe(form) {
  const ask = form.querySelector(".ask");
  ask.id = `ask-${++namesGiven}`;
  form.querySelector(".options")?.setAttribute("aria-labelledby", ask.id);
  form.querySelector(".typed > *")?.setAttribute("aria-describedby", ask.id);
}

// `number` says which of the question's draws this is.
function connectDraw(draw, id, number) {
  const forms = all("form", draw);
  const firstTries = new Map();

  function note(form, isRight) {
    if (firstTries.has(form)) return;
    firstTries.set(form, isRight);
    const isAllRight = forms.every((one) => firstTries.get(one));
    if (!isRight || isAllRight) recordResult({ id, draw: number, isRight });
  }

  draw.addEventListener("focusin", findKeeper);
  for (const form of forms) {
    const solution = form.querySelector(".worked");
    let wrongTries = 0;
    describe(form);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const found = judge(form);
      const isWrong = found.verdict === "wrong";
      if (found.verdict !== "again") note(form, !isWrong);
      if (isWrong) wrongTries += 1;
      if (found.verdict === "right" || found.needsMark || wrongTries > 1) solution.open = true;
      showReply(form, found, isWrong && !solution.open ? "Try again." : "");
    });
    form.elements.mark?.addEventListener("click", () => {
      const found = judge(form).isBlank ? judge(form) : selfMark(form);
      if (found.verdict !== "again") note(form, found.verdict === "right");
      showReply(form, found);
      form.querySelector(".reply").scrollIntoView({ block: "nearest" });
    });
    // To read the solution before answering is to miss the question.
    solution.querySelector("summary").addEventListener("click", () => {
      if (!judge(form).needsMark) note(form, false);
    });
  }
}

function drawFrom(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content.firstElementChild;
}

// The draw after the last one that the student answered.
function nextDraw(id, count) {
  const last = loadProgress()?.[id]?.draw;
  return last === undefined ? 0 : (last + 1) % count;
}

function connectQuestion(question) {
  const { id } = question.dataset;
  const first = question.querySelector(".draw");
  const another = question.querySelector("[name=another]");
  if (!another) return connectDraw(first, id, 0);

  const draws = [first.outerHTML, ...JSON.parse(question.querySelector(":scope > script").textContent)];
  let number = nextDraw(id, draws.length);
  const show = () => {
    const draw = drawFrom(draws[number]);
    question.querySelector(".draw").replaceWith(draw);
    connectDraw(draw, id, number);
  };
  show();
  another.addEventListener("click", () => {
    number = (number + 1) % draws.length;
    show();
    question.querySelector("h2").focus({ preventScroll: true });
    question.scrollIntoView();
  });
}

// A draw that a script shows has links that the site's builder has not seen.
function linkPages(addresses) {
  const link = () => {
    for (const anchor of all("a[data-page]:not([href])")) {
      const [name, heading] = anchor.dataset.page.split("#");
      if (Object.hasOwn(addresses, name)) anchor.href = addresses[name] + (heading ? `#${heading}` : "");
    }
  };
  new MutationObserver(link).observe(document.querySelector("main"), { childList: true, subtree: true });
}
