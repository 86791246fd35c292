// Read a number as people type it.

// Returns null, or the value and whether the student should be shown how it was read.
function readNumber(typed) {
  const text = typed
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u2044\u2215÷:]| to /g, "/")
    .replace(/\s*[x×*]\s*10\s*\^\s*/i, "e")
    .replace(/^\s*[=≈~]/, "")
    .trim();
  const isPercentage = text.endsWith("%");
  const [top, bottom = "1", ...more] = text.replace(/%$/, "").split("/");
  if (more.length || (text.includes("/") && /\d\s+\d/.test(text))) return null;
  const value = decimal(top) / decimal(bottom) / (isPercentage ? 100 : 1);
  if (!Number.isFinite(value)) return null;
  return { value, isPercentage, inDoubt: !/^[-+]?\d*\.?\d+$/.test(text) };
}

// A single comma is a decimal comma. With both signs, the last is the decimal one.
function decimal(typed) {
  let text = typed.trim().replace(/^([-+])\s+/, "$1").replace(/(\d)[ '’](?=\d{3}\b)/g, "$1");
  if (/^[-+]?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})$/.test(text)) text = text.replaceAll(",", "");
  if (/^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*$/.test(text)) text = text.replaceAll(".", "");
  text = text.replace(/[,·]/, ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

// What a student may have meant, the likeliest first: 1,250 may be over a thousand,
// and 25% may answer a question that asks for a percentage.
function readings(typed) {
  const first = readNumber(typed);
  if (!first) return [];
  const isThousands = /^\D*[1-9]\d{0,2},\d{3}\s*$/.test(typed);
  const factor = first.isPercentage ? 100 : isThousands ? 1000 : 0;
  return factor ? [first, { ...first, value: factor * first.value }] : [first];
}
