// One pocket node on an emulated RP2040: node emulator.mjs TOOLS FLASH ADDRESS
// Each line of input is a JSON list, the name of one of `commands` and its arguments. Each gets one line back.
// Emulated time passes only during `run`.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { Sensor, Transceiver, after } from "./parts.mjs";

const [tools, flashFile, address] = process.argv.slice(2);
const { ConsoleLogger, LogLevel, Simulator, USBCDC } = createRequire(`${tools}/`)("rp2040js");

const [DRIVE, BEAM, LAMP] = [2, 6, 7];
const JUMPERS = [10, 11, 12];
const [WATCHDOG, RING_OSCILLATOR, RESETS] = [0x40058, 0x40060, 0x4000c];
const [WATCHDOG_CONTROL, WATCHDOG_LOAD, RANDOM_BIT, RESET_I2C] = [0x00, 0x04, 0x1c, 1 << 3];

const { clock } = new Simulator();
const scene = { start: 0, lit: [[0, 0, 0, 0]], unlit: [0, 0, 0, 0], isBlocked: false };
const seen = { sent: [], console: "", longestLoop: 0, longestHold: 0, loops: 0, bites: 0 };
let chip, transceiver, hasLetGo;
let seed = 1;

const isLit = () => chip.gpio[LAMP].outputEnable && chip.gpio[LAMP].outputValue;

const sensor = new Sensor(clock, () => {
  if (!isLit()) return scene.unlit;
  return scene.lit[Math.min(Math.floor((clock.nanos - scene.start) / 1e6), scene.lit.length - 1)];
});

function watchWrites(peripheral, watcher) {
  const write = peripheral.writeUint32.bind(peripheral);
  peripheral.writeUint32 = (offset, value) => {
    watcher(offset, value);
    write(offset, value);
  };
}

// The sensor and the ball carry on as they were, as they do when only the Pico is reset.
function reset() {
  // The old chip shares the clock, so its watchdog must be stopped.
  chip?.peripherals[WATCHDOG].writeUint32(WATCHDOG_CONTROL, 0);
  const self = (chip = new Simulator(clock).rp2040);
  chip.logger = new ConsoleLogger(LogLevel.Error);
  chip.loadBootrom(new Uint32Array(Uint8Array.from(readFileSync(`${tools}/bootrom.bin`)).buffer));
  chip.flash.set(readFileSync(flashFile));
  chip.core.PC = 0x10000000;
  chip.onBreak = () => {
    throw new Error(`MicroPython halted. ${seen.console}`);
  };
  new USBCDC(chip.usbCtrl).onSerialData = (data) => (seen.console += Buffer.from(data));
  JUMPERS.forEach((pin, bit) => chip.gpio[pin].setInputValue(!((address >> bit) & 1)));
  chip.gpio[BEAM].setInputValue(!scene.isBlocked);

  chip.peripherals[RING_OSCILLATOR].readUint32 = (offset) => {
    seed = (seed * 48271) % 0x7fffffff;
    return offset === RANDOM_BIT ? (seed >> 8) & 1 : 0xffffffff;
  };

  sensor.attach(chip.i2c[0]);
  watchWrites(chip.peripherals[RESETS], (offset, value) => {
    if (offset === 0 && value & RESET_I2C) Object.assign(chip.i2c[0], { state: 0, busy: false, stop: false });
  });

  let lastByteAt = clock.nanos;
  transceiver = new Transceiver(chip, chip.gpio[DRIVE], (byte) => {
    if (chip === self) seen.sent.push(byte);
    lastByteAt = clock.nanos;
  });
  chip.gpio[DRIVE].addListener(() => {
    if (transceiver.isDriving || !seen.sent.length) return;
    seen.longestHold = Math.max(seen.longestHold, (clock.nanos - lastByteAt) / 1e9);
    hasLetGo = true;
  });

  // The firmware feeds the watchdog once in each turn of its loop. The first two feeds enclose its start.
  let [feeds, fedAt] = [0, 0];
  watchWrites(chip.peripherals[WATCHDOG], (offset) => {
    if (offset !== WATCHDOG_LOAD) return;
    if (++feeds > 2) {
      seen.longestLoop = Math.max(seen.longestLoop, (clock.nanos - fedAt) / 1e9);
      seen.loops++;
    }
    fedAt = clock.nanos;
  });
  chip.peripherals[WATCHDOG].onWatchdogTrigger = () => {
    seen.bites++;
    reset();
  };
}

function block(isBlocked) {
  scene.isBlocked = isBlocked;
  chip.gpio[BEAM].setInputValue(!isBlocked);
}

const commands = {
  reset,
  connect_sensor: (isConnected) => void (sensor.isConnected = isConnected),
  // The light in each coming millisecond with the lamp on, of which the last stays, and the light with it off.
  shine: (lit, unlit) => void Object.assign(scene, { start: clock.nanos, lit, unlit }),
  block(fromMs, toMs) {
    after(clock, 1e6 * fromMs, () => block(true));
    after(clock, 1e6 * toMs, () => block(false));
  },
  // Sends the node these bytes and runs for so long, or until it has answered and let go of the bus.
  run(seconds, hex) {
    const end = clock.nanos + 1e9 * seconds;
    transceiver.hear([...Buffer.from(hex, "hex")]);
    hasLetGo = false;
    while (clock.nanos < end && !(hex && hasLetGo)) {
      const { core } = chip;
      clock.tick(core.waiting ? clock.nanosToNextAlarm : 8 * core.executeInstruction());
    }
    const sent = Buffer.from(seen.sent.splice(0)).toString("hex");
    return { ...seen, sent, isLit: isLit(), now: clock.nanos / 1e9 };
  },
};

reset();
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...details] = JSON.parse(line);
  console.log(JSON.stringify(commands[name](...details) ?? null));
}
