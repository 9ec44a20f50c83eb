"use strict";
const byId = (id) => document.getElementById(id);
const { steps, texts, headings, spots, seats, route, cards, opening } = JSON.parse(byId("data").textContent);
const last = steps.length - 1;
const colours = seats.map(([, colour]) => colour);

// Names are the user's, so text only ever goes in through textContent.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const cars = seats.map(([name, colour, ink], seat) => {
  const line = add(byId("seats"), "div");
  add(line, "b", { style: `background:${colour};color:${ink}` }, seat + 1);
  add(line, "strong", {}, name);
  const car = add(byId("cars"), "g");
  const nose = add(car, "path", { d: "M0,-.74 L.32,-.15 H-.32 Z", fill: colour });
  add(car, "circle", { r: 0.45, fill: colour });
  add(car, "text", { fill: ink }, seat + 1);
  return { car, nose, standing: add(line, "span") };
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
for (let part = 0; part <= 4; part++) {
  const index = Math.round((last * part) / 4);
  add(race, "text", { x: chartX(index), y: 220, "text-anchor": "middle" }, `turn ${steps[index].turn}`);
}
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

let current = 0;
let timer = null;

function showOptions(step) {
  byId("options").replaceChildren();
  byId("marks").replaceChildren();
  if (!step.decisions.length) add(byId("options"), "p", { class: "quiet" }, "There was no choice to make.");
  for (const { seat, decision, options, cells, chosen, scores } of step.decisions) {
    const line = add(byId("options"), "p", {}, `Seat ${seat}, ${decision}: `);
    options.map((text) => texts[text]).forEach((text, index) => {
      add(line, "span", index === chosen ? { class: "chosen" } : {}, text + (scores ? ` (${scores[index]?.toFixed(2) ?? "n/a"})` : ""));
      if (cells[index] === null) return;
      const [cx, cy] = spots[cells[index]];
      add(byId("marks"), "circle", { cx, cy, r: 0.2, fill: "none", stroke: colours[seat - 1], "stroke-width": 0.07 });
    });
  }
}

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
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const step = steps[current];
  showBoard(step);
  showCars(step);
  showOptions(step);
  byId("slider").value = current;
  byId("turn").textContent = `${step.turn ? `Turn ${step.turn} of ${steps[last].turn}` : "Set-up"}, move ${current}`;
  byId("shown").textContent = step.shown;
  byId("words").textContent = step.text;
  byId("card").textContent = Object.hasOwn(cards, step.shown) ? `(${cards[step.shown]}.)` : "";
  byId("house").textContent = texts[step.house];
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, chartX(current));
  if (current === last) pause();
}

// A turn is shown at its end, when its whole route is on the board.
const endOfTurn = (turn) => Math.max(steps.findLastIndex((step) => step.turn <= turn), 0);
const nextTurn = () => endOfTurn(steps[Math.min(current + 1, last)].turn);
const lastTurn = () => endOfTurn(steps[current].turn - 1);

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(index) {
  pause();
  show(index);
}

// A report hides its replay when the reader goes back.
const isInSight = () => document.body.getClientRects().length && innerWidth;

function play() {
  clearInterval(timer);
  timer = setInterval(() => (isInSight() ? show(current + 1) : pause()), 800 / byId("speed").value);
  byId("play").textContent = "Pause";
}

byId("play").onclick = () => {
  if (timer) return pause();
  if (current === last) show(0);
  play();
};
byId("speed").onchange = () => timer && play();
const buttons = { back: () => current - 1, step: () => current + 1, "last-turn": lastTurn, "next-turn": nextTurn };
for (const [id, where] of Object.entries(buttons)) byId(id).onclick = () => jump(where());
byId("slider").oninput = (event) => jump(Number(event.target.value));
document.onkeydown = (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "step", PageUp: "last-turn", PageDown: "next-turn" }[event.key];
  if (!id || event.altKey || event.target.matches("input, select")) return;
  event.preventDefault();
  jump(buttons[id]());
};
show(opening);
