"""Builds the Debian trees that the guests come from. They take minutes to make, so each is kept."""

import hashlib
import os
import platform
import shutil
from dataclasses import dataclass

from tests.appliance.host import CACHE, Failure, run

SYSTEM = (
    *("systemd", "systemd-sysv", "udev", "dbus", "kmod", "initramfs-tools", "passwd", "e2fsprogs"),
    *("python3", "python3-venv", "python3-gpiozero", "python3-spidev"),
)
"""What every guest has. As on a Pi, apt's gpiozero is there already, and is too old for the board."""

SHELL_TOOLS = ("base-files", "bash", "dash", "coreutils", "findutils", "grep", "sed", "mawk", "make")

UNUSED_MODULES = (
    *("sound", "drivers/net", "drivers/media", "drivers/infiniband", "drivers/iio", "drivers/staging"),
    *("drivers/gpu/drm/amd", "drivers/gpu/drm/nouveau", "drivers/gpu/drm/radeon", "drivers/gpu/drm/xe"),
)
LEFT_OUT = (
    *(f"/usr/share/{name}/*" for name in ("doc", "man", "locale")),
    *(f"*/lib/modules/*/kernel/{name}/*" for name in UNUSED_MODULES),
)
"""Indexing these under emulation would take minutes."""

BOOT_MODULES = "virtio_pci virtio_blk crc32c_generic ext4"

UNPACK_HEADERS = """
set -e; cd "$1/tmp"; export APT_CONFIG=$MMDEBSTRAP_APT_CONFIG
apt-get download $(apt-cache depends --recurse --important linux-headers-{0}:{0} |
    grep -E '^linux-(headers|kbuild)' | sed '/kbuild/s/:.*//' | sort -u)
for package in *.deb; do dpkg-deb --fsys-tarfile $package | tar -C "$1" --keep-directory-symlink -x; done
"""
"""Asked to install Arm's kernel headers, apt would bring a compiler that runs on Arm, and slowly."""


@dataclass(frozen=True)
class Recipe:
    suite: str
    architecture: str
    packages: tuple[str, ...]
    """What the guest has besides `SYSTEM`."""
    compiler: tuple[str, ...]
    """What runs on this machine to compile for the guest."""
    cached: tuple[str, ...] = ()
    """What is left in apt's cache, so that the installer really installs it, with no network."""


BOOKWORM_X86 = Recipe(
    "bookworm", "amd64", ("linux-image-amd64",), ("gcc", "libelf1"), ("python3-evdev", "kbd")
)
TRIXIE_ARM = Recipe(
    "trixie",
    "arm64",
    (
        "linux-image-arm64",
        "cloud-init",
        "sudo",
        "tzdata",
        "dosfstools",
        "kbd",
        "avahi-daemon",
        "python3-evdev",
    ),
    ("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "libpython3.13-dev:arm64", "swig"),
)


def system(recipe):
    """Gives the guest's tree, which never has a compiler."""
    small_initrd = (
        'mkdir -p "$1/etc/initramfs-tools/conf.d"; cd "$1/etc/initramfs-tools"; '
        "printf 'MODULES=list\\nCOMPRESS=gzip\\nCOMPRESSLEVEL=1\\n' >conf.d/small; "
        f"printf '%s\\n' {BOOT_MODULES} >modules"
    )
    # A hook's apt is this machine's own, and works on the tree.
    apt = "--customize-hook=APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get --yes"
    fill_cache = (f"{apt} clean", f"{apt} -d install {' '.join(recipe.cached)}", "--skip=cleanup/apt")
    return _bootstrap(
        recipe,
        "system",
        "--variant=apt",
        f"--architectures={recipe.architecture}",
        f"--include={','.join(SYSTEM + recipe.packages)}",
        *(f"--dpkgopt=path-exclude={pattern}" for pattern in LEFT_OUT),
        f"--essential-hook={small_initrd}",
        # Asking each package for its questions is slow, and nobody is there to answer.
        '--essential-hook=rm -f "$1/etc/apt/apt.conf.d/70debconf"',
        *(fill_cache if recipe.cached else ()),
    )


def compiler(recipe):
    """Gives a tree of x86 programs that compile for the guest. Unpacking them is enough."""
    return _bootstrap(
        recipe,
        "compiler",
        "--variant=extract",
        f"--architectures={','.join(sorted({'amd64', recipe.architecture}))}",
        f"--include={','.join(SHELL_TOOLS + recipe.compiler)}",
        '--extract-hook=ln -s mawk "$1/usr/bin/awk"',
        f"--extract-hook={UNPACK_HEADERS.format(recipe.architecture)}",
    )


def _bootstrap(recipe, name, *options):
    # A change of recipe gets a new folder.
    digest = hashlib.sha256(repr(options).encode()).hexdigest()[:8]
    tree = CACHE / f"{recipe.suite}-{recipe.architecture}-{name}-{digest}"
    unfinished = tree.with_suffix(".unfinished")
    if not tree.exists():
        if os.geteuid() or platform.machine() != "x86_64":
            raise Failure("Building a guest needs root on an x86-64 machine: run make with sudo.")
        print(f"Building {tree}, which takes a few minutes the first time.", flush=True)
        # A build that was killed may have left this machine's /dev mounted there.
        run("rm", "-rf", "--one-file-system", unfinished)
        unfinished.mkdir(parents=True)
        # By default QEMU emulates pointer authentication, which makes Arm programs three times slower.
        quick = {**os.environ, "QEMU_CPU": "cortex-a53"}
        run("mmdebstrap", *options, recipe.suite, unfinished, *_mirror(), env=quick)
        unfinished.rename(tree)
    return tree


def _mirror():
    """Gives the Debian mirror that this machine uses. With none, mmdebstrap takes its own default."""
    if not shutil.which("apt-get"):
        return []
    return run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[:1]
