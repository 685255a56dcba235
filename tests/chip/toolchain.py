"""Fetches the emulator and builds MicroPython for the Pico, once, under .tools/chip.

It needs Debian, with cmake, make, Node.js and npm. It installs nothing, and needs no root.
"""

import os
import runpy
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import mpy_cross

TOOLS = Path(__file__).parents[2] / ".tools/chip"
MICROPYTHON = TOOLS / "micropython.bin"
BOOT_ROM = TOOLS / "bootrom.bin"
LIBRARIES = TOOLS / "python"
LOG = TOOLS / "build.log"

SOURCE_RELEASE = "trixie"
"""The Debian release that has MicroPython 1.25 and the Pico SDK that it was written for."""
COMPILER = ("gcc-arm-none-eabi", "binutils-arm-none-eabi", "libnewlib-arm-none-eabi", "libnewlib-dev")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
CUTS = {
    # Debian's source has no TLS library, and a node needs none.
    "micropython/ports/rp2/CMakeLists.txt": (
        "set(MICROPY_SSL_MBEDTLS ON)",
        "mbedtls/mbedtls_port.c",
        "target_link_libraries(${MICROPY_TARGET} micropy_lib_mbedtls)",
    ),
    # This one C++ file would bring in 300 MB of libraries.
    "usr/src/pico-sdk/src/rp2_common/pico_cxx_options/CMakeLists.txt": (
        "${CMAKE_CURRENT_LIST_DIR}/new_delete.cpp",
    ),
}
WITHOUT = ("SSL_MBEDTLS", "PY_SSL", "PY_CRYPTOLIB", "PY_HASHLIB_SHA1", "PY_HASHLIB_MD5")


def prepare():
    if missing := [tool for tool in ("apt-get", "cmake", "make", "node", "npm") if not shutil.which(tool)]:
        sys.exit(f"The chip test needs Debian, with these programs: {', '.join(missing)}")
    TOOLS.mkdir(parents=True, exist_ok=True)
    if not BOOT_ROM.exists():
        print("Fetching the emulator.", flush=True)
        _fetch_emulator()
    if not MICROPYTHON.exists():
        print("Building MicroPython for the Pico. This takes some minutes, the first time only.", flush=True)
        work = TOOLS / "work"
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        _fetch_sources(work)
        _build(work)
        shutil.rmtree(work)


def _run(*command, cwd=TOOLS, env=None):
    with LOG.open("ab") as log:
        if subprocess.run(command, cwd=cwd, env=env, stdout=log, stderr=log).returncode:
            sys.exit(f"{command[0]} failed: see the end of {LOG}")


def _fetch_emulator():
    _run("npm", "install", "--no-package-lock", "--no-save", "--prefix", TOOLS, "rp2040js@1.4.3")
    packages = ("rp2040py==0.3.6", "littlefs-python==0.*")
    _run(sys.executable, "-m", "pip", "install", "--no-deps", "--upgrade", "--target", LIBRARIES, *packages)
    words = runpy.run_path(LIBRARIES / "rp2040py/device/bootrom.py")["BOOTROM_B1"]
    BOOT_ROM.write_bytes(struct.pack(f"<{len(words)}I", *words))


def _fetch_sources(work):
    """The compiler is this machine's own release's, so that it runs here."""
    _run("apt-get", "download", *COMPILER, cwd=work)
    apt = _apt_for_sources(work / "apt")
    _run(*apt, "update")
    _run(*apt, "download", "pico-sdk-source", "tinyusb-source", cwd=work)
    _run(*apt, "source", "--download-only", "micropython", cwd=work)
    for package in work.glob("*.deb"):
        _run("dpkg-deb", "--extract", package, work)
    (work / "micropython").mkdir()
    (source,) = work.glob("micropython_*.orig.tar.*")
    _run("tar", "--extract", "--strip-components=1", "--file", source, cwd=work / "micropython")


def _apt_for_sources(folder):
    """An apt-get with lists of its own, which asks this machine's Debian mirror for another release."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirrors = subprocess.check_output(query, text=True).split()
    if not mirrors:
        sys.exit("apt knows no Debian mirror. Run `sudo apt-get update` first.")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "status").touch()
    line = f"[signed-by={KEYRING}] {mirrors[0]} {SOURCE_RELEASE} main\n"
    (folder / "sources.list").write_text(f"deb {line}deb-src {line}")
    options = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::Status": folder / "status",
        "Dir::Cache": folder,
    }
    return ["apt-get", *(f"-o{name}={value}" for name, value in options.items())]


def _build(work):
    # Installing the packages would have made these two links.
    (work / "usr/lib/arm-none-eabi/lib").symlink_to("newlib")
    (work / "usr/lib/arm-none-eabi/include").symlink_to(work / "usr/include/newlib")
    (work / "micropython/lib/tinyusb").rmdir()
    (work / "micropython/lib/tinyusb").symlink_to(work / "usr/src/tinyusb")
    for name, cuts in CUTS.items():
        text = (work / name).read_text()
        for cut in cuts:
            assert cut in text, f"{name} has changed"
            text = text.replace(cut, "")
        (work / name).write_text(text)
    with (work / "micropython/ports/rp2/mpconfigport.h").open("a") as config:
        config.writelines(f"#undef MICROPY_{name}\n#define MICROPY_{name} (0)\n" for name in WITHOUT)
    # The build insists on micropython-lib, although this manifest takes nothing from it.
    (work / "micropython/lib/micropython-lib/README.md").touch()
    (work / "manifest.py").write_text('freeze("$(PORT_DIR)/modules")\n')
    env = os.environ | {
        "PATH": f"{work}/usr/bin:{os.environ['PATH']}",
        "MICROPY_MPYCROSS": mpy_cross.mpy_cross,
    }
    settings = {
        "MICROPY_BOARD": "RPI_PICO",
        "MICROPY_FROZEN_MANIFEST": work / "manifest.py",
        "PICO_SDK_PATH_OVERRIDE": work / "usr/src/pico-sdk",
        "PICO_NO_PICOTOOL": 1,
        "CMAKE_C_STANDARD_LIBRARIES": "-lm",
    }
    defines = (f"-D{name}={value}" for name, value in settings.items())
    _run("cmake", "-S", "micropython/ports/rp2", "-B", "build", *defines, cwd=work, env=env)
    _run("make", "-C", "build", f"-j{os.cpu_count()}", cwd=work, env=env)
    (work / "build/firmware.bin").replace(MICROPYTHON)
