"""The manual's examples run, and its tables and links are true."""

import argparse
import doctest
import importlib
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from scoreboard import snooker
from scoreboard.cli import COMMANDS
from scoreboard.files.checked_lines import read_line
from scoreboard.model.inputs import Key

ROOT = Path(__file__).parent.parent
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", *MANUAL, *sorted(ROOT.glob("hardware/*/*.md"))]
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))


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


def test_every_item_of_the_menu_is_described_in_order():
    source = (ROOT / "scoreboard/menu/main.py").read_text(encoding="utf-8")
    labels = [label for label in re.findall(r'MenuItem\("([^"]+)"', source) if label != "New game"]
    rows = re.findall(r"^\| (?:\d )?([^|]+) \|", page("playing.md").split("## The menu")[1], re.MULTILINE)
    assert len(labels) > 15
    assert [row for row in rows if row in labels] == labels


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text(encoding="utf-8").split("## Manual")[1]
    assert {ROOT / link for link in re.findall(r"\]\(([^)]+)\)", table)} == set(MANUAL)


def test_the_architecture_has_the_contracts_layers():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    table = page("architecture.md").split("## The packages")[1].split("\n## ")[0]
    rows = [re.findall(r"`(\w+)", row) for row in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)]
    assert rows == [re.findall(r"\w+", layer) for layer in layers]


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/guides/*.md")), ids=lambda path: path.name)
def test_a_guide_names_only_labels_that_the_board_has(path):
    files = [*ROOT.glob("scoreboard/**/*.py"), *ROOT.glob("scoreboard/web/templates/*.html")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    labels = re.findall(r"\*\*(.+?)\*\*", path.read_text(encoding="utf-8"))
    assert [label for label in labels if label not in source and "Pi" not in label.split()] == []


@each_page
def test_the_commands_in_examples_are_accepted(path):
    for block in re.findall(r"```sh\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL):
        for name, words in re.findall(r"^ *(?:sudo |\.venv/bin/)?scoreboard (\w+)(.*)", block, re.MULTILINE):
            parser = argparse.ArgumentParser()
            importlib.import_module(f"scoreboard.cli.{name}").add_arguments(parser)
            parser.parse_args(shlex.split(words, comments=True))


@each_page
def test_the_source_files_that_are_named_exist(path):
    names = re.findall(r"`((?:\w+/)+\w+\.(?:py|sql))`", path.read_text(encoding="utf-8"))
    assert [
        name for name in names if not any((top / name).exists() for top in (ROOT, ROOT / "scoreboard"))
    ] == []


@each_page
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
