// A panel of sliders holds a frame for each setting. The last slider varies fastest.
function connectSliders(panel, image) {
  const film = JSON.parse(panel.querySelector("script").textContent);
  const inputs = [...panel.querySelectorAll("input")];
  const redraw = () => {
    let frame = 0;
    inputs.forEach((input, i) => {
      const stops = film.controls[i].stops;
      frame = frame * stops.length + input.valueAsNumber;
      input.nextElementSibling.value = input.ariaValueText = stops[input.value];
    });
    image.src = `data:image/png;base64,${film.frames[frame]}`;
  };
  panel.addEventListener("input", redraw);
  redraw();
}
