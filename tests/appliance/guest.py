"""A running guest: its screen, its keypad, its USB sockets, a root shell, and its power lead."""

import json
import shlex
import socket
import subprocess
import time
from contextlib import ExitStack

from PIL import Image

from tests.appliance.host import Failure, run

PATIENCE = 300
"""Seconds. QEMU emulates the processor, perhaps on a busy machine."""
SLOW_START = f"systemd.default_timeout_start_sec={2 * PATIENCE}"


def wait_for(what, look, patience=PATIENCE):
    """Gives the first true thing that `look` sees."""
    deadline = time.monotonic() + patience
    while not (seen := look()):
        if time.monotonic() > deadline:
            raise Failure(f"Waited {patience} s for {what}")
        time.sleep(0.2)
    return seen


class Guest:
    """Writes go to an overlay in `scratch`, so the base stays clean. `payload` is its second disk."""

    def __init__(self, base, scratch, payload):
        self._base, self._scratch, self._payload = base, scratch, payload
        self._running = ExitStack()
        run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", base / "disk.img", scratch / "disk.qcow2")

    def power_on(self):
        with (self._scratch / "qemu.log").open("ab") as log:
            qemu = subprocess.Popen(self._command(), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._running.callback(qemu.wait)
        self._running.callback(qemu.kill)
        self._monitor, self._shell = (self._as_file(self._connect(name)) for name in ("monitor", "shell"))
        # The adapter appears in the guest only once this end is connected.
        self.pocket_wire = self._connect("pockets")
        self._monitor.readline()
        self._qmp("qmp_capabilities")
        self._qmp("cont")
        self._read_until(b"listening\n")
        self._send(self._shell, "export SYSTEMD_COLORS=0 SYSTEMD_PAGER=")
        self.sh("systemctl is-system-running --wait || true")
        wait_for("the USB devices", lambda: self.sh("grep Keyboard /proc/bus/input/devices || true"))

    def cut_power(self):
        """SIGKILL: whatever the guest has not synced is gone."""
        self._running.close()

    def sh(self, script, status=0):
        """Runs as root, and gives all that it printed. A `status` of None takes any."""
        self._send(self._shell, f"sh -ec {shlex.quote(script)} </dev/null 2>&1; printf '\\0%d\\0' $?")
        output, found = self._read_until(b"\0"), int(self._read_until(b"\0"))
        if status not in (None, found):
            raise Failure(f"`{script}` ended with status {found} in the guest:\n{output}")
        return output

    def service(self, name):
        """One of the properties that systemd keeps for the board."""
        return self.sh(f"systemctl show --value --property={name} scoreboard").strip()

    def press(self, *keys):
        """`keys` are QEMU's names. Both edges go at once, so a slow guest never sees a held key."""
        key_events = [
            {"type": "key", "data": {"down": is_down, "key": {"type": "qcode", "data": key}}}
            for is_down in (True, False)
            for key in keys
        ]
        self._qmp("input-send-event", events=key_events)

    def screen(self):
        path = self._scratch / "screen.ppm"
        self._qmp("screendump", filename=str(path))
        with Image.open(path) as image:
            return image.convert("RGB")

    def plug_stick(self, image):
        file = {"driver": "file", "filename": str(image)}
        self._qmp("blockdev-add", driver="raw", file=file, **{"node-name": image.stem})
        self._qmp("device_add", driver="usb-storage", id=image.stem, drive=image.stem, removable=True)

    def pull_stick(self, image):
        self._qmp("device_del", id=image.stem)
        wait_for("the stick to go", lambda: "usb" not in self.sh("lsblk -no TRAN"))
        self._qmp("blockdev-del", **{"node-name": image.stem})

    def _command(self):
        here = self._scratch
        options = [
            ("-machine", "q35,accel=tcg,i8042=off,sata=off"),
            # The wheel of lgpio uses instructions that the default processor lacks.
            ("-cpu", "Nehalem"),
            # As much as a Pi Zero 2 W has.
            ("-m", "512"),
            ("-nic", "none"),
            ("-display", "none"),
            ("-vga", "std"),
            ("-kernel", self._base / "vmlinuz"),
            ("-initrd", self._base / "initrd.img"),
            ("-append", f"root=/dev/vda ro console=ttyS0 console=tty1 quiet mitigations=off {SLOW_START}"),
            ("-drive", f"file={here}/disk.qcow2,if=virtio"),
            ("-drive", f"file={self._payload},if=virtio,format=raw,readonly=on"),
            *(
                ("-chardev", f"socket,id={name},path={here}/{name},server=on,wait=off")
                for name in ("monitor", "shell", "pockets")
            ),
            ("-mon", "chardev=monitor,mode=control"),
            ("-serial", f"file:{here}/console.log"),
            ("-serial", "chardev:shell"),
            ("-device", "qemu-xhci,p2=8"),
            ("-device", "usb-kbd"),
            ("-device", "usb-serial,chardev=pockets"),
        ]
        return ["qemu-system-x86_64", "-nodefaults", "-S", *(str(word) for pair in options for word in pair)]

    def _connect(self, name):
        end = self._running.enter_context(socket.socket(socket.AF_UNIX))
        try:
            wait_for("QEMU to start", lambda: end.connect_ex(str(self._scratch / name)) == 0, 30)
        except Failure as failure:
            raise Failure(f"{failure}\n{(self._scratch / 'qemu.log').read_text()}") from None
        end.settimeout(6 * PATIENCE)
        return end

    def _as_file(self, end):
        return self._running.enter_context(end.makefile("rwb"))

    def _send(self, file, line):
        file.write(f"{line}\n".encode())
        file.flush()

    def _qmp(self, command, **arguments):
        self._send(self._monitor, json.dumps({"execute": command, "arguments": arguments}))
        while "event" in (answer := json.loads(self._monitor.readline())):
            pass
        if "error" in answer:
            raise Failure(f"QEMU refused {command}: {answer['error']['desc']}")

    def _read_until(self, ending):
        data = bytearray()
        while not data.endswith(ending):
            if not (byte := self._shell.read(1)):
                raise Failure(f"The guest stopped:\n{(self._scratch / 'qemu.log').read_text()}")
            data += byte
        return data.removesuffix(ending).decode(errors="replace")
