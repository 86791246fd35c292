// Bring to life whatever this page has.

document.documentElement.classList.add("live");
linkPages(JSON.parse(document.getElementById("addresses").textContent));

for (const panel of all("figure .controls")) {
  // The saved figure stays for printing.
  const saved = panel.parentNode.querySelector("img");
  const moving = Object.assign(new Image(), { alt: saved.alt, className: "moving" });
  saved.classList.add("saved");
  saved.after(moving);
  connectSliders(panel, moving);
  panel.addEventListener("input", () => {
    const isMoved = all("input", panel).some((input) => input.value !== input.defaultValue);
    panel.parentNode.classList.toggle("moved", isMoved);
    moving.alt = isMoved ? `The controls have moved. At their first setting: ${saved.alt}` : saved.alt;
  });
}

if (isReview) connectReview();
else if (document.querySelector(".mock")) connectMock(document.querySelector(".mock"));
else all("[data-id]").forEach(connectQuestion);
