// Keeps a marker's phone from locking between shots. A browser gives plain HTTP no wake lock, but it keeps
// the screen on while a live video plays, so each tap plays one of a single dot for a while.

const AWAKE = 15 * 60 * 1000;

const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
const video = Object.assign(document.createElement("video"), { id: "awake", muted: true, playsInline: true });
let timer;

function stayAwake() {
  if (!video.srcObject) {
    const dot = canvas.getContext("2d");
    video.srcObject = canvas.captureStream();
    video.setAttribute("aria-hidden", "true");
    document.body.append(video);
    // A canvas sends a frame only when it is drawn on.
    setInterval(() => video.paused || dot.fillRect(0, 0, 2, 2), 1000);
  }
  // A phone that refuses only locks as usual.
  video.play().catch(() => {});
  clearTimeout(timer);
  timer = setTimeout(() => video.pause(), AWAKE);
}

addEventListener("click", stayAwake, { capture: true });
