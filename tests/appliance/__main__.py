import argparse
import shutil
import sys
import tempfile
import textwrap
import time
from contextlib import suppress
from pathlib import Path

from tests.appliance import base, evening, host, payload, wired
from tests.appliance.guest import Guest
from tests.appliance.host import Failure, Skipped

FIRST, EVENING, LAST = evening.STEPS[:2], evening.STEPS[2:-1], evening.STEPS[-1:]
GROUPS = {"evening": EVENING, "wired": wired.STEPS}
STEPS = [*FIRST, *EVENING, *wired.STEPS, *LAST]


def report(verdict, name, started, text):
    first, _, rest = text.rstrip().partition("\n")
    print(f"{verdict:<5}{name:<14}{time.monotonic() - started:4.0f} s  {first}", flush=True)
    if rest:
        print(textwrap.indent(rest, " " * 9), flush=True)


def choose(names):
    """The steps that are named, with those that they build on."""
    named = {step for name in names for step in GROUPS.get(name, [name])} or set(STEPS)
    needed = [step for number, step in enumerate(EVENING) if named & set(EVENING[number:])]
    return [step for step in STEPS if step in {*FIRST, *needed, *named}]


def take_step(player, step, screens):
    """Gives whether it passed."""
    name, started = step.replace("_", " "), time.monotonic()
    try:
        report("ok", name, started, getattr(player, step)())
    except Skipped as reason:
        report("skip", name, started, str(reason))
    except (Failure, OSError) as failure:
        report("FAIL", name, started, str(failure))
        with suppress(Failure, OSError):
            print(player.guest.sh("journalctl --boot --lines=40"), flush=True)
        return False
    finally:
        with suppress(Failure, OSError):
            if picture := player.picture():
                picture.save(screens / f"{STEPS.index(step) + 1:02}-{step}.png")
    return True


def play(guest, scratch, steps, screens):
    shutil.rmtree(screens, ignore_errors=True)
    screens.mkdir()
    on_usb, on_header = evening.Evening(guest, scratch), wired.Wired(guest)
    failed = []
    for step in steps:
        # The wired steps need only the install, so they go on after any other failure.
        can_run = not set(failed) & set(FIRST if step in wired.STEPS else evening.STEPS)
        if can_run and not take_step(on_header if step in wired.STEPS else on_usb, step, screens):
            failed.append(step)
    if failed:
        raise Failure(f"The appliance test failed at {', '.join(failed)}. The screens are in {screens}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.appliance", description="The board in a guest.")
    parser.add_argument("--suite", choices=base.PYTHONS, default="bookworm", help="the guest's Debian")
    parser.add_argument("steps", nargs="*", help=f"only these, of: {' '.join([*GROUPS, *STEPS])}")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - {*GROUPS, *STEPS}:
        parser.error(f"there is no step {min(unknown)}. --help lists them")
    suite = arguments.suite
    host.check_tools()
    began = time.monotonic()
    if not base.folder_of(suite).exists():
        print(f"Building a {suite} guest, which takes a few minutes the first time.", flush=True)
        base.build(suite)
    with tempfile.TemporaryDirectory(prefix="appliance-") as name:
        scratch = Path(name)
        guest = Guest(base.folder_of(suite), scratch, payload.build(scratch, suite))
        report("ok", "build", began, f"a {suite} guest, our wheel and the wheels that it needs")
        try:
            play(guest, scratch, choose(arguments.steps), host.CACHE / f"screens-{suite}")
        finally:
            guest.cut_power()
    print(f"The appliance test passed in {time.monotonic() - began:.0f} s.")


try:
    main()
except Failure as failure:
    sys.exit(str(failure))
