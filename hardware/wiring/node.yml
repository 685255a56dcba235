# One pocket node. All six are alike but for their address jumpers.
connectors:
  Bus power:
    type: Screw terminals
    show_pincount: false
    pins: [12V, GND]
  Bus data:
    type: Screw terminals
    show_pincount: false
    pins: [A, B]
  Regulator:
    type: R-78E5.0-0.5
    show_pincount: false
    pins: [1, 2, 3]
    pinlabels: [IN, GND, OUT]
    notes: 10 µF from IN to GND
  Pico:
    show_pincount: false
    pins: [1, 2, 3, 4, 6, 7, 8, 9, 10, 13, 14, 15, 16, 18, 36, 38, 39]
    pinlabels: [GP0, GP1, GND, GP2, GP4, GP5, GND, GP6, GP7, GND, GP10, GP11, GP12, GND, 3V3, GND, VSYS]
  Transceiver:
    type: MAX3485, 3.3 V
    show_pincount: false
    pins: [4, 1, 5, 3, 2, 8, 6, 7]
    pinlabels: [DI, RO, GND, DE, /RE, VCC, A, B]
    notes: |-
      10 kΩ from RO to VCC, 10 kΩ from DE to GND,
      100 nF from VCC to GND
  Sensor:
    type: TCS34725 module with a white LED
    show_pincount: false
    pins: [SDA, SCL, GND, LED, VIN]
  Beam:
    type: Emitter and receiver
    show_pincount: false
    pins: [OUT, GND, VCC]
    notes: 10 kΩ from OUT to VCC
  Jumpers:
    type: Header with three links
    notes: Link to GND those that add up to the pocket's number
    show_pincount: false
    pins: [Worth 1, Worth 2, Worth 4, GND]

cables:
  Feed: {category: bundle, colors: [RD, BK], notes: "1N5819 in the red wire,\nits band toward the regulator"}
  Power: {category: bundle, colors: [BK, RD], notes: "1N5819 in the red wire,\nits band toward the Pico"}
  Serial: {category: bundle, colors: [GN, GY, BK, VT, VT, OG]}
  Pair: {category: bundle, colors: [BU, WHBU]}
  Sensor lead: {category: bundle, colors: [BU, YE, BK, WH, OG], length: 0.2}
  Beam lead: {category: bundle, colors: [YE, BK, OG]}
  Address: {category: bundle, colors: [BN, GN, BU, BK]}

connections:
  - - Bus power: [12V, GND]
    - Feed: [1, 2]
    - Regulator: [IN, GND]
  - - Regulator: [GND, OUT]
    - Power: [1, 2]
    - Pico: [38, 39]
  - - Pico: [1, 2, 3, 4, 4, 36]
    - Serial: [1, 2, 3, 4, 5, 6]
    - Transceiver: [DI, RO, GND, DE, /RE, VCC]
  - - Transceiver: [A, B]
    - Pair: [1, 2]
    - Bus data: [A, B]
  - - Pico: [6, 7, 8, 10, 36]
    - Sensor lead: [1, 2, 3, 4, 5]
    - Sensor: [SDA, SCL, GND, LED, VIN]
  - - Pico: [9, 13, 36]
    - Beam lead: [1, 2, 3]
    - Beam: [OUT, GND, VCC]
  - - Pico: [14, 15, 16, 18]
    - Address: [1, 2, 3, 4]
    - Jumpers: [Worth 1, Worth 2, Worth 4, GND]

tweak: {append: "graph [ranksep=1.3, pad=0.2]"}
