// Keeps the plots in step with the slider of player.js, which comes before this.
const plotsPart = byId("plots");

// A line is written as moves from one reading to the next: "l" draws, and "m" skips a gap.
function readingsOf(path) {
  let x = 0;
  let y = 0;
  const moves = path.getAttribute("d").matchAll(/([ml])(-?\d+),(-?\d+)/g);
  return [...moves].map(([, kind, dx, dy]) => ({ x: (x += Number(dx)), y: (y += Number(dy)), isJoined: kind === "l" }));
}

function valueText(readings, x, { decimals, high }) {
  const index = readings.findLastIndex((reading) => reading.x <= x);
  const reading = readings[index];
  if (!reading || !(reading.x === x || readings[index + 1]?.isJoined)) return "–";
  return (reading.y >= Number(high) ? "≥" : "") + (reading.y / 10 ** decimals).toFixed(decimals);
}

if (plotsPart) {
  const step = Number(plotsPart.dataset.step);
  const plots = all(".plot").map((figure) => ({
    figure,
    svg: figure.querySelector("svg"),
    lines: [...figure.querySelectorAll(".line")].map(readingsOf),
    readouts: figure.querySelectorAll(".reading b"),
  }));
  let from = 0;
  let length = end;

  const drawPlots = () => {
    length = Math.min(Number(byId("zoom").value) || end, end);
    from = Math.min(Math.max(now - length / 2, 0), end - length);
    all(".axis span").forEach((label, i, labels) => (label.textContent = gameTime(from + (length * i) / (labels.length - 1))));
    for (const { figure, svg, lines, readouts } of plots) {
      Object.assign(svg.viewBox.baseVal, { x: from / step, width: length / step });
      svg.querySelector(".cursor").setAttribute("transform", `translate(${now / step})`);
      lines.forEach((readings, i) => (readouts[i].textContent = valueText(readings, Math.round(now / step), figure.dataset)));
    }
  };

  for (const { svg } of plots) {
    svg.addEventListener("click", ({ clientX }) => {
      const { left, width } = svg.getBoundingClientRect();
      pause();
      show(from + (length * (clientX - left)) / width);
    });
  }
  slider.addEventListener("shown", drawPlots);
  byId("zoom").addEventListener("change", drawPlots);
  drawPlots();
}
