"use strict";
const byId = (id) => document.getElementById(id);
const { steps, spots, verges, colours, inks, route, seats, symbolColour } = JSON.parse(byId("data").textContent);
const last = steps.length - 1;

// Names are the user's, so text only ever goes in through textContent.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const cars = seats.map((name, seat) => {
  const label = add(byId("seats"), "span");
  add(label, "b", { style: `background:${colours[seat]};color:${inks[seat]}` }, seat + 1);
  label.append(name);
  const car = add(byId("cars"), "g");
  const nose = add(car, "path", { d: "M0,-.68 L.3,-.15 H-.3 Z", fill: colours[seat] });
  add(car, "circle", { r: 0.42, fill: colours[seat] });
  add(car, "text", { "font-size": 0.55, fill: inks[seat] }, seat + 1);
  return { car, nose };
});

const race = byId("race");
const progress = (car) => 1 - car.steps_left / route;
const lowest = steps.reduce((low, step) => Math.min(low, ...step.cars.map(progress)), 0);
const chartX = (index) => 60 + (770 * index) / last;
const chartY = (share) => 215 - (200 * (share - lowest)) / (1 - lowest);
for (const [share, text] of [[0, "start"], [0.5, "halfway"], [1, "finish"]]) {
  add(race, "line", { x1: 60, x2: 830, y1: chartY(share), y2: chartY(share), stroke: "#ddd" });
  add(race, "text", { x: 54, y: chartY(share) + 4, "text-anchor": "end" }, text);
}
for (let part = 0; part <= 4; part++) {
  const index = Math.round((last * part) / 4);
  add(race, "text", { x: chartX(index), y: 238, "text-anchor": "middle" }, `turn ${steps[index].turn}`);
}
seats.forEach((_, seat) => {
  const points = steps.map((step, index) => `${chartX(index)},${chartY(progress(step.cars[seat]))}`);
  add(race, "polyline", { points: points.join(" "), fill: "none", stroke: colours[seat], "stroke-width": 2 });
});
// Lines end in their seat's number, pushed apart where the finish is close.
let labelY = 0;
for (const seat of [...seats.keys()].sort((a, b) => steps[last].cars[a].steps_left - steps[last].cars[b].steps_left)) {
  labelY = Math.max(labelY + 13, chartY(progress(steps[last].cars[seat])) + 4);
  add(race, "text", { x: 836, y: labelY }, seat + 1);
}
const cursor = add(race, "line", { y1: 10, y2: 220, stroke: "#1f2328", "stroke-dasharray": "4 3" });

let current = 0;
let timer = null;

function showOptions(step) {
  byId("options").replaceChildren();
  byId("marks").replaceChildren();
  if (!step.decisions.length) add(byId("options"), "p", { class: "quiet" }, "There was no choice to make.");
  for (const { seat, decision, options, cells, chosen, scores } of step.decisions) {
    const line = add(byId("options"), "p", {}, `Seat ${seat}, ${decision}: `);
    options.forEach((text, index) => {
      add(line, "span", index === chosen ? { class: "chosen" } : {}, text + (scores ? ` (${scores[index]?.toFixed(2) ?? "n/a"})` : ""));
      if (cells[index] === null) return;
      const [cx, cy] = spots[cells[index]];
      add(byId("marks"), "circle", { cx, cy, r: 0.2, fill: "none", stroke: colours[seat - 1], "stroke-width": 0.07 });
    });
  }
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const step = steps[current];
  byId("symbols").replaceChildren();
  for (const [cell, symbol] of step.symbols) {
    const [x, y] = spots[cell];
    add(byId("symbols"), "rect", { x: x - 0.45, y: y - 0.45, width: 0.9, height: 0.9, fill: symbolColour });
    add(byId("symbols"), "text", { x, y, "font-size": 0.5 }, symbol);
  }
  step.cars.forEach(({ cell, off, heading, out }, seat) => {
    cars[seat].car.style.display = out ? "none" : "";
    const [x, y] = (off ? verges : spots)[cell];
    cars[seat].car.style.transform = `translate(${x}px, ${y}px)`;
    cars[seat].nose.setAttribute("transform", heading === null ? "scale(0)" : `rotate(${90 * heading})`);
  });
  byId("slider").value = current;
  byId("turn").textContent = `${step.turn ? `Turn ${step.turn}` : "Set-up"}, step ${current}`;
  byId("shown").textContent = step.shown;
  byId("words").textContent = step.text;
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, chartX(current));
  showOptions(step);
  if (current === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(index) {
  pause();
  show(index);
}

byId("play").onclick = () => {
  if (timer) return pause();
  if (current === last) show(0);
  timer = setInterval(() => show(current + 1), 800);
  byId("play").textContent = "Pause";
};
byId("step").onclick = () => jump(current + 1);
byId("back").onclick = () => jump(current - 1);
byId("slider").oninput = (event) => jump(Number(event.target.value));
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== byId("slider")) jump(current + by);
};
show(0);
