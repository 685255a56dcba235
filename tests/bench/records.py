"""What 10,000 stored matches cost: start-up, downloads, a page under /records/, and keys meanwhile.

Every figure is from a fresh `scoreboard` process, by the wall clock. With `BENCH_SCALE=0.1` in the
environment there are a tenth as many matches, and the figures are only a guide.

- The matches are 100 different seeded ones, each of three frames played down to the last black, between
  40 named players. The data folders repeat them as hard links, so journals are read from the page cache.
- Start-up is `sim --script` with an empty script, which opens the data folder and resumes its last match.
  The two folders take turns, and the figure is the median of the turns' ratios.
- A download goes to the temporary folder, with every sync, and needs 3 GB free there. A first download
  starts with no index, and so builds it.
- The baseline is the released version, from `git archive`. It and this one take turns at a first download of
  1,000 matches, which the release plays, since it cannot read a later format. The detail gives CPU times too,
  which include the workers'.
- The 1,000 are downloaded before and after the 10,000, and those times are averaged.
- The upgrade is a copy of the program with a comment added to every module.
- The six tables have 500 matches each, and no match in common. Five are on the stick already. The sixth
  downloads for the first time, and then again after one more match, which is the median of three.
- A player's page is asked of a real `scoreboard web`, each time just after a call was saved in the match in
  play. The two servers take turns, and the figure is the ratio of their medians.
- Keys are timed as in board.py, on a board with the 10,000 matches, with and without a first download beside
  it at the stick job's priority.
- Peak memory is the high-water mark of resident memory in the largest of the download's processes.
"""

import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from scoreboard.journal.reader import MATCHES, journal_numbers, journal_path
from scoreboard.journal.store import MatchStore
from scoreboard.model.storage import Entry
from scoreboard.records import index
from scoreboard.records.paths import player_page
from scoreboard.snooker import AMERICAN, INTERNATIONAL
from tests.bench import Figure
from tests.bench.board import _rig
from tests.records.matches import club_steps, rows_of, store_steps
from tests.web.rig import hold_a_port

SCALE = float(os.environ.get("BENCH_SCALE", 1))
FEW, MANY = round(1_000 * SCALE), round(10_000 * SCALE)
DIFFERENT = 100
STARTS = 41
TABLES, ON_A_TABLE = 6, round(500 * SCALE)
PRESSES = 200
TURNS = 3
PAGES_ASKED = 60
RELEASED = "19d7adb"
CHECKOUT = Path(__file__).parents[2]

# For the process itself, `ru_maxrss` would carry over the peak of the one that started it.
COMMAND = """
import os, resource, sys
from scoreboard.cli import main
assert main(sys.argv[1:]) == 0
own = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(sum(os.times()[:4]), max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
"""
PLAY = """
import pathlib, sys
from tests.bench.records import play
for seed in range(int(sys.argv[2])):
    play(pathlib.Path(sys.argv[1]), seed)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(*words, program=CHECKOUT):
    """Runs a command with the `scoreboard` package that is in the folder `program`."""
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", COMMAND, *map(str, words)], cwd=program)
    cpu_seconds, kilobytes = map(float, printed.split()[-2:])
    return Cost(time.perf_counter() - began, cpu_seconds, kilobytes / 1024)


def medians(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def play(data, seed):
    chance = random.Random(seed)
    names = tuple(f"Member {number}" for number in chance.sample(range(40), 2))
    rules = replace(chance.choice([AMERICAN, INTERNATIONAL]), names=names)
    return store_steps(data, rules, club_steps(rules, 3, chance))


def fill(data, journals, count):
    (data / MATCHES).mkdir(parents=True)
    for number in range(1, count + 1):
        os.link(journals[number % len(journals)], journal_path(data, number))
    return data


def start_up(root, none, many):
    script = root / "empty.txt"
    script.touch()
    turns = [
        [run("sim", "--script", script, "--data", data, "--json").seconds for data in (none, many)]
        for _ in range(STARTS)
    ]
    without, with_many = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    ratio = statistics.median(loaded / empty for empty, loaded in turns)
    detail = f"{with_many:.0f} ms against {without:.0f} ms"
    return Figure(f"Start-up, {MANY:,} matches against none", ratio, at_most=1.1, detail=detail)


def first_export(data, stick=None, program=CHECKOUT):
    # The old files are not deleted, because ext4 is slow to make files just after many have gone.
    fresh = Path(tempfile.mkdtemp(dir=data.parent))
    with suppress(FileNotFoundError):
        (data / index.FOLDER).rename(fresh / "old cache")
    stick = stick or fresh / "stick"
    cost = run("export", "--data", data, "--to", stick, program=program)
    # A program that could not read the journals would look very fast.
    assert len(rows_of(stick / "Snooker/matches.csv")) == len(journal_numbers(data))
    return cost


def against_the_release(root):
    (released := root / "released").mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASED, "scoreboard", "tests"], cwd=CHECKOUT)
    subprocess.run(["tar", "x"], input=archive, cwd=released, check=True)
    subprocess.run(
        [sys.executable, "-c", PLAY, released / "played", str(DIFFERENT)], cwd=released, check=True
    )
    few = fill(released / "data", sorted((released / "played" / MATCHES).glob("*.journal")), FEW)
    for program in (released, CHECKOUT):
        compileall.compile_dir(program / "scoreboard", quiet=1)
    turns = [[first_export(few, program=one) for one in (released, CHECKOUT)] for _ in range(TURNS)]
    old, new = map(medians, zip(*turns, strict=True))
    detail = (
        f"{new.seconds:.1f} s against {old.seconds:.1f} s, on {os.cpu_count()} cores; "
        f"CPU {new.cpu_seconds:.1f} s against {old.cpu_seconds:.1f} s"
    )
    return Figure(
        "First export, times as fast as the release's", old.seconds / new.seconds, at_least=2.5, detail=detail
    )


def growth(root, many, few):
    before, first = first_export(few), first_export(many, root / "stick")
    small = medians([before, first_export(few)])
    detail = f"{first.seconds:.1f} s against {small.seconds:.1f} s"
    yield Figure(
        f"Export time, {MANY:,} matches against {FEW:,}",
        first.seconds / small.seconds,
        at_most=11,
        detail=detail,
    )
    detail = f"{first.megabytes:.1f} MB against {small.megabytes:.1f} MB"
    yield Figure(
        f"Export memory, {MANY:,} against {FEW:,}",
        first.megabytes / small.megabytes,
        at_most=1.5,
        detail=detail,
    )
    play(many, DIFFERENT)
    second = run("export", "--data", many, "--to", root / "stick").seconds
    detail = f"{first.seconds:.1f} s against {second:.1f} s"
    yield Figure("First export against one more match", first.seconds / second, at_least=10, detail=detail)
    shutil.rmtree(root / "stick")


def after_an_upgrade(root, few):
    words, turns = ("export", "--data", few, "--to", root / "few"), []
    run(*words)
    upgraded = shutil.copytree(CHECKOUT / "scoreboard", root / "upgraded/scoreboard")
    for _ in range(2 * TURNS + 1):
        for path in upgraded.rglob("*.py"):
            path.write_bytes(path.read_bytes() + b"\n# Upgraded.\n")
        compileall.compile_dir(upgraded, quiet=1, force=True)
        turns.append([run(*words, program=upgraded.parent).cpu_seconds for _ in ("first", "repeat")])
    first, repeat = map(statistics.median, zip(*turns, strict=True))
    # The two do the same work, so the target allows for the machine's noise.
    detail = f"CPU {first:.2f} s against {repeat:.2f} s"
    return Figure("An export after an upgrade, against a repeat", first / repeat, at_most=1.1, detail=detail)


def six_tables(root, journals):
    stick = root / "club"
    stick.mkdir()
    *others, last = (
        fill(root / f"table {table}", journals[table::TABLES], ON_A_TABLE) for table in range(TABLES)
    )
    for data in others:
        alone = run("export", "--data", data, "--to", root / "alone").seconds
        (root / "alone/Snooker").rename(stick / data.name)
    first = run("export", "--data", last, "--to", stick).seconds
    repeats = []
    for seed in range(TURNS):
        play(last, DIFFERENT + seed)
        repeats.append(run("export", "--data", last, "--to", stick).seconds)
    assert len(rows_of(stick / "All tables/matches.csv")) == TABLES * ON_A_TABLE + len(repeats)
    second = statistics.median(repeats)
    detail = f"{first:.1f} s against {second:.2f} s; a first export to an empty stick takes {alone:.1f} s"
    return Figure(
        "First export against one more match, six tables", first / second, at_least=10, detail=detail
    )


@contextmanager
def serving(data):
    """Gives a function that fetches a path from `scoreboard web`, and waits until the page is there."""
    holder = hold_a_port()
    port = holder.getsockname()[1]
    (config := data / "config.toml").write_text(
        f'[web]\nenabled = true\naddress = "127.0.0.1"\nport = {port}'
    )

    def fetch(path):
        deadline = time.monotonic() + 3600
        while time.monotonic() < deadline and server.poll() is None:
            with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", path)
                reply = connection.getresponse()
                if reply.status != 503:
                    assert reply.status == 200, reply.status
                    return reply.read()
            time.sleep(0.5)
        raise TimeoutError(path)

    command = [sys.executable, "-m", "scoreboard", "web", "--data", data, "--config", config]
    with holder, subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.DEVNULL) as server:
        try:
            yield fetch
        finally:
            server.terminate()


def players_page(root, journals):
    rules = replace(AMERICAN, names=("Member 1", "Member 2"))
    path, boards = f"/records/{player_page('Member 1')}", []
    with ExitStack() as stack:
        for count in (DIFFERENT, MANY):
            data = fill(root / f"web {count}", journals, count)
            store = stack.enter_context(closing(MatchStore(data, rules, lambda now: datetime.now(), 0)))
            store.begin(rules, 0)
            assert store.sync()
            fetch = stack.enter_context(serving(data))
            fetch(path)
            boards.append((store, fetch, count, []))
        for call, position in list(club_steps(rules, 3, random.Random(0)))[:PAGES_ASKED]:
            for store, fetch, count, times in boards:
                store.enter(store.head, [Entry(call, position, store.head.position.striker)], 0)
                assert store.sync()
                time.sleep(0.1)
                began = time.perf_counter()
                page = fetch(path)
                times.append(time.perf_counter() - began)
                assert f"Match {count + 1}<".encode() in page
    few, many = (1000 * statistics.median(times) for *_, times in boards)
    detail = f"{many:.1f} ms against {few:.1f} ms"
    return Figure(f"A player's page after a key, {MANY:,} against 100", many / few, at_most=3, detail=detail)


def keys_meanwhile(root, journals):
    # However few the other figures use, the download must outlast the keys.
    data = fill(root / "board/data", journals, 10_000)
    store_steps(data, AMERICAN, [], datetime.now())

    def slow_key():
        _, *seconds = _rig("time_presses", data.parent, "matrix", PRESSES)
        return 1000 * statistics.quantiles(seconds, n=20)[-1]

    quiet = slow_key()
    words = ["export", "--data", data, "--to", root / "board/stick"]
    with subprocess.Popen(["nice", "-n", "10", sys.executable, "-c", COMMAND, *words]) as download:
        try:
            busy = slow_key()
            assert download.poll() is None and (data / index.FOLDER).exists()
        finally:
            download.kill()
    detail = f"{busy:.2f} ms against {quiet:.2f} ms"
    return Figure(
        "Key to last byte at p95, while the index is built", busy / quiet, at_most=1.5, detail=detail
    )


def measure():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder)
        journals = [play(root / "played", seed) for seed in range(DIFFERENT)]
        none, few, many = (fill(root / str(count), journals, count) for count in (0, FEW, MANY))
        yield start_up(root, none, many)
        yield against_the_release(root)
        yield from growth(root, many, few)
        yield after_an_upgrade(root, few)
        yield six_tables(root, journals)
        yield players_page(root, journals)
        yield keys_meanwhile(root, journals)
