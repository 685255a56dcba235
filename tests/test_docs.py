"""The manual's examples run, and its tables and links are true."""

import argparse
import doctest
import importlib
import re
from pathlib import Path

import pytest

from scoreboard import snooker
from scoreboard.cli import COMMANDS
from scoreboard.files.checked_lines import read_line
from scoreboard.model.inputs import Key

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("hardware/*/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md", "scoreboard/snooker/__init__.py"])
def test_the_python_examples(name):
    text = (ROOT / name).read_text(encoding="utf-8").replace('\n"""', "\n\n")
    test = doctest.DocTestParser().get_doctest(
        text, dict(vars(snooker)) if ".py" in name else {}, name, name, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_the_formats_examples(open_table):
    assert snooker.read_sheet(block("formats.md", "snk")).position.winner is snooker.Side.A
    state = open_table().play(block("formats.md", "script")).has(scores=[10, 6]).state
    assert [field for field in state if f"`{field}`" not in page("formats.md")] == []
    assert read_line(block("formats.md", "journal").encode()).kind == "undo"


def test_the_card_shows_the_keys_in_their_places():
    assert re.findall("`([A-Z]+)`", page("card.md"))[: len(Key)] == list(Key.__members__)


def test_the_menu_is_as_listed(open_table):
    answers = open_table().play("MENU").view.question.answers
    assert re.findall(r"^\| (\d) ([^|]+) \|", page("playing.md"), re.MULTILINE) == list(answers)


def test_the_public_surface_is_as_listed():
    listed = dict(re.findall(r"^\| `([a-z]+)` \| (`--.*?`) \|", page("commands.md"), re.MULTILINE))
    assert listed.keys() == COMMANDS.keys() - {"stick", "upkeep"}
    for name, flags in listed.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"scoreboard.cli.{name}").add_arguments(parser)
        assert re.findall("--[a-z-]+", flags) == sorted(set(re.findall("--[a-z-]+", parser.format_usage())))
    names = re.findall(
        r"`(\w+)`",
        " ".join(re.findall(r"^\| (.*?) \|", page("commands.md").split("| Names")[1], re.MULTILINE)),
    )
    assert sorted(names) == sorted(snooker.__all__)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(path):
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', path.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], (
                link
            )
