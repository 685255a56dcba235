// Lets the owner drag the table's corners over the camera's picture. The form's fields hold the places.

const view = document.getElementById("view");
const corners = [...document.querySelectorAll(".corner")];
const fieldsOf = (number) => ["x", "y"].map((axis) => document.querySelector(`[name=${axis}${number}]`));

function draw() {
  const places = corners.map((_, number) => fieldsOf(number).map((field) => Number(field.value)));
  corners.forEach((corner, number) => corner.setAttribute("transform", `translate(${places[number]})`));
  view.querySelector("polygon").setAttribute("points", places.join(" "));
}

function pixelOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(view.getScreenCTM().inverse());
  return [x, y];
}

corners.forEach((corner, number) => {
  corner.onpointerdown = (press) => {
    // The cross keeps its distance from the finger, which would otherwise hide it.
    const offsets = pixelOf(press).map((at, axis) => fieldsOf(number)[axis].value - at);
    corner.setPointerCapture(press.pointerId);
    corner.onpointermove = (move) => {
      pixelOf(move).forEach((at, axis) => (fieldsOf(number)[axis].value = Math.round(at + offsets[axis])));
      draw();
    };
  };
  corner.onlostpointercapture = () => (corner.onpointermove = null);
});

if (view) {
  view.closest("form").addEventListener("input", draw);
  draw();
}
