"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { steps, texts, seats, opening } = data;
const last = steps.length - 1;
const drawers = [showOptions, showState]; // of a step

// Names are the user's, so text only ever goes in through textContent.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const seatLines = seats.map(([name, colour, ink], seat) => {
  const line = add(byId("seats"), "div");
  add(line, "b", { style: `background:${colour};color:${ink}` }, seat + 1);
  add(line, "strong", {}, name);
  return line;
});

let current = 0;
let timer = null;

function showOptions(step) {
  byId("options").replaceChildren();
  if (!step.decisions.length) add(byId("options"), "p", { class: "quiet" }, "There was no choice to make.");
  for (const { seat, decision, options, chosen, scores } of step.decisions) {
    const line = add(byId("options"), "p", {}, `Seat ${seat}, ${decision}: `);
    options.map((text) => texts[text]).forEach((text, index) => {
      add(line, "span", index === chosen ? { class: "chosen" } : {}, text + (scores ? ` (${scores[index]?.toFixed(2) ?? "n/a"})` : ""));
    });
  }
}

// A step that changes nothing has no state of its own.
function showState() {
  const state = steps.slice(0, current + 1).findLast((step) => step.state)?.state ?? [];
  if (byId("state")) byId("state").textContent = state.map((line) => texts[line]).join("\n");
}

function timeOf({ turn, race, raceTurn }) {
  if (race) return `Race ${race} of ${data.races.length}, ${raceTurn ? `turn ${raceTurn}` : "set-up"}`;
  return turn ? `Turn ${turn} of ${steps[last].turn}` : "Set-up";
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const step = steps[current];
  for (const draw of drawers) draw(step);
  byId("slider").value = current;
  byId("turn").textContent = `${timeOf(step)}, move ${current}`;
  data.races?.[step.race - 1].forEach((name, seat) => (seatLines[seat].querySelector("strong").textContent = name));
  byId("words").textContent = step.text;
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
