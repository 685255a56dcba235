"""What 10,000 stored matches cost: start-up, a download, a second download, and keys meanwhile.

Every figure is from a fresh `scoreboard` process, by the wall clock.

- The matches are 100 different seeded ones, each of three frames played down to the last black, between
  40 named players. The data folders repeat them as hard links, so journals are read from the page cache.
- Start-up is `sim --script` with an empty script, which opens the data folder and resumes its last match.
  The two folders take turns, and the figure is the median of the turns' ratios.
- A download goes to the temporary folder, with every sync, and needs 2 GB free there. While the 10,000 are
  downloaded, the 1,000 are downloaded beside them again and again, and those times are averaged. Both thus
  meet the same load, however it drifts. The second download has the same company.
- Each first download starts with no summary cache, and so builds it.
- The six tables have 500 matches each, and no match in common. Five are on the stick already. The sixth
  downloads for the first time, and then again after one more match, which is the median of three.
- Keys are timed as in board.py, on a board with the 10,000 matches, with and without a first download beside
  it at the stick job's priority.
- Peak memory is the process's own high-water mark of resident memory.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from scoreboard.journal.reader import MATCHES, journal_path
from scoreboard.snooker import AMERICAN, INTERNATIONAL
from scoreboard.stick import summary_cache
from tests.bench import Figure
from tests.bench.board import _rig
from tests.records.matches import club_steps, rows_of, store_steps

FEW, MANY = 1_000, 10_000
DIFFERENT = 100
STARTS = 151
TABLES, ON_A_TABLE = 6, 500
PRESSES = 200

# `ru_maxrss` would carry over the peak of the process that started this one.
COMMAND = """
import sys
from scoreboard.cli import main
assert main(sys.argv[1:]) == 0
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def run(*words):
    """The command's seconds, and its peak memory in MB."""
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", COMMAND, *map(str, words)])
    return time.perf_counter() - began, int(printed.split()[-1]) / 1024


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
        [run("sim", "--script", script, "--data", data, "--json")[0] for data in (none, many)]
        for _ in range(STARTS)
    ]
    without, with_many = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    ratio = statistics.median(loaded / empty for empty, loaded in turns)
    detail = f"{with_many:.0f} ms against {without:.0f} ms"
    return Figure("Start-up, 10,000 matches against none", ratio, at_most=1.1, detail=detail)


def side_by_side(root, many, few):
    """The time and memory of a download of the many, and the means for the few meanwhile."""
    with ThreadPoolExecutor() as pool:
        long = pool.submit(run, "export", "--data", many, "--to", root / "stick")
        short = []
        while not (short and long.done()):
            shutil.rmtree(few / summary_cache.FOLDER, ignore_errors=True)
            short.append(run("export", "--data", few, "--to", tempfile.mkdtemp(dir=root)))
    # The last one ended alone.
    return long.result(), [statistics.mean(column) for column in zip(*short[:-1] or short, strict=True)]


def six_tables(root, journals):
    stick = root / "club"
    stick.mkdir()
    *others, last = (
        fill(root / f"table {table}", journals[table::TABLES], ON_A_TABLE) for table in range(TABLES)
    )
    for data in others:
        alone, _ = run("export", "--data", data, "--to", root / "alone")
        (root / "alone/Snooker").rename(stick / data.name)
    first, _ = run("export", "--data", last, "--to", stick)
    repeats = []
    for seed in range(3):
        play(last, DIFFERENT + seed)
        repeats.append(run("export", "--data", last, "--to", stick)[0])
    assert len(rows_of(stick / "All tables/matches.csv")) == TABLES * ON_A_TABLE + len(repeats)
    second = statistics.median(repeats)
    detail = f"{first:.1f} s against {second:.2f} s; a first export to an empty stick takes {alone:.1f} s"
    return Figure("The same, on a stick with six tables", first / second, at_least=10, detail=detail)


def keys_meanwhile(root, journals):
    data = fill(root / "board/data", journals, MANY)
    store_steps(data, AMERICAN, [], datetime.now())

    def slow_key():
        _, *seconds = _rig("time_presses", data.parent, "matrix", PRESSES)
        return 1000 * statistics.quantiles(seconds, n=20)[-1]

    quiet = slow_key()
    words = ["export", "--data", data, "--to", root / "board/stick"]
    with subprocess.Popen(["nice", "-n", "10", sys.executable, "-c", COMMAND, *words]) as download:
        try:
            busy = slow_key()
            assert download.poll() is None and (data / summary_cache.FOLDER).exists()
        finally:
            download.kill()
    detail = f"{busy:.2f} ms against {quiet:.2f} ms"
    return Figure(
        "Key to last byte at p95, while the cache is built", busy / quiet, at_most=1.5, detail=detail
    )


def measure():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        journals = [play(root / "played", seed) for seed in range(DIFFERENT)]
        none, few, many = (fill(root / str(count), journals, count) for count in (0, FEW, MANY))
        yield start_up(root, none, many)

        (first, many_peak), (few_time, few_peak) = side_by_side(root, many, few)
        detail = f"{first:.1f} s against {few_time:.1f} s"
        yield Figure("Export time, 10,000 matches against 1,000", first / few_time, at_most=11, detail=detail)
        detail = f"{many_peak:.1f} MB against {few_peak:.1f} MB"
        yield Figure("Export memory, 10,000 against 1,000", many_peak / few_peak, at_most=2, detail=detail)

        play(many, DIFFERENT)
        (second, _), _ = side_by_side(root, many, few)
        detail = f"{first:.1f} s against {second:.1f} s"
        yield Figure("First export against one more match", first / second, at_least=10, detail=detail)
        shutil.rmtree(root / "stick")

        yield six_tables(root, journals)
        yield keys_meanwhile(root, journals)
