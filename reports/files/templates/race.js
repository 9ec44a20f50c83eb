// The board, the cars and their progress, on the page of replay.js.
const { headings, spots, route } = data;
const colours = seats.map(([, colour]) => colour);

const cars = seats.map(([, colour, ink], seat) => {
  const car = add(byId("cars"), "g");
  const nose = add(car, "path", { d: "M0,-.74 L.32,-.15 H-.32 Z", fill: colour });
  add(car, "circle", { r: 0.45, fill: colour });
  add(car, "text", { fill: ink }, seat + 1);
  return { car, nose, standing: add(seatLines[seat], "span") };
});

const race = byId("race");
const progress = ([, , stepsLeft]) => 1 - stepsLeft / route;
const lowest = steps.reduce((low, step) => Math.min(low, ...step.cars.map(progress)), 0);
const chartX = (index) => 60 + (370 * index) / last;
const chartY = (share) => 195 - (180 * (share - lowest)) / (1 - lowest);
for (const [share, text] of [[0, "start"], [0.5, "halfway"], [1, "finish"]]) {
  add(race, "line", { x1: 60, x2: 430, y1: chartY(share), y2: chartY(share), style: "stroke: var(--rule)" });
  add(race, "text", { x: 54, y: chartY(share) + 4, "text-anchor": "end" }, text);
}
function raceTick(_, before) {
  const isIn = (step) => step.race === before + 1;
  return [(steps.findIndex(isIn) + steps.findLastIndex(isIn)) / 2, `race ${before + 1}`];
}
const turnTick = (index) => [index, `turn ${steps[index].turn}`];
const ticks = data.races
  ? data.races.map(raceTick).filter((_, before) => before % Math.ceil(data.races.length / 6) === 0)
  : [0, 1, 2, 3, 4].map((part) => turnTick(Math.round((last * part) / 4)));
for (const [index, text] of ticks) add(race, "text", { x: chartX(index), y: 220, "text-anchor": "middle" }, text);
seats.forEach((_, seat) => {
  const points = steps.map((step, index) => `${chartX(index)},${chartY(progress(step.cars[seat]))}`);
  add(race, "polyline", { points: points.join(" "), fill: "none", stroke: colours[seat], "stroke-width": 2 });
});
// Lines end in their seat's number, pushed apart where the finish is close.
let labelY = 0;
for (const seat of [...seats.keys()].sort((a, b) => progress(steps[last].cars[b]) - progress(steps[last].cars[a]))) {
  labelY = Math.max(labelY + 13, chartY(progress(steps[last].cars[seat])) + 4);
  add(race, "text", { x: 436, y: labelY }, seat + 1);
}
const cursor = add(race, "line", { y1: 10, y2: 200, style: "stroke: var(--ink)", "stroke-dasharray": "4 3" });

function showCars(step) {
  step.cars.forEach(([place, heading, , values], seat) => {
    const { car, nose, standing } = cars[seat];
    car.style.display = place ? "" : "none";
    if (place) car.style.transform = `translate(${place[0]}px, ${place[1]}px)`;
    nose.setAttribute("transform", heading === null ? "scale(0)" : `rotate(${90 * heading})`);
    standing.replaceChildren();
    values.forEach((value, column) => {
      if (!texts[value]) return;
      add(standing, "i", {}, ` ${headings[column]}: `);
      standing.append(texts[value]);
    });
  });
}

function showBoard(step) {
  byId("symbols").replaceChildren();
  for (const [cell, symbol] of step.symbols) {
    const [x, y] = spots[cell];
    add(byId("symbols"), "rect", { x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9 });
    add(byId("symbols"), "text", { x, y, fill: "#000" }, symbol);
  }
  byId("ways").replaceChildren();
  for (let index = current; steps[index]?.turn === step.turn; index--) {
    for (const [seat, points] of steps[index].ways) {
      add(byId("ways"), "polyline", { points: points.join(" "), stroke: colours[seat], opacity: index === current ? 1 : 0.55 });
    }
  }
  byId("marks").replaceChildren();
  for (const { seat, cells } of step.decisions) {
    for (const [cx, cy] of cells.filter((cell) => cell !== null).map((cell) => spots[cell])) {
      add(byId("marks"), "circle", { cx, cy, r: 0.2, fill: "none", stroke: colours[seat - 1], "stroke-width": 0.07 });
    }
  }
  const targets = turnSoFar().flatMap((index) => steps[index].marks ?? []).map(([, , seat]) => seat);
  for (const seat of new Set(targets)) {
    const place = step.cars[seat - 1]?.[0];
    if (place) add(byId("marks"), "circle", { class: "target", cx: place[0], cy: place[1], r: 0.75 });
  }
  byId("shown").textContent = step.shown;
  byId("house").textContent = texts[step.house];
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, chartX(current));
}

drawers.push(showBoard, showCars);
