// Drives MathJax's components, which engine.py has loaded, with no browser.
const parts = MathJax._;
const adaptor = parts.adaptors.liteAdaptor.liteAdaptor();
parts.handlers.html_ts.RegisterHTMLHandler(adaptor);

const output = new parts.output.svg_ts.SVG({
  font: new parts.output.svg.fonts.tex_ts.TeXFont(),
  fontCache: "global",
});
const toMathML = new parts.core.MmlTree.SerializedMmlVisitor.SerializedMmlVisitor();

// JupyterLab's packages, less the two that draw a mistake where we report it.
const packages = parts.input.tex.AllPackages.AllPackages.filter(
  (name) => name !== "noerrors" && name !== "noundefined",
);

// Each page has its own macros and labels.
const pages = new Map();

// MathJax 3 spaces each word of \operatorname{arg\,max} as an operator of its own.
function joinOperator(node) {
  const { ORD, OP } = parts.core.MmlTree.MmlNode.TEXCLASS;
  if (node.isKind("mi") && node.Parent?.isKind("TeXAtom") && node.Parent.texClass === OP) {
    node.texClass = ORD;
    node.setProperty("texClass", ORD);
    node.removeProperty("autoOP");
  }
}

function documentOf(page) {
  if (!pages.has(page)) {
    const input = new parts.input.tex_ts.TeX({
      packages,
      macros: { require: ["", 1] }, // the packages are loaded already
      formatError: (_, error) => {
        throw error;
      },
    });
    input.postFilters.add(({ data }) => data.root.walkTree(joinOperator));
    pages.set(page, parts.mathjax.mathjax.document("", { InputJax: input, OutputJax: output }));
  }
  return pages.get(page);
}

function forget(page) {
  return pages.delete(page);
}

function draw(page, tex, display) {
  const document = documentOf(page);
  const item = new document.options.MathItem(tex, document.inputJax[0], display);
  // A formula may be drawn twice, as on a slide and in its notes.
  for (const [, label] of tex.matchAll(/\\label\{(.*?)\}/g)) {
    delete document.inputJax[0].parseOptions.tags.allLabels[label];
  }
  try {
    item.start.node = adaptor.body(document.document);
    item.setMetrics(16, 8, 1e6, 1e6, 1);
    output.clearFontCache();
    item.convert(document);
  } catch (error) {
    return { error: error.message };
  }
  return {
    svg: adaptor.serializeXML(adaptor.firstChild(item.typesetRoot)),
    glyphs: adaptor.serializeXML(output.fontCache.getCache()),
    mathml: toMathML.visitTree(item.root),
  };
}
