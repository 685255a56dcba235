// The switch that speaks each call through the browser's own voice. The board words the calls.

import { score } from "./stream.js";

const toggle = document.getElementById("speak");
const LABEL = toggle.textContent;
const NEEDS_A_TAP = "Tap to hear";
let lastCall = null;

const isOn = () => toggle.getAttribute("aria-checked") === "true";

function say(text) {
  const speech = new SpeechSynthesisUtterance(text);
  speech.lang = "en-GB";
  // A browser stays silent until somebody has touched the page, so the switch asks for a tap.
  speech.onerror = ({ error }) => error === "not-allowed" && (toggle.textContent = NEEDS_A_TAP);
  speech.onstart = () => (toggle.textContent = LABEL);
  speechSynthesis.speak(speech);
}

// A browser that refuses all storage throws, and the switch then works without being remembered.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

if ("speechSynthesis" in window) {
  toggle.hidden = false;
  toggle.setAttribute("aria-checked", withStorage((storage) => storage.getItem("speak")) === "true");
  toggle.addEventListener("click", () => {
    toggle.setAttribute("aria-checked", !isOn() || toggle.textContent === NEEDS_A_TAP);
    toggle.textContent = LABEL;
    withStorage((storage) => storage.setItem("speak", isOn()));
    if (isOn()) say("Calls on");
    else speechSynthesis.cancel();
  });
  // Safari lets a page speak only after it has once spoken during a tap.
  document.addEventListener("click", ({ target }) => target !== toggle && isOn() && say(""), { once: true });
  // The call that a page finds when it connects is old news.
  score.addEventListener("hidden", () => (lastCall = null));
  score.addEventListener("shown", () => {
    const call = score.querySelector("[data-call]");
    if (isOn() && lastCall !== null && call.dataset.call !== lastCall) say(call.textContent);
    lastCall = call.dataset.call;
  });
}
