const SHOWN = 40;
const box = document.querySelector("input");

// Case, accents and kinds of dash, and -ize for -ise, make no difference. Each character keeps its place.
function fold(text) {
  return text
    .replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[-\u2010-\u2015\u2212]/g, " ")
    .replaceAll("’", "'")
    .toLowerCase()
    .replace(/([iy])z(?=[aei])/g, "$1s");
}

// A word is found by its stem, so that "overdispersed" finds "overdispersion".
const stem = (word) => word.replace(/(?<=\p{L}{5})(?:ations?|ions?|ing|ed|es|e|s)$/u, "");

const passages = PASSAGES.map(([address, page, heading, text, isExercise]) => ({
  address,
  page,
  title: heading ? `${page} ▸ ${heading}` : page,
  text,
  weight: isExercise ? 0.1 : 1,
  head: fold(heading || page),
  body: fold(text),
}));

// The stems in a row, each with any ending.
function phrase(words) {
  return new RegExp(words.map((word) => word.replace(/[^\w\s]/g, "\\$&") + "[a-z]*").join(" "), "g");
}

// Every word must be there. The whole phrase counts for most, and more so in a heading.
function score(passage, words) {
  const count = (text) => text.match(phrase(words))?.length ?? 0;
  if (!words.every((word) => passage.head.includes(word) || passage.body.includes(word))) return 0;
  const inHeading = words.filter((word) => passage.head.includes(word)).length;
  return passage.weight * (1 + 20 * count(passage.head) + 3 * count(passage.body) + inHeading);
}

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function excerpt(passage, words) {
  const found = [words, ...words.map((word) => [word])].map((some) => passage.body.match(phrase(some))?.[0]).find(Boolean) ?? "";
  const start = passage.body.indexOf(found);
  const end = start + found.length;
  const before = passage.text.slice(Math.max(0, start - 70), start);
  const after = passage.text.slice(end, end + 130);
  return element(
    "p",
    start > 70 ? before.replace(/^\S*/, "…") : before,
    element("mark", passage.text.slice(start, end)),
    after.length === 130 ? after.replace(/\S*$/, "…") : after,
  );
}

function search() {
  const words = fold(box.value).replaceAll('"', " ").split(/\s+/).filter(Boolean).map(stem);
  const hits = passages
    .map((passage) => ({ passage, score: words.length && score(passage, words) }))
    .filter((hit) => hit.score);
  // A page that returns to a term is likelier to teach it than one that names it once.
  const uses = new Map();
  for (const { passage } of hits) uses.set(passage.page, (uses.get(passage.page) ?? 0) + 1);
  const rank = (hit) => hit.score * Math.sqrt(uses.get(hit.passage.page));
  hits.sort((a, b) => rank(b) - rank(a));
  const items = hits.slice(0, SHOWN).map(({ passage }) => {
    const link = element("a", passage.title);
    link.href = passage.address;
    return element("li", element("h3", link), excerpt(passage, words));
  });
  let count = hits.length === 1 ? "1 result" : `${hits.length || "No"} results`;
  if (hits.length > SHOWN) count += `, of which these are the best ${SHOWN}`;
  document.getElementById("count").textContent = words.length ? count : "";
  document.getElementById("results").replaceChildren(...items);
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", search);
addEventListener("pageshow", search);
box.focus();
