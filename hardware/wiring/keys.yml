# Keys, OLED, buzzer, USB socket and the optional clock. Every build starts with this sheet.
connectors:
  Pi:
    type: 40-pin header
    show_pincount: false
    pins: [1, 3, 5, 9, 12, 14, 17, 18, 19, 20, 22, 23, 24, 29, 31, 32, 33, 35, 36, 38, 40, 10]
    pinlabels: [3V3, GPIO2, GPIO3, GND, GPIO18, GND, 3V3, GPIO24, GPIO10, GND, GPIO25, GPIO11, GPIO8,
                GPIO5, GPIO6, GPIO12, GPIO13, GPIO19, GPIO16, GPIO20, GPIO21, GPIO15]
  Clock:
    type: DS3231, optional
    show_pincount: false
    pins: [VCC, SDA, SCL, GND]
  Buzzer:
    type: Active module, sounds when high
    show_pincount: false
    pins: [VCC, SIG, GND]
  OLED:
    type: SSD1322, set to 4-wire SPI
    show_pincount: false
    pins: [1, 2, 4, 5, 14, 15, 16]
    pinlabels: [GND, VCC, CLK, DIN, DC, RES, CS]
    notes: Join pins 7 to 13 to pin 1
  Keypad:
    type: 4 by 4 matrix
    show_pincount: false
    pins: [1, 2, 3, 4, 5, 6, 7, 8]
    pinlabels: [ROW1, ROW2, ROW3, ROW4, COL1, COL2, COL3, COL4]
    notes: |-
      ROW1 is the top, COL1 the left.
      From the front, pin 1 is on the left
  Buttons:
    type: The fifth row
    show_pincount: false
    pins: [A, BREAK, CLOCK, B, ROW5]
    notes: |-
      One leg of each button has its own lead.
      ROW5 joins the other legs of all four
  Pi USB: {style: simple, type: Any USB port of the Pi}
  Socket: {style: simple, type: "Panel-mount USB socket, for players' sticks"}
  Pi power: {style: simple, type: The Pi's power socket}
  Supply: {style: simple, type: Official Raspberry Pi supply}

cables:
  Clock leads: {category: bundle, colors: [OG, BU, YE, BK]}
  Buzzer leads: {category: bundle, colors: [OG, VT, BK]}
  OLED leads: {category: bundle, colors: [BK, OG, YE, BU, GN, GY, VT], length: 0.2}
  Keypad leads: {category: bundle, colors: [BN, RD, OG, YE, GN, BU, VT, GY]}
  Button leads: {category: bundle, colors: [GN, BU, VT, GY, WH]}
  USB lead: {category: bundle, colors: [GY]}
  Power lead: {category: bundle, colors: [BK]}

connections:
  - - Pi: [1, 3, 5, 9]
    - Clock leads: [1, 2, 3, 4]
    - Clock: [VCC, SDA, SCL, GND]
  - - Pi: [1, 12, 14]
    - Buzzer leads: [1, 2, 3]
    - Buzzer: [VCC, SIG, GND]
  - - Pi: [20, 17, 23, 19, 18, 22, 24]
    - OLED leads: [1, 2, 3, 4, 5, 6, 7]
    - OLED: [GND, VCC, CLK, DIN, DC, RES, CS]
  - - Pi: [29, 31, 33, 35, 32, 36, 38, 40]
    - Keypad leads: [1, 2, 3, 4, 5, 6, 7, 8]
    - Keypad: [ROW1, ROW2, ROW3, ROW4, COL1, COL2, COL3, COL4]
  - - Pi: [32, 36, 38, 40, 10]
    - Button leads: [1, 2, 3, 4, 5]
    - Buttons: [A, BREAK, CLOCK, B, ROW5]
  - - Pi USB: [1]
    - USB lead: [1]
    - Socket: [1]
  - - Pi power: [1]
    - Power lead: [1]
    - Supply: [1]

tweak: {append: "graph [ranksep=1.6, pad=0.2]"}
