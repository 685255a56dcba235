"""What 10,000 stored matches cost: start-up, a download, and a second download.

Every figure is from a fresh `scoreboard` process, by the wall clock.

- The matches are 100 different seeded ones, each of three frames played down to the last black, between
  40 named players. The data folders repeat them as hard links, so journals are read from the page cache.
- Start-up is `sim --script` with an empty script, which opens the data folder and resumes its last match.
  The two folders take turns, and the figure is the median of the turns' ratios.
- A download goes to the temporary folder, with every sync, and needs 2 GB free there. While the 10,000 are
  downloaded, the 1,000 are downloaded beside them again and again, and those times are averaged. Both thus
  meet the same load, however it drifts. The second download has the same company.
- Each first download starts with no summary cache, and so builds it.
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
from pathlib import Path

from scoreboard.records import summary_cache
from scoreboard.records.journal import MATCHES, journal_path
from scoreboard.snooker import AMERICAN, INTERNATIONAL
from tests.bench import Figure
from tests.records.matches import club_steps, store_steps

FEW, MANY = 1_000, 10_000
DIFFERENT = 100
STARTS = 151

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
