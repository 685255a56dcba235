"""Takes a guest through its steps. The disk is saved before each, so that a run can resume at any of them."""

import argparse
import json
import shutil
import sys
import textwrap
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from tests.appliance import host, laptop, machines, payload, steps
from tests.appliance.guest import Guest
from tests.appliance.host import Failure
from tests.appliance.player import Club, Notes

STEPS = {"x86": steps.X86, "arm": steps.ARM}


def report(verdict, name, started, text):
    first, _, rest = text.rstrip().partition("\n")
    print(f"{verdict:<5}{name:<19}{time.monotonic() - started:4.0f} s  {first}", flush=True)
    if rest:
        print(textwrap.indent(rest, " " * 9), flush=True)


def make_guest(kind, scratch):
    if kind == "x86":
        return Guest(machines.x86(), scratch, payload.for_x86(scratch))
    laptop.set_up(scratch)
    second_disk = payload.for_arm(scratch, laptop.later_bundle(scratch, "newer"))
    return Guest(machines.arm(scratch), scratch, second_disk)


def save(club, step):
    """Saves the disk and the notes as they are before this step."""
    name = f"{step}-{time.time_ns()}"
    club.guest.save_disk(name)
    state = {"disk": str(club.guest.disk), "name": name, "notes": asdict(club.notes)}
    (club.scratch / f"before-{step}.json").write_text(json.dumps(state))


def resume(guest, scratch, step):
    state = json.loads((scratch / f"before-{step}.json").read_text())
    guest.go_back_to(Path(state["disk"]), state["name"])
    club = Club(guest, scratch, Notes(**state["notes"]))
    club.power_on()
    guest.sh("systemctl is-system-running --wait || true")
    return club


def take_step(player, step, picture_file):
    started = time.monotonic()
    try:
        report("ok", step, started, getattr(player, step)())
    except (Failure, OSError) as failure:
        report("FAIL", step, started, str(failure))
        with suppress(Failure, OSError, ValueError):
            print(player.guest.sh("journalctl --boot --lines=60"), flush=True)
        raise Failure(f"It failed at {step}. The screen is in {picture_file}") from None
    finally:
        with suppress(Failure, OSError, ValueError):
            if picture := player.picture():
                picture.save(picture_file)


def play(club, groups, names):
    players = {group: group(club) for group in groups.values()}
    for step in names:
        if club.guest.disk:
            save(club, step)
        number = list(groups).index(step) + 1
        take_step(players[groups[step]], step, club.scratch / f"screens/{number:02}-{step}.png")


def main():
    listed = "\n\n".join(textwrap.fill(f"{kind}: {' '.join(names)}") for kind, names in STEPS.items())
    parser = argparse.ArgumentParser(
        prog="python -m tests.appliance", epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("guest", choices=STEPS)
    parser.add_argument("--resume", metavar="STEP", help="start here, on the disk that an earlier run saved")
    parser.add_argument("--until", metavar="STEP", help="stop after this step")
    arguments = parser.parse_args()
    groups, scratch = STEPS[arguments.guest], host.CACHE / f"run-{arguments.guest}"
    names = list(groups)
    first, last = arguments.resume or names[0], arguments.until or names[-1]
    if unknown := {first, last} - set(names):
        parser.error(f"there is no step {min(unknown)}. --help lists them")
    if first == names[0]:
        shutil.rmtree(scratch, ignore_errors=True)
        (scratch / "screens").mkdir(parents=True)
    elif not (scratch / f"before-{first}.json").exists():
        parser.error(f"the last run did not reach {first}")
    host.check_tools()
    began, chosen = time.monotonic(), names[names.index(first) : names.index(last) + 1]
    guest = make_guest(arguments.guest, scratch)
    report("ok", "build", began, "our wheel, and the wheels that it needs")
    try:
        club = Club(guest, scratch, Notes()) if first == names[0] else resume(guest, scratch, first)
        play(club, groups, chosen)
    finally:
        guest.cut_power()
    print(f"{len(chosen)} of {len(names)} steps ran, and passed in {time.monotonic() - began:.0f} s.")


try:
    main()
except Failure as failure:
    sys.exit(str(failure))
