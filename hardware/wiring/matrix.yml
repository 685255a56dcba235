# The 64x16 LED matrix, on its own supply and behind a level shifter.
connectors:
  Pi:
    type: 40-pin header
    show_pincount: false
    pins: [19, 23, 26, 25]
    pinlabels: [GPIO10, GPIO11, GPIO7, GND]
    notes: 19 and 23 also go to the OLED
  Shifter:
    type: 74AHCT125
    show_pincount: false
    pins: [2, 5, 9, 3, 6, 8, 7, 14]
    pinlabels: [1A, 2A, 3A, 1Y, 2Y, 3Y, GND, VCC]
    notes: |-
      Join pins 1, 4, 10, 12 and 13 to pin 7.
      100 nF from pin 14 to pin 7
  Supply:
    type: 5 V, 6 A
    show_pincount: false
    pins: [GND, 5V]
    notes: Never join its 5V to the Pi's
  Top row:
    type: Two 32x8 MAX7219 modules
    show_pincount: false
    pins: [DIN, CLK, CS, GND, VCC, DOUT]
    notes: 470 µF from VCC to GND
  Bottom row:
    type: Two 32x8 MAX7219 modules
    show_pincount: false
    pins: [DIN, CLK, CS, GND, VCC]
    notes: 470 µF from VCC to GND

cables:
  Pi leads: {category: bundle, colors: [BU, YE, VT, BK], length: 0.2}
  Matrix leads: {category: bundle, colors: [BU, YE, VT, BK, RD], length: 0.5}
  Row leads: {category: bundle, colors: [GN, YE, VT, BK], length: 0.3}
  Top power: {category: bundle, colors: [BK, RD], gauge: 0.75 mm2, notes: T3.15 A fuse in the red wire}
  Bottom power: {category: bundle, colors: [BK, RD], gauge: 0.75 mm2, notes: T3.15 A fuse in the red wire}

connections:
  - - Pi: [19, 23, 26, 25]
    - Pi leads: [1, 2, 3, 4]
    - Shifter: [1A, 2A, 3A, GND]
  - - Shifter: [1Y, 2Y, 3Y, GND, VCC]
    - Matrix leads: [1, 2, 3, 4, 5]
    - Top row: [DIN, CLK, CS, GND, VCC]
  - - Top row: [DOUT, CLK, CS, GND]
    - Row leads: [1, 2, 3, 4]
    - Bottom row: [DIN, CLK, CS, GND]
  - - Supply: [GND, 5V]
    - Top power: [1, 2]
    - Top row: [GND, VCC]
  - - Supply: [GND, 5V]
    - Bottom power: [1, 2]
    - Bottom row: [GND, VCC]

tweak: {append: "graph [ranksep=0.5, pad=0.2]"}
