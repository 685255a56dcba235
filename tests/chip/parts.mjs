// What rp2040js lacks: a UART that takes time, an RS-485 transceiver, and the colour sensor.

const BYTE_NS = 1e10 / 115200;
const [DATA, FLAGS, MASK, RAW, MASKED, CLEAR] = [0x00, 0x18, 0x38, 0x3c, 0x40, 0x44];
const [BUSY, RX_EMPTY, TX_FULL, TX_EMPTY] = [1 << 3, 1 << 4, 1 << 5, 1 << 7];
const [RX_LEVEL, TX_LEVEL, RX_TIMEOUT] = [1 << 4, 1 << 5, 1 << 6];
const [DEPTH, TRIGGER] = [32, 4];

export function after(clock, nanos, action) {
  clock.createAlarm(action).schedule(nanos);
}

// A byte reaches the bus only if the node drives it from the first bit to the last. Meanwhile it is deaf.
export class Transceiver {
  constructor(chip, drive, onByte) {
    Object.assign(this, { chip, drive, onByte, tx: [], rx: [], raw: 0, mask: 0, isBusy: false });
    this.timeout = chip.clock.createAlarm(() => this.rx.length && this.raise(RX_TIMEOUT));
    const uart = (this.uart = chip.uart[0]);
    const [read, write] = [uart.readUint32.bind(uart), uart.writeUint32.bind(uart)];
    uart.readUint32 = (offset) => this.read(offset) ?? read(offset);
    uart.writeUint32 = (offset, value) => this.write(offset, value) || write(offset, value);
  }

  get isDriving() {
    return this.drive.outputEnable && this.drive.outputValue;
  }

  get isTuned() {
    return this.uart.enabled && Math.abs(this.uart.baudRate / 115200 - 1) < 0.02;
  }

  hear(bytes) {
    bytes.forEach((byte, index) =>
      after(this.chip.clock, (index + 1) * BYTE_NS, () => {
        if (this.isDriving || !this.isTuned || this.rx.length === DEPTH) return;
        if (this.rx.push(byte) >= TRIGGER) this.raise(RX_LEVEL);
        this.timeout.schedule(3.2 * BYTE_NS);
      }),
    );
  }

  raise(bits) {
    this.raw |= bits;
    this.chip.setInterrupt(this.uart.irq, !!(this.raw & this.mask));
  }

  lower(bits) {
    this.raw &= ~bits;
    this.raise(0);
  }

  read(offset) {
    if (offset === DATA) {
      const byte = this.rx.shift() ?? 0;
      this.lower((this.rx.length < TRIGGER ? RX_LEVEL : 0) | (this.rx.length ? 0 : RX_TIMEOUT));
      return byte;
    }
    if (offset === FLAGS) {
      const tx = this.tx.length === DEPTH ? TX_FULL : this.tx.length ? 0 : TX_EMPTY;
      return tx | (this.isBusy ? BUSY : 0) | (this.rx.length ? 0 : RX_EMPTY);
    }
    return { [MASK]: this.mask, [RAW]: this.raw, [MASKED]: this.raw & this.mask }[offset];
  }

  write(offset, value) {
    if (offset === DATA) {
      if (this.tx.push(value & 0xff) > TRIGGER) this.lower(TX_LEVEL);
      if (!this.isBusy) this.shiftOut();
    } else if (offset === MASK) {
      this.mask = value;
      this.raise(0);
    } else if (offset === CLEAR) {
      this.lower(this.uart.rawWriteValue);
    }
    return [DATA, MASK, CLEAR].includes(offset);
  }

  shiftOut() {
    this.isBusy = this.tx.length > 0;
    if (!this.isBusy) return;
    const [byte, wasDriving] = [this.tx.shift(), this.isDriving];
    if (this.tx.length === TRIGGER) this.raise(TX_LEVEL);
    after(this.chip.clock, BYTE_NS, () => {
      if (wasDriving && this.isDriving && this.isTuned) this.onByte(byte);
      this.shiftOut();
    });
  }
}

const [ENABLE, ATIME, PERS, CONTROL, ID, STATUS, COUNTS] = [0x00, 0x01, 0x0c, 0x0f, 0x12, 0x13, 0x14];
const SLICE_NS = 300_000;
const SLICES_IN_A_STEP = 8;
const I2C_BYTE_NS = 22_500;
const I2C_TX_EMPTY = 1 << 4;

// A TCS34725. It gathers light in thin slices, so a change of lamp or gain spoils the sample in progress.
// `light()` gives the counts for 4.8 ms at a gain of 4.
export class Sensor {
  constructor(clock, light) {
    Object.assign(this, { clock, light, isConnected: true, registers: new Uint8Array(32) });
    Object.assign(this, { pointer: 0, increment: 0, slice: 0, sums: [0, 0, 0, 0] });
    this.registers[ATIME] = 0xff;
    this.registers[ID] = 0x44;
    this.gather();
  }

  gather() {
    after(this.clock, SLICE_NS, () => this.gather());
    const { registers } = this;
    if ((registers[ENABLE] & 3) !== 3) return;
    // Each cycle begins with one step in which no light is gathered.
    if (++this.slice <= SLICES_IN_A_STEP) return;
    const gain = [1, 4, 16, 60][registers[CONTROL] & 3];
    this.light().forEach((count, channel) => (this.sums[channel] += (count * gain) / 64));
    const steps = 256 - registers[ATIME];
    if (this.slice < SLICES_IN_A_STEP * (steps + 1)) return;
    const counts = this.sums.map((sum) => Math.min(Math.round(sum), 1024 * steps, 0xffff));
    registers.set(new Uint8Array(Uint16Array.from(counts).buffer), COUNTS);
    registers[STATUS] |= registers[ENABLE] & 0x10 && !registers[PERS] ? 0x11 : 0x01;
    Object.assign(this, { slice: 0, sums: [0, 0, 0, 0] });
  }

  attach(i2c) {
    let isCommand = false;
    const later = (action) => after(this.clock, I2C_BYTE_NS, action);
    i2c.onConnect = (address) =>
      later(() => {
        isCommand = true;
        const isHeard = this.isConnected && address === 0x29;
        i2c.completeConnect(isHeard);
        // The real block empties its queue when nothing answers.
        if (!isHeard) i2c.setInterrupts(I2C_TX_EMPTY);
      });
    i2c.onWriteByte = (byte) => {
      if (isCommand) this.command(byte);
      else this.registers[this.advance()] = byte;
      isCommand = false;
      later(() => i2c.completeWrite(true));
    };
    i2c.onReadByte = () => later(() => i2c.completeRead(this.registers[this.advance()]));
  }

  command(byte) {
    if (!(byte & 0x80)) throw new Error(`The sensor was sent ${byte}, which is no command`);
    if (byte === 0xe6) this.registers[STATUS] &= ~0x10;
    else Object.assign(this, { pointer: byte & 0x1f, increment: (byte >> 5) & 1 });
  }

  advance() {
    const register = this.pointer;
    this.pointer = (register + this.increment) & 0x1f;
    return register;
  }
}
