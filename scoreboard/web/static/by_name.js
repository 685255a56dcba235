// Pairs under the board's name if a picture loads from there, and otherwise under the present address.

const PATIENCE = 2500;

const link = document.getElementById("pair");
const picture = new Image();
const timer = setTimeout(() => go(link.href), PATIENCE);

function go(address) {
  clearTimeout(timer);
  picture.onload = picture.onerror = null;
  location.replace(address);
}

picture.onload = () => go(link.dataset.byName);
picture.onerror = () => go(link.href);
picture.src = `${link.dataset.byName}?try`;
