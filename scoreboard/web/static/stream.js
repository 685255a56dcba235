// Keeps #score up to date from the page's stream, and hides it whenever it might be out of date.
// It tells the page's other scripts through the events "shown" and "hidden" on #score.

const SILENCE = 6000;
const RETRY = 2000;
const LOST = "The board is not answering. Trying again…";

export const score = document.getElementById("score");
const lost = document.getElementById("lost");
let source, timer, waiting, isHeld;
let heardAt = 0;

export function watch() {
  // A phone that has slept wakes with an old score and a dead connection.
  document.addEventListener("visibilitychange", () => {
    hide("Looking for the board…");
    if (document.hidden) stop();
    else connect();
  });
  addEventListener("pageshow", (event) => event.persisted && connect());
  addEventListener("pagehide", () => {
    hide("Looking for the board…");
    stop();
  });
  // Timers stand still while a computer sleeps, but the date does not.
  setInterval(() => !score.hidden && Date.now() - heardAt > SILENCE && lose(), 1000);
  connect();
}

// While a finger is down the page must stay as it is, or the tap would land on another button.
export function hold(isDown) {
  isHeld = isDown;
  if (!isHeld && waiting) show(waiting);
}

function stop() {
  clearTimeout(timer);
  source?.close();
}

function connect() {
  stop();
  timer = setTimeout(lose, SILENCE);
  source = new EventSource(score.dataset.events);
  source.onmessage = (event) => {
    hear();
    show(JSON.parse(event.data));
  };
  source.addEventListener("alive", hear);
  source.addEventListener("lost", () => {
    hear();
    hide(LOST);
  });
  source.addEventListener("unpaired", () => location.reload());
  source.onerror = () => {
    lose();
    // The stream does not say why it failed. If this phone was unpaired meanwhile, the page itself will.
    fetch(location.href).then((reply) => reply.redirected && location.reload(), () => {});
  };
}

function hear() {
  heardAt = Date.now();
  clearTimeout(timer);
  timer = setTimeout(lose, SILENCE);
}

function lose() {
  stop();
  hide(LOST);
  timer = setTimeout(connect, RETRY);
}

function hide(why) {
  score.dispatchEvent(new Event("hidden"));
  waiting = null;
  score.hidden = true;
  lost.hidden = false;
  lost.textContent = why;
}

// The HTML comes from the board's own templates, which have escaped every name.
function show(html) {
  waiting = isHeld ? html : null;
  if (isHeld) return;
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  const parts = [...fresh.content.children];
  // Parts that are the same stay in place, so a ticking clock does not take the focus from a button.
  if (parts.length !== score.children.length) score.replaceChildren(...parts);
  else [...score.children].forEach((old, at) => old.isEqualNode(parts[at]) || old.replaceWith(parts[at]));
  score.hidden = false;
  lost.hidden = true;
  score.dispatchEvent(new Event("shown"));
}
