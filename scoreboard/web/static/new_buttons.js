// A button that has just appeared or moved ignores taps, which were meant for what was there before.
// A button that stays where it is keeps working, however fast the balls are tapped.

import { score } from "./stream.js";

const SETTLING = 400;

// This says when each button may be tapped. A button is known by its meaning and its place.
let readyAt = null;

export const isGuarded = (button) => button.hasAttribute("aria-disabled");

// Guards all the buttons in a part of the page that a dialog has just covered or uncovered.
export function guard(part) {
  for (const button of part.querySelectorAll("button")) {
    const until = performance.now() + SETTLING;
    if (part === score) readyAt?.set(identity(button), until);
    guardUntil(button, until);
  }
}

function guardUntil(button, until) {
  if (until <= performance.now()) return;
  button.setAttribute("aria-disabled", true);
  clearTimeout(button.settling);
  button.settling = setTimeout(() => button.removeAttribute("aria-disabled"), until - performance.now());
}

function identity(button) {
  const label = button.dataset.name ?? button.textContent;
  return JSON.stringify([button.dataset, label, button.offsetLeft, button.offsetTop]);
}

score.addEventListener("shown", () => {
  const before = readyAt;
  readyAt = new Map();
  for (const button of score.querySelectorAll("button")) {
    const until = before ? (before.get(identity(button)) ?? performance.now() + SETTLING) : 0;
    readyAt.set(identity(button), until);
    guardUntil(button, until);
  }
});
