"""The two computers that QEMU emulates, each as the start of a command."""

from tests.appliance import roots
from tests.appliance.host import run

KERNEL_OPTIONS = (
    "ro console=tty1 quiet mitigations=off "
    "systemd.default_timeout_start_sec=900 systemd.default_device_timeout_sec=900"
)
"""The guest keeps real time, and an emulated processor on a busy machine is slow."""
ZERO_2_W = "902120"
"""A board's revision code, from which gpiozero learns its header."""


def x86():
    return [
        "qemu-system-x86_64",
        *("-machine", "q35,i8042=off,sata=off"),
        # The wheel of lgpio uses instructions that the default processor lacks.
        *("-cpu", "Nehalem"),
        *("-vga", "std"),
        *_kernel(roots.BOOKWORM_X86, "root=/dev/vda console=ttyS0"),
    ]


def arm(scratch):
    """Gives QEMU's generic Arm board with a Zero 2 W's processor, and a device tree that calls it a Pi."""
    tree = scratch / "pi.dtb"
    board = ["qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a53"]
    run(*board, "-machine", f"dumpdtb={tree}", "-m", "512", "-nodefaults", "-display", "none")
    run("fdtput", "--type=s", tree, "/", "model", "Raspberry Pi Zero 2 W Rev 1.0")
    run("fdtput", "--auto-path", "--type=x", tree, "/system", "linux,revision", ZERO_2_W)
    # The board's own GPIO chip would take the number that a Pi's header has.
    run("fdtput", "--remove", tree, "/gpio-keys", "/pl061@9030000")
    # udev would spend many seconds of each boot on these empty slots.
    slots = [f"/{node}" for node in run("fdtget", "--list", tree, "/").split() if "virtio_mmio" in node]
    run("fdtput", "--remove", tree, *slots)
    return [
        *board,
        *("-dtb", tree),
        *("-device", "virtio-gpu-pci"),
        *_kernel(roots.TRIXIE_ARM, "root=/dev/vda2 console=ttyAMA0 cgroup_disable=memory"),
    ]


def _kernel(recipe, options):
    boot = roots.system(recipe) / "boot"
    return [
        *("-kernel", next(boot.glob("vmlinuz-*"))),
        *("-initrd", next(boot.glob("initrd.img-*"))),
        *("-append", f"{options} {KERNEL_OPTIONS}"),
    ]
