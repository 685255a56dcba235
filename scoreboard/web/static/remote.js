// Sends taps one at a time, in order. Each has an id, so that it can be sent again and still count once.

import "./awake.js";
import "./speech.js";
import { guard, isGuarded } from "./new_buttons.js";
import { hold, score, watch } from "./stream.js";

const TRIES = 3;
const PATIENCE = 3000;
const NOT_SAVING = 507;
const LONGEST_TOUCH = 1500;
const MOST_DIGITS = 4;

const refusal = document.getElementById("refusal");
const lostTap = document.getElementById("lost-tap");
const pad = document.getElementById("pad");
const taps = [];
let number = "";
let touchTimer;

function tap(fields) {
  if (score.hidden) return warn(lostTap);
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  taps.push({ ...fields, id, seen: score.querySelector("[data-mark]").dataset.mark });
  if (taps.length === 1) sendAll();
}

async function sendAll() {
  while (taps.length) {
    const reply = await send(taps[0]);
    taps.shift();
    if (!reply) {
      // The taps behind it would make no sense without it.
      taps.length = 0;
      warn(lostTap);
    } else if (reply.status === 401) location.reload();
    else if (reply.error) refuse(reply.error);
  }
}

async function send(fields) {
  for (let tried = 0; tried < TRIES; tried++) {
    const giveUp = new AbortController();
    setTimeout(() => giveUp.abort(), PATIENCE);
    try {
      const reply = await fetch("/api/keys", { method: "POST", body: JSON.stringify(fields), signal: giveUp.signal });
      if (reply.status < 500 || reply.status === NOT_SAVING) return { status: reply.status, error: (await reply.json()).error };
    } catch {
      // The network failed, so it is sent again.
    }
    await new Promise((done) => setTimeout(done, 300));
  }
}

function refuse(why) {
  refusal.textContent = why;
  warn(refusal);
}

// A refusal stays until the next tap, and the warning of a lost tap until its own button is tapped.
function warn(warning) {
  warning.hidden = false;
  navigator.vibrate?.([60, 60, 60]);
}

function setNumber(digits) {
  number = digits.replace(/^0+/, "").slice(0, MOST_DIGITS);
  for (const output of document.querySelectorAll("output")) output.value = number;
  for (const button of document.querySelectorAll("[data-break]")) {
    const side = score.querySelector(`.side[data-key=${button.dataset.break}]`);
    if (side) button.textContent = side.dataset.name;
    // In practice only one side is a player.
    button.hidden = Boolean(side?.disabled);
    button.disabled = !number;
  }
}

function holdFor(time) {
  hold(true);
  clearTimeout(touchTimer);
  touchTimer = setTimeout(() => hold(false), time);
}

function act(button) {
  const { key, item, visit, open, digit, close, break: whose } = button.dataset;
  refusal.hidden = true;
  if (lostTap.contains(button)) lostTap.hidden = true;
  if (key) tap({ key });
  if (item || visit) tap({ key: "MENU", item: item ?? Number(visit) });
  if (whose) tap({ key: whose, number: Number(number) });
  if (whose || open) setNumber("");
  if (digit !== undefined) setNumber(digit ? number + digit : number.slice(0, -1));
  if (open) {
    document.getElementById(open).showModal();
    guard(document.getElementById(open));
  }
  if ((whose || close !== undefined) && button.closest("dialog")) {
    button.closest("dialog").close();
    guard(score);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button && !isGuarded(button)) act(button);
  hold(false);
});
score.addEventListener("shown", () => setNumber(pad.open || score.querySelector("output") ? number : ""));
score.addEventListener("pointerdown", () => holdFor(LONGEST_TOUCH));
score.addEventListener("pointercancel", () => hold(false));

watch();
