"""Whole frames, from mock pins through the running loop to the picture that the bus bytes make."""

import contextlib
import threading

from scoreboard.app.service import Service
from scoreboard.devices import pins
from scoreboard.devices.panels.display import PanelDisplay
from scoreboard.model.inputs import Key
from scoreboard.screens import open_screen
from scoreboard.snooker import Side
from tests.devices import chips
from tests.devices.chips import shows
from tests.devices.keypad import DirectKeypad, MatrixKeypad
from tests.devices.wires import attach_i2c, attach_spi, wait_until

# Keys come far faster than a player's, so nothing may be taken for a slip or for part of the last stroke.
HASTE = "[limits]\ndouble_press = 0\nsame_stroke = 0\nhabit = 0\n"
COLOURS = "YELLOW GREEN BROWN BLUE PINK BLACK"


class Wall:
    """A running board with keys to press and chips to read."""

    def __init__(self, monkeypatch, folder, keypad, config, panels):
        self.keypad, self.panels, self.views = keypad, panels, []
        (folder / "config.toml").write_text(HASTE + config)
        self.arguments = (folder / "config.toml", folder / "data")
        monkeypatch.setattr(pins, "_open_factory", lambda: keypad.factory)
        # The pins are wired to the keypad and the panel, and must outlast a restart.
        monkeypatch.setattr(keypad.factory, "close", lambda: None)
        show = PanelDisplay.show
        monkeypatch.setattr(PanelDisplay, "show", lambda it, view: (show(it, view), self.views.append(view)))

    @contextlib.contextmanager
    def running(self):
        self.views.clear()
        service = Service(*self.arguments)
        thread = threading.Thread(target=service.run, daemon=True)
        thread.start()
        try:
            wait_until(lambda: len(self.views) >= len(self.panels))
            yield
        finally:
            service.stop()
            thread.join(20)
        assert not any(chip.is_on for chip in self.panels.values())

    def play(self, keys):
        for name in keys.split():
            before = self.views[-1]
            self.keypad.down(Key[name])
            wait_until(lambda before=before: self.views[-1] != before)
            self.keypad.up(Key[name])
            self.keypad.settle()
            assert self.views[-1].tone != "refused", (name, self.views[-1].prompt)

    def check(self, **fields):
        """The view has these fields, and every chip comes to hold its picture."""
        view = self.views[-1]
        assert {name: getattr(view, name) for name in fields} == fields
        for panel, chip in self.panels.items():
            wait_until(lambda panel=panel, chip=chip: any(shows(chip, page) for page in self.pages(panel)))

    def pages(self, panel):
        screen, now = open_screen(panel), 0.0
        while now is not None and now < 60:
            screen.draw(self.views[-1], now)
            yield screen.image
            now = screen.wakes_at


def test_an_american_frame_on_the_matrix_and_an_spi_oled(monkeypatch, tmp_path):
    keypad, chip = MatrixKeypad(), chips.Ssd1322()
    attach_spi(monkeypatch, {(0, 0): (chip, keypad.factory.pin(24))})
    buzzer = keypad.factory.pin(18)
    wall = Wall(monkeypatch, tmp_path, keypad, "", {"ssd1322": chip})
    with wall.running():
        wall.play("NEXT RED BLACK RED PINK")
        wall.check(title="American Snooker", scores=(0, 15), striker=Side.B, reds=13)
        wall.play("FOUL")
        wall.check(scores=(7, 15), striker=Side.A, tone="foul")
        wall.play("RED BLUE " * 6 + "RED PINK UNDO")
        wall.check(scores=(44, 15), on="colour", reds=6)
    with wall.running():
        wall.check(scores=(44, 15), on="colour", reds=6)
        wall.play("BLACK NEXT " + "RED YELLOW " * 6 + COLOURS)
        wall.check(scores=(51, 60), winner=Side.B, frames=(0, 1))
    assert any(state.state for state in buzzer.states)


def test_an_international_frame_on_buttons_and_an_i2c_oled(monkeypatch, tmp_path):
    keypad, chip = DirectKeypad(), chips.Ssd1306()
    attach_i2c(monkeypatch, {0x3C: chip})
    config = '[board]\ngame = "international"\n[keys]\nwiring = "direct"\n'
    config += '[[panel]]\ntype = "ssd1306"\nbus = "i2c"\n'
    wall = Wall(monkeypatch, tmp_path, keypad, config, {"ssd1306": chip})
    with wall.running():
        wall.play("FOUL")
        assert wall.views[-1].question.name == "value"
        wall.check(scores=(0, 0))
        wall.play("BLUE AGAIN")
        wall.check(scores=(0, 5), striker=Side.A)
        for pair in range(1, 16):
            wall.play("RED BLACK")
            wall.check(scores=(8 * pair, 5), remaining=147 - 8 * pair)
        wall.play(COLOURS)
        wall.check(scores=(147, 5), winner=Side.A, high_breaks=(147, 0))
