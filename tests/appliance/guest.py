"""A running guest: its screen, its keypad, its USB sockets, a root shell, and its power lead."""

import itertools
import json
import os
import shlex
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

from PIL import Image

from tests.appliance.host import Failure, expect, run

PATIENCE = 120
"""The seconds that the guest has to answer, on an idle machine."""
INSTALL_PATIENCE = 1200


class Stopped(Failure):
    """QEMU has ended, which it also does when the guest restarts itself."""


def wait_for(what, look, patience=PATIENCE):
    """Gives the first true thing that `look` sees. A second counts for less while this machine is busy."""
    waited = 0
    while True:
        began = time.monotonic()
        if seen := look():
            return seen
        if waited > patience:
            raise Failure(f"Waited {patience} s for {what}")
        # Looking takes the guest's time too, so a long wait looks less often.
        time.sleep(min(0.2 + waited / 10, 5))
        waited += (time.monotonic() - began) / max(1, os.getloadavg()[0] / os.cpu_count())


class Guest:
    """Runs `machine`, a command from machines.py. `payload` is its second disk, and is never written."""

    def __init__(self, machine, scratch, payload):
        self._machine, self._scratch, self._payload = machine, scratch, payload
        self._running = ExitStack()
        self.disk = None

    def insert(self, image):
        """Makes this the disk to boot. Writes go to an overlay, which can hold saved states."""
        self.disk = image.with_suffix(".qcow2")
        run("qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", image, self.disk)

    def save_disk(self, name):
        self.sh("sync")
        self._qmp("blockdev-snapshot-internal-sync", device="disk", name=name)

    def go_back_to(self, disk, name):
        self.disk = disk
        run("qemu-img", "snapshot", "-a", name, disk)

    def power_on(self):
        """Returns as soon as the shell answers, which is before the system has finished starting."""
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
        self.sh("mount -r /dev/vdb /mnt")

    def cut_power(self):
        """SIGKILL: whatever the guest has not synced is gone."""
        # Closing a socket's file sends what it still holds, and QEMU may have ended already.
        with suppress(ConnectionError):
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

    def describe(self):
        """Names the system, and checks that it has no network."""
        expect("Network devices", self.sh("ls /sys/class/net").split(), ["lo"])
        facts = self.sh('. /etc/os-release; echo "$PRETTY_NAME"; uname -rm; python3 -V')
        return ", ".join([*facts.splitlines(), "no network device"])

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
            # As much as a Pi Zero 2 W has.
            ("-m", "512"),
            ("-nic", "none"),
            ("-display", "none"),
            ("-drive", f"id=disk,file={self.disk},if=none"),
            ("-device", "virtio-blk-pci,drive=disk"),
            ("-drive", f"id=payload,file={self._payload},if=none,format=raw,readonly=on"),
            ("-device", "virtio-blk-pci,drive=payload"),
            *(
                ("-chardev", f"socket,id={name},path={here}/{name},server=on,wait=off")
                for name in ("monitor", "shell", "pockets")
            ),
            ("-mon", "chardev=monitor,mode=control"),
            ("-serial", f"file:{here}/console.log"),
            ("-device", "virtio-serial-pci"),
            ("-device", "virtserialport,chardev=shell,name=shell"),
            ("-device", "qemu-xhci,p2=8"),
            ("-device", "usb-kbd"),
            ("-device", "usb-serial,chardev=pockets"),
        ]
        words = [*self._machine, "-nodefaults", "-no-reboot", "-S", *itertools.chain(*options)]
        return [str(word) for word in words]

    def _connect(self, name):
        end = self._running.enter_context(socket.socket(socket.AF_UNIX))
        try:
            wait_for("QEMU to start", lambda: end.connect_ex(str(self._scratch / name)) == 0, 30)
        except Failure as failure:
            raise Failure(f"{failure}\n{(self._scratch / 'qemu.log').read_text()}") from None
        end.settimeout(2 * INSTALL_PATIENCE)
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
                raise Stopped(f"The guest stopped:\n{(self._scratch / 'qemu.log').read_text()}")
            data += byte
        return data.removesuffix(ending).decode(errors="replace")
