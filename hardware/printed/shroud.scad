// A dark tunnel that clamps on a pocket's ball rail, with a beam across it and a colour sensor above.
// Sizes are in mm. Rails differ: measure yours against the first group before printing.

part = "assembled"; // [assembled, printed, floor]

/* [Table] */
ball = 52.5;
// The rods' thickness, and the distance between the centres of the outer two.
rod = 5;
rod_spacing = 30;
// On a rail of three rods, how far the middle rod's centre is below those of the outer two. Otherwise 0.
middle_rod_drop = 0;

/* [Bought parts] */
// The roof has a seat for each of two sensor boards. The square one is Adafruit's, of 20.3 mm.
long_board = [28, 21];
square_board = 21;
// It leaves the board only a narrow ledge, because parts stand close to the edges.
sensor_window = 18.5;
// Matt white vinyl on the floor gives the sensor something known to look at between balls.
strip = [22, 40];
beam_housing = [21, 11];
beam_hole = 4;

/* [Shroud] */
length = 60;
wall = 4;

/* [Hidden] */
$fn = 48;
r = ball / 2;
// The tunnel runs along z. Heights, along y, are from the plane of the outer rods' centres, where the halves meet.
has_middle_rod = middle_rod_drop > 0;
reach = r + rod / 2;
assert(has_middle_rod || rod_spacing / 2 < reach, "The ball would fall between the rods. Check rod_spacing and middle_rod_drop.");
// The ball rests on whichever rods it meets first.
on_outer_rods = rod_spacing / 2 < reach ? sqrt(pow(reach, 2) - pow(rod_spacing / 2, 2)) : -reach;
centre = has_middle_rod ? max(on_outer_rods, reach - middle_rod_drop) : on_outer_rods;
half_width = max(r + 4, (rod_spacing + rod) / 2) + wall;
roof = centre + r + 8 + wall;
floor_level = min(centre - r - 1.5, -middle_rod_drop - rod / 2 - 0.5);
strip_recess = 0.4;
base = floor_level - wall;

module rods(play = 0) {
    for (side = [-1, 1]) translate([side * rod_spacing / 2, 0]) circle(d = rod + play);
    if (has_middle_rod) translate([0, -middle_rod_drop]) circle(d = rod + play);
}

module on_floor(thickness) translate([-strip.x / 2, floor_level - strip_recess, -strip.y / 2]) cube([strip.x, thickness, strip.y]);

module outline() translate([-half_width, base]) square([2 * half_width, roof - base]);

// Close to the ball at the rods, so that there is something to grip them with, and roomy above.
module bore() hull() {
    translate([0, centre]) circle(r + 1.5);
    translate([0, centre + 4]) circle(r + 4);
}

module shroud() difference() {
    linear_extrude(length, center = true) difference() {
        outline();
        bore();
        rods(0.2);
        // A flat floor faces the sensor. A middle rod lies over it, with the strip showing on both sides.
        translate([-strip.x / 2, floor_level]) square([strip.x, centre - floor_level]);
    }
    on_floor(1);
    translate([0, roof, 0]) {
        cube([sensor_window, 4 * wall, sensor_window], center = true);
        cube([long_board.x, 3, long_board.y], center = true);
        cube([square_board, 5, square_board], center = true);
    }
    // Above the ball's centre, so that light passes between two balls that touch.
    translate([0, centre + 12, 0]) {
        rotate([0, 90, 0]) cylinder(d = beam_hole, h = 3 * half_width, center = true);
        for (side = [-1, 1]) translate([side * half_width, 0, 0]) cube([3, beam_housing.y, beam_housing.x], center = true);
    }
    // Grooves for the two cable ties that hold the halves together.
    for (end = [-1, 1]) translate([0, 0, end * (length / 2 - 9)]) linear_extrude(5, center = true) difference() {
        offset(1) outline();
        offset(2) offset(-3) outline();
    }
}

module half(side) intersection() {
    shroud();
    translate([0, side * (100 + 0.2), 0]) cube(200, center = true);
}

module lower_half_on_rail() {
    color("lightslategray") render() half(-1);
    color("white") on_floor(strip_recess);
    color("goldenrod") linear_extrude(3.2 * length, center = true) rods();
}

if (part == "floor") rotate([90, 0, 0]) lower_half_on_rail();
if (part == "printed") translate([0, 0, length / 2]) {
    half(1);
    translate([0, -8, 0]) half(-1);
}
if (part == "assembled") rotate([90, 0, 0]) {
    color("slategray") render() half(1);
    lower_half_on_rail();
    color("red") translate([0, centre, 1.15 * length]) sphere(r);
}
