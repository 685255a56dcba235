"""The default file and the manual's page say what the records say."""

import re
import tomllib
from pathlib import Path

import pytest

from scoreboard.config.load import DEFAULT_CONFIG, READERS, RECORDS, ConfigError, load
from scoreboard.config.settings import Keys, Settings

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "configuration.md").read_text(encoding="utf-8")
DEFAULTS = {name: record()._asdict() for name, record in RECORDS.items()}


def test_every_setting_has_a_reader():
    assert [type(part) for part in Settings()._replace(panels=Settings().panels[0])] == [*RECORDS.values()]
    assert {name: [*keys] for name, keys in READERS.items()} == {
        name: [*keys] for name, keys in DEFAULTS.items()
    }


def test_the_default_file_only_adds_the_fifth_row():
    assert load(DEFAULT_CONFIG) == Settings(keys=Keys(rows=(*Keys().rows, 15)))


def test_the_default_file_shows_every_default(tmp_path):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", DEFAULT_CONFIG.read_text())
    (tmp_path / "all.toml").write_text(text)
    assert load(tmp_path / "all.toml") == load(DEFAULT_CONFIG)
    tables = tomllib.loads(text)
    # A panel's port has no one default, so the file describes it in words.
    tables["panel"] = [*tables["panel"][0], "port"]
    assert {name: set(keys) for name, keys in tables.items()} == {
        name: set(keys) for name, keys in DEFAULTS.items()
    }


def test_the_page_lists_every_key_with_its_default():
    listed = {}
    for name, section in re.findall(r"(?ms)^## `\[+(\w+)\]+`$(.*?)(?=^## )", PAGE):
        listed[name] = {
            key: READERS[name][key](tomllib.loads(f"value = {value}")["value"]) if value else None
            for key, value in re.findall(r"(?m)^\| `(\w+)` \| (?:`(.*?)` )?\|", section)
        }
    assert listed == DEFAULTS


def test_the_pages_example_loads(tmp_path):
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", PAGE)
    (tmp_path / "example.toml").write_text(example)
    assert [panel.type for panel in load(tmp_path / "example.toml").panels] == ["hdmi"]


def test_the_page_quotes_real_messages(tmp_path):
    path = tmp_path / "config.toml"
    rows = re.findall(r"(?m)^\| `(\[.*?\])` \| `(.*?)` \| `(.*?)` \|$", PAGE)
    assert rows
    for heading, line, message in rows:
        path.write_text(f"{heading}\n{line}\n")
        with pytest.raises(ConfigError) as raised:
            load(path)
        assert str(raised.value) == f"{path}: {message}"
