// Sends taps one at a time, in order. Each has an id, so that it can be sent again and still count once.

import { hold, score, watch } from "./stream.js";

const TRIES = 3;
const PATIENCE = 3000;
const REFUSAL_SHOWN = 4000;
const LONGEST_TOUCH = 1500;

const refusal = document.getElementById("refusal");
const pad = document.getElementById("pad");
const number = pad.querySelector("output");
const taps = [];
let refusalTimer, touchTimer;

function tap(fields) {
  if (score.hidden) return refuse("The board is not answering");
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  taps.push({ ...fields, id, seen: score.querySelector("[data-mark]").dataset.mark });
  if (taps.length === 1) sendAll();
}

async function sendAll() {
  // A refusal stays in view even if the taps that were waiting behind it are taken.
  refusal.hidden = true;
  while (taps.length) {
    const reply = await send(taps[0]);
    taps.shift();
    if (!reply) {
      // The taps behind it would make no sense without it.
      taps.length = 0;
      refuse("That tap may not have reached the board. Check the score");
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
      if (reply.status < 500) return { status: reply.status, error: (await reply.json()).error };
    } catch {
      // The network failed, so it is sent again.
    }
    await new Promise((done) => setTimeout(done, 300));
  }
}

function refuse(why) {
  refusal.textContent = why;
  refusal.hidden = false;
  navigator.vibrate?.([60, 60, 60]);
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => (refusal.hidden = true), REFUSAL_SHOWN);
}

function setNumber(digits) {
  number.value = digits.replace(/^0+/, "").slice(0, 3);
  for (const button of pad.querySelectorAll("[data-break]")) {
    button.textContent = score.querySelector(`.side[data-key=${button.dataset.break}]`).dataset.name;
    button.disabled = !number.value;
  }
}

function holdFor(time) {
  hold(true);
  clearTimeout(touchTimer);
  touchTimer = setTimeout(() => hold(false), time);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { key, open, digit, close, break: side } = button?.dataset ?? {};
  if (key) tap({ key });
  if (side) tap({ key: side, number: Number(number.value) });
  if (open === "pad") setNumber("");
  if (open) document.getElementById(open).showModal();
  if (digit !== undefined) setNumber(digit ? number.value + digit : number.value.slice(0, -1));
  if (side || close !== undefined) button.closest("dialog").close();
  hold(false);
});
score.addEventListener("pointerdown", () => holdFor(LONGEST_TOUCH));
score.addEventListener("pointercancel", () => hold(false));

watch();
