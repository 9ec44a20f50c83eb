"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { steps, texts, seats, cards, opening } = data;
const last = steps.length - 1;
const drawers = [showWords, showOptions, showState]; // of a step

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

function addMarks(parent, marks = []) {
  for (const [kind, text, target] of marks) {
    add(parent, "span", { class: `mark ${kind}` }, kind === "card" && target ? `${text} on seat ${target}` : text);
  }
}

// The indexes of the current turn's moves, as far as the current one.
function turnSoFar() {
  const first = steps.findIndex((step) => step.turn === steps[current].turn);
  return Array.from({ length: current + 1 - first }, (_, count) => first + count);
}

// A turn's earlier moves stay in sight, so that going by turns misses no card. A plain drive shows on the board.
function showWords(step) {
  const soFar = turnSoFar().map((index) => steps[index]);
  byId("earlier").replaceChildren();
  for (const earlier of soFar.slice(0, -1).filter((each) => !each.onlyDrives)) {
    const line = add(byId("earlier"), "li");
    addMarks(line, earlier.marks);
    line.append(earlier.text);
  }
  byId("badges").replaceChildren();
  addMarks(byId("badges"), step.marks?.filter(([, text]) => text !== step.shown));
  byId("words").textContent = step.text;
  const played = soFar.flatMap((each) => each.marks ?? []).filter(([kind]) => kind === "card").map(([, name]) => name);
  const known = [...new Set(played)].filter((name) => Object.hasOwn(cards, name) && cards[name]);
  byId("card").textContent = known.map((name) => `${name}: ${cards[name]}.`).join(" ");
}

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
  if (current === last) pause();
}

function moveInAddress() {
  const found = /^#move-(\d+)$/.exec(location.hash);
  return found && Number(found[1]);
}

// Browsers limit how often an address may change. A page within a report or a notebook has none of its own.
let addressTimer = null;
function updateAddress() {
  if (window !== top || addressTimer) return;
  addressTimer = setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", `#move-${current}`);
  }, 350);
}

function goTo(index) {
  show(index);
  updateAddress();
}

function listMoves() {
  if (byId("moves").children.length) return;
  steps.forEach((step, index) => {
    const line = add(byId("moves"), "li");
    if (step.turn !== steps[index - 1]?.turn) add(line, "h3", {}, timeOf(step));
    add(line, "a", { href: `#move-${index}`, "data-move": index }, index);
    addMarks(line, step.marks);
    line.append(step.text);
  });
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
  goTo(index);
}

// A report hides its replay when the reader goes back.
const isInSight = () => document.body.getClientRects().length && innerWidth;

function play() {
  clearInterval(timer);
  timer = setInterval(() => (isInSight() ? goTo(current + 1) : pause()), 800 / byId("speed").value);
  byId("play").textContent = "Pause";
}

byId("play").onclick = () => {
  if (timer) return pause();
  if (current === last) goTo(0);
  play();
};
byId("speed").onchange = () => timer && play();
const buttons = { back: () => current - 1, step: () => current + 1, "last-turn": lastTurn, "next-turn": nextTurn };
for (const [id, where] of Object.entries(buttons)) byId(id).onclick = () => jump(where());
byId("slider").oninput = (event) => jump(Number(event.target.value));
document.onkeydown = (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "step", PageUp: "last-turn", PageDown: "next-turn" }[event.key];
  // The slider's own Page Down goes backwards, so only the list of speeds keeps any of these keys.
  if (!id || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.matches("select") && event.key.startsWith("Arrow")) return;
  event.preventDefault();
  jump(buttons[id]());
};
onhashchange = () => jump(moveInAddress() ?? opening);
// Within a report, such a link would be taken for one of the report's own.
document.onclick = (event) => {
  if (!event.target.dataset?.move || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  jump(Number(event.target.dataset.move));
  scrollTo(0, 0);
};
byId("all").ontoggle = listMoves;
onbeforeprint = () => {
  listMoves();
  byId("all").open = true;
};
