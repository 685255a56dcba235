// The wall enclosure: a box, and a flat front that carries the OLED and the keys. Sizes are in mm.
// Modules differ between sellers: measure yours against the first group before printing.

part = "assembled"; // [assembled, box, front]
keys = "keypad"; // [keypad, buttons]

/* [Bought parts] */
oled_window = [80, 23];
oled_holes = [95, 28.5];
// How far the glass stands above the module's board.
oled_glass = 3.5;
keypad = [69, 77];
button_hole = 16.3;
button_pitch = 26;
side_button_hole = 30.2;
usb_opening = [16, 9];
usb_screws = 30;

/* [Box] */
size = [160, 190];
depth = 62;
wall = 2.4;
plate = 3;

/* [Hidden] */
$fn = 24;
oled_at = [0, 72];
keys_at = [0, -39];
// The fifth row of keys lies just below the OLED, so that A and B are under the two scores.
fifth_row_y = 35;
side_button_x = 46;
// The Pi's corner hole by its power socket. This leaves room for plugs below it and to its right.
pi_at = [-66, -42];
corners = size - [12, 12];

module four(spacing) for (x = [-1, 1], y = [-1, 1]) translate([x * spacing.x, y * spacing.y] / 2) children();

module rounded(sides, r) offset(r) square(sides - [2 * r, 2 * r], center = true);

module post(height, hole, width = 7) difference() {
    cylinder(d = width, h = height);
    translate([0, 0, max(0, height - 12)]) cylinder(d = hole, h = 13);
}

module grid() translate(keys_at) for (column = [0:3], row = [0:3])
    translate([column - 1.5, 1.5 - row] * button_pitch) children();

module both_sides(x) for (side = [-1, 1]) translate([side * x, fifth_row_y]) children();

// Its own axes: x runs up the wall and y toward the front, so that children are cut through the right side.
module on_right(y, z) translate([size.x / 2 - wall - 1, y, z]) rotate([90, 0, 90]) linear_extrude(wall + 2) children();

module box() {
    difference() {
        linear_extrude(depth) rounded(size, 6);
        translate([0, 0, plate]) linear_extrude(depth) rounded(size - [2 * wall, 2 * wall], 4);
        four([110, 150]) cylinder(d = 4.5, h = 3 * plate, center = true);
        on_right(40, 24) {
            square(usb_opening, center = true);
            for (side = [-1, 1]) translate([side * usb_screws / 2, 0]) circle(d = 3.4);
        }
        // Cables leave below, and those of a wall display above. Both slots pass an HDMI plug.
        for (side = [-1, 1]) translate([-38, side * size.y / 2, plate + 9]) cube([36, 4 * wall, 16], center = true);
        for (x = [0:8:56]) translate([x, 0, 28]) cube([2.5, size.y + 2, 30], center = true);
    }
    four(corners) post(depth, 2.6, 10);
    // Tall posts for a Pi 3, 4 or 5, and short ones for a Zero, which pass under the larger boards.
    translate([pi_at.x, pi_at.y, plate - 0.01]) for (x = [0, 58]) {
        translate([x, 0]) post(7, 2.2, 5.5);
        translate([x, 49]) post(7, 2.2, 5.5);
        for (y = [13, 36]) translate([x, y]) post(4, 2.2, 5.5);
    }
}

// The face is at z = plate, and the OLED's posts hang below z = 0.
module front() {
    linear_extrude(plate) difference() {
        rounded(size, 6);
        four(corners) circle(d = 3.4);
        translate(oled_at) square(oled_window, center = true);
        // The buzzer is stuck behind this hole.
        translate([-66, oled_at.y]) circle(d = 3);
        both_sides(side_button_x) circle(d = side_button_hole);
        both_sides(button_pitch / 2) circle(d = button_hole);
        if (keys == "buttons") grid() circle(d = button_hole);
        else translate(keys_at - [0, keypad.y / 2 + 3]) square([24, 4], center = true);
    }
    translate([oled_at.x, oled_at.y, 0.01]) mirror([0, 0, 1]) four(oled_holes) post(oled_glass + 0.5, 2.2, 5);
}

module fittings() {
    color("black") translate([oled_at.x, oled_at.y, 0.5]) cube([oled_window.x + 4, oled_window.y + 4, 2], center = true);
    translate([0, 0, plate]) {
        color("orange") both_sides(side_button_x) cylinder(d = side_button_hole + 3, h = 6);
        color("white") both_sides(button_pitch / 2) cylinder(d = button_hole + 2, h = 2);
    }
    balls = ["red", "gold", "green", "saddlebrown", "blue", "hotpink", "black"];
    pitch = keys == "buttons" ? button_pitch : keypad.x / 4.2;
    translate([keys_at.x, keys_at.y, plate]) {
        if (keys == "keypad") color("dimgray") linear_extrude(0.8) rounded(keypad, 3);
        for (key = [0:15]) color(key < 7 ? balls[key] : "white")
            translate([key % 4 - 1.5, 1.5 - floor(key / 4)] * pitch)
                linear_extrude(1.5) rounded([14, 14], keys == "buttons" ? 6.9 : 2);
    }
}

if (part == "box") box();
if (part == "front") translate([0, 0, plate]) rotate([0, 180, 0]) front();
if (part == "assembled") {
    color("darkseagreen") box();
    color("green") translate([pi_at.x - 3.5, pi_at.y - 3.5, plate + 7]) cube([85, 56, 1.6]);
    translate([-size.x - 15, 0, depth]) {
        color("darkseagreen") front();
        fittings();
    }
}
