import importlib
import sys

MODULES = ("drawing", "board", "records", "league", "phones", "camera")

short = 0
for name in sys.argv[1:] or MODULES:
    for figure in importlib.import_module(f"tests.bench.{name}").measure():
        print(figure, flush=True)
        short += not figure.holds
sys.exit(1 if short else 0)
