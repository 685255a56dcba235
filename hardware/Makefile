# Rebuilds every picture and printable file from its source.
# Needs graphviz, openscad, xvfb and rsvg-convert, and a Python with wireviz and the scoreboard, whose bin is BIN.

BIN ?= ../.venv/bin
# OpenSCAD draws pictures only with a display.
PICTURE = xvfb-run -a openscad -q --colorscheme=Tomorrow --imgsize=1200,760
SOLID = openscad -q --export-format binstl
THREE_RODS = -D rod_spacing=45 -D middle_rod_drop=11

.PHONY: all
.DELETE_ON_ERROR:

all: $(patsubst %.yml,%.png,$(wildcard wiring/*.yml)) \
	$(addprefix printed/,enclosure.png box.stl front-keypad.stl front-buttons.stl) \
	$(addprefix printed/,shroud.png shroud-floor.png shroud.stl shroud-three-rods.stl) \
	labels/labels.pdf labels/labels.png

wiring/%.png: wiring/%.yml
	$(BIN)/wireviz --format p $<

printed/enclosure.png: printed/enclosure.scad Makefile
	$(PICTURE) --camera=-90,-8,40,28,0,-16,700 -o $@ $<

printed/shroud.png: printed/shroud.scad Makefile
	$(PICTURE) --camera=0,-10,20,62,0,50,360 -o $@ $<

printed/shroud-floor.png: printed/shroud.scad Makefile
	$(PICTURE) $(THREE_RODS) -D 'part="floor"' --camera=0,0,-8,42,0,30,240 -o $@ $<

printed/box.stl: printed/enclosure.scad
	$(SOLID) -D 'part="box"' -o $@ $<

printed/front-%.stl: printed/enclosure.scad
	$(SOLID) -D 'part="front"' -D 'keys="$*"' -o $@ $<

printed/shroud.stl: printed/shroud.scad
	$(SOLID) -D 'part="printed"' -o $@ $<

printed/shroud-three-rods.stl: printed/shroud.scad Makefile
	$(SOLID) $(THREE_RODS) -D 'part="printed"' -o $@ $<

labels/labels.svg: labels/labels.py ../scoreboard/model/inputs.py ../scoreboard/devices/numpad_keys.py
	$(BIN)/python $< > $@

labels/labels.pdf: labels/labels.svg
	SOURCE_DATE_EPOCH=0 rsvg-convert --format pdf --output $@ $<

labels/labels.png: labels/labels.svg
	rsvg-convert --background-color white --width 800 --output $@ $<
