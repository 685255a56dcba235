"""Compiles what a guest needs and Debian does not ship: the model of the header, and lgpio."""

import hashlib
import shutil
import sys

from tests.appliance import roots
from tests.appliance.host import INSIDE, run

LGPIO = "lgpio==0.2.2.0"
"""Raspberry Pi OS has this version. PyPI has no wheel of it for Python 3.13."""

BUILD_LGPIO = """
cd /lgpio/lgpio-*/
swig -python -o wrap.c lgpio.i
aarch64-linux-gnu-gcc -std=gnu11 -O2 -shared -fPIC -pthread -Isrc -I/usr/include/python3.13 \
    wrap.c src/lg*.c src/rgpiod.c -o _lgpio.so
mkdir /lgpio/unfinished
cp lgpio.py _lgpio.so /lgpio/unfinished
mv /lgpio/unfinished /lgpio/built
"""


def header(recipe):
    """Gives the kernel module for the guest's kernel. It is compiled again whenever its source changes."""
    source = (INSIDE / "header.c").read_bytes()
    tree, name = roots.compiler(recipe), f"header-{hashlib.sha256(source).hexdigest()[:8]}"
    built = tree / name / "header.ko"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        built.with_name("header.c").write_bytes(source)
        built.with_name("Kbuild").write_text("obj-m := header.o\n")
        (kernel,) = tree.glob(f"usr/src/linux-headers-*-{recipe.architecture}")
        # Type information for tracing would need another tool, and nothing here reads it.
        options = (f"M=/{name}", "CONFIG_DEBUG_INFO_BTF_MODULES=")
        run("chroot", tree, "make", "-C", f"/usr/src/{kernel.name}", *options, "modules")
    return built


def lgpio_for_arm():
    """Gives a folder with lgpio's two files, cross-compiled from its published source."""
    tree = roots.compiler(roots.TRIXIE_ARM)
    folder = tree / "lgpio"
    if not (folder / "built").exists():
        shutil.rmtree(folder, ignore_errors=True)
        run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary=lgpio", "-d", folder, LGPIO)
        run("tar", "-C", folder, "-xf", next(folder.glob("*.tar.gz")))
        run("chroot", tree, "sh", "-ec", BUILD_LGPIO)
    return folder / "built"
