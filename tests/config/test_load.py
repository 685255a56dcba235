import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoreboard.config.load import DEFAULT_CONFIG, READERS, ConfigError, load, salvage
from scoreboard.config.pins import check_wiring, claims
from scoreboard.config.settings import BoardSettings, Buzzer, Keys, Limits, Numpad, Panel, Pockets, Settings
from scoreboard.snooker.rules import GAMES

CLUB = """\
[board]
name = "Café – Bob's"  # the "big" table
game = "international"
[numpad]
enabled = true
[numpad.map]
KEY_TAB = "MENU"
KEY_KP0 = "none"
[buzzer]
type = "passive"
[[panel]]
type = "sh1106"
bus = "i2c"
address = 0x3D
[[panel]]
type = "max7219"
block_orientation = -90
[pockets]
type = "nodes"
port = "/dev/ttyUSB0"
nodes = [1, 2]
[limits]
idle = 600
"""
CLUB_SETTINGS = Settings(
    board=BoardSettings("Café – Bob's", "international"),
    numpad=Numpad(True, (("KEY_TAB", "MENU"), ("KEY_KP0", "none"))),
    buzzer=Buzzer("passive"),
    panels=(Panel("sh1106", "i2c", reset=None, address=0x3D), Panel("max7219")),
    pockets=Pockets("nodes", port="/dev/ttyUSB0", nodes=(1, 2)),
    limits=Limits(idle=600),
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "config.toml"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def test_an_empty_file_is_the_defaults(saved):
    assert load(saved("")) == Settings()


@pytest.mark.parametrize(
    "content",
    [
        CLUB,
        CLUB.encode("utf-8-sig"),
        CLUB.encode("utf-16"),
        CLUB.encode("cp1252"),
        CLUB.replace("\n", "\r\n"),
        CLUB.replace("\n", "\r"),
        CLUB.replace("[board]", "[Board]").replace("sh1106", "SH1106"),
        CLUB.replace("KEY_TAB", "key_tab").replace("MENU", "menu").replace("none", "None"),
        CLUB.replace("block_orientation", "Block-Orientation").replace("[[panel]]", "[[Panel]]", 1),
        CLUB.replace("0x3D", '"0x3d"').replace("600", '"600"').replace("true", '"yes"'),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(saved, content):
    assert load(saved(content)) == salvage(saved(content)) == CLUB_SETTINGS


def test_a_name_keeps_its_own_curly_quotes(saved):
    assert load(saved('[board]\nname = "The “Crucible”"\n')).board.name == "The “Crucible”"


@pytest.mark.parametrize("game", GAMES)
def test_the_config_takes_every_game(saved, game):
    assert load(saved(f"[board]\ngame = '{game}'")).board.game == game


@pytest.mark.parametrize(
    ("name", "path"),
    [("usb-FTDI-if00-port0", "/dev/serial/by-id/usb-FTDI-if00-port0"), ("ttyUSB1", "/dev/ttyUSB1"), ("", "")],
)
def test_an_adapter_may_be_given_by_its_name_alone(saved, name, path):
    assert load(saved(f'[pockets]\ntype = "nodes"\nport = "{name}"')).pockets.port == path


I2C = "[[panel]]\ntype = 'ssd1309'\nbus = 'i2c'\n"
TWENTY = f"[keys]\nwiring = 'direct'\npins = {[*Keys().pins, 7, 8, 9, 10]}\n"
MISTAKES = {
    "[bord]": "[bord]: Unknown table. Did you mean [board]?",
    "[[panels]]": "[panels]: Unknown table. Did you mean [[panel]]?",
    "[xyz]": "Use [board], [keys], [numpad], [buzzer], [[panel]], [pockets], [limits]",
    "game = 'american'": "game: Move it under [board]",
    "colour = 1": "colour: Unknown key. Keys go under a heading",
    "[keys]\nbrightness = 3": "[keys] brightness: Move it under [[panel]]",
    "[keys]\ncolums = [1]": "[keys] colums: Unknown key. Did you mean columns?",
    "[buzzer]\nenabled = false": "[buzzer] enabled: Unknown key. Did you mean type?",
    "[keys]\ntype = 'direct'": "[keys] type: Unknown key. Did you mean wiring?",
    "[numpad.map]\nKEY_TAB = 'MENU'": "[numpad] map: Add enabled = true",
    "[[keys]]": "keys: Write [keys] on a line of its own",
    "panel = 'hdmi'": "panel: Write [[panel]]",
    "panel = []": "panel: Write [[panel]]",
    "[[panel]]\n" * 9: "There are 9. Keep at most 8",
    "[keys]\n[Keys]": "[keys]: Given twice",
    "[buzzer]\npin = 4\nPin = 17": "[buzzer] Pin: Given twice",
    "[board]\nname = ''": "[board] name: Give 1 to 40 characters",
    "[board]\ndata = ''": "[board] data: Give a path",
    "[board]\ndata = '~/scores'": "[board] data: Write the full path",
    '[board]\ndata = "a\\u0000"': "[board] data: Give a path",
    "[buzzer]\npin = true": "[buzzer] pin: Use a GPIO (BCM) number from 2 to 27, not true",
    "[buzzer]\npin = 40": "not 40",
    "[buzzer]\npin = 4.5": "not 4.5",
    "[buzzer]\npin = 0x" + "f" * 9000: "[buzzer] pin: Far too long",
    "[buzzer]\npin = 1": "GPIO 1 is kept for the ID EEPROM",
    "[keys]\nrows = [5, 6, 13]": "[keys] rows: Give 4 or 5 numbers",
    "[keys]\nrows = [5, 6, 13, 19, 15, 14]": "[keys] rows: Give 4 or 5 numbers in",
    "[keys]\ncolumns = [12, 16, 20, 21, 15]": "[keys] columns: Give 4 numbers",
    f"[keys]\nwiring = 'direct'\npins = {list(range(4, 22))}": "[keys] pins: Give 16 or 20 numbers",
    "[pockets]\ntype = 'nodes'\nnodes = []": "[pockets] nodes: Give 1 to 6 numbers",
    "[keys]\nrows = [5, 6, 13, 19, 18]": "[buzzer] pin: GPIO 18 is taken by [keys] rows",
    TWENTY: "[keys] pins: Twenty keys, one to a pin, leave no room for SPI. Wire them as a matrix",
    TWENTY + I2C + "[buzzer]\npin = 8": "[buzzer] pin: GPIO 8 is taken by [keys] pins",
    "[keys]\nrows = [5, 6, 13, 5]": "[keys] rows: 5 is there twice",
    "[numpad]\nenabled = 'maybe'": '[numpad] enabled: Use true or false, not "maybe"',
    "[numpad.map]\nKEY_KP0 = 'UNDOO'": 'map: KEY_KP0: "UNDOO" is unknown. Did you mean "UNDO"?',
    "[numpad.map]\nkp0 = 'UNDO'": '"kp0" is no key name. Use one like KEY_KP0',
    "[limits]\nidle = nan": "[limits] idle: Use 1 to 86400 seconds, not nan",
    "[limits]\nhabit = -1": "[limits] habit: Use 0 to 60 seconds",
    "[pockets]\ntype = 'nodes'\nnodes = [0]": "[pockets] nodes: Use pocket numbers from 1 to 6",
    "[pockets]\nport = '/dev/ttyUSB0'": '[pockets] port: Add type = "nodes"',
    "[[panel]]\naddress = 0x3D": 'address: Add bus = "i2c"',
    "[[panel]]\nbus = 'i2c'\naddress = 0x78": "A module marked 0x78 is at 0x3C",
    "[[panel]]\nbus = 'i2c'": 'bus: An SSD1322 has no I2C. Use "spi", or a type such as "ssd1306"',
    "[[panel]]\ntype = 'ssd1322'\nbus = 'i2c'": "bus: An SSD1322 has no I2C",
    "[[panel]]\ntype = 'max7219'\nbus = 'i2c'": "bus: A MAX7219 is always on SPI",
    "[[panel]]\ntype = 'hdmi'\n[[panel]]\nbrightness = 0": "[[panel]] 2 brightness: Use 1 to 100, not 0",
    # Syntax.
    "[board]\nname = “Club”": 'line 2, name: Use straight "quotes"',
    '[board]\nname = "Club”': 'line 2, name: Use straight "quotes"',
    "[numpad]\nenabled = True": "line 2, enabled: Write true or false in small letters",
    "[limits]\nidle\u00a0= 60": "line 2, idle: Retype the spaces",
    "[board]\n" + "a." * 30_000 + "a = 1": "line 2: Far too many dots",
    "[board]\nname = Club": 'line 2, name: Put text in "quotes"',
    "[board]\nname = 'Club": 'line 2, name: Put text in "quotes"',
    "[board]\nname =": "line 2, name: Give a value",
    "[board]\nname: Club": "line 2, name: Club: Write key = value",
    '[board]\nfont = "C:\\Windows"': "line 2, font: Write / in place of \\",
    "[board": "line 1, [board: Write a heading",
    "[keys]\nrows = [5, 6\n\n# note\nwiring = 'none'": "line 2, rows: Write a list as [1, 2, 3]",
    "[keys]\nrows = 5, 6, 13, 19": "line 2, rows: Write a list",
    "[limits]\nhabit = 0,5": "line 2, habit: Write a plain number",
    "[limits]\nhabit = 1\nhabit = 2\n": "line 3, habit: Given twice",
    "[panel]\n[panel]": "line 2, [panel]: Write [[panel]] for each panel",
    # Wiring.
    "[buzzer]\npin = 5": "[buzzer] pin: GPIO 5 is taken by [keys] rows. Move one; 4 is free",
    "[buzzer]\npin = 9": "GPIO 9 is taken by SPI0",
    "[buzzer]\npin = 7": "GPIO 7 is taken by SPI0 chip select 1",
    "[buzzer]\npin = 24": "GPIO 24 is taken by [[panel]] dc",
    "[buzzer]\npin = 25": "GPIO 25 is taken by [[panel]] reset",
    I2C + "[buzzer]\npin = 3": "GPIO 3 is taken by I2C",
    "[[panel]]\ndc = 25": "[[panel]] reset: GPIO 25 is taken by [[panel]] dc",
    "[[panel]]\nport = 1": "[keys] rows: GPIO 19 is taken by SPI1",
    "[keys]\nwiring = 'none'\n[[panel]]\nport = 1\nchip_select = 2": "GPIO 18 is taken by SPI1 chip select 0",
    "[keys]\nwiring = 'direct'\n[pockets]\ntype = 'beams'": "Move one, or wire the keys as a matrix",
    "[[panel]]\nport = 2": "port: Use 0 or 1 for SPI",
    "[[panel]]\nchip_select = 2": "chip_select: Use 0 or 1 on SPI0",
    I2C + "port = 0": "I2C 0 is kept for the ID EEPROM",
    "[[panel]]\n[[panel]]\ntype = 'max7219'": "[[panel]] 2 chip_select: 0 is taken by panel 1",
    I2C * 2: "[[panel]] 2 address: 0x3C is taken by panel 1",
    "[[panel]]\ntype = 'hdmi'\n" * 2: "[[panel]] 2 device: /dev/fb0 is taken by panel 1",
    # Not a config at all.
    "\0\1\2": "Not a config file",
    "#" * 100_001: "under 100 kB",
    "a = " + "[" * 5000: "line 1, a: Write a list",
}


@pytest.mark.parametrize(("content", "fix"), MISTAKES.items(), ids=list(MISTAKES.values()))
def test_a_mistake_gets_the_file_the_key_and_the_fix(saved, content, fix):
    path = saved(content)
    with pytest.raises(ConfigError) as raised:
        load(path)
    file, _, message = str(raised.value).partition(": ")
    assert file == str(path)
    assert fix in message
    assert len(message) <= 110
    assert salvage(path).panels


@pytest.mark.parametrize(
    "content",
    [
        "[keys]\nwiring = 'direct'",
        "[panel]\ntype = 'hdmi'\n[buzzer]\npin = 10",
        I2C + "[buzzer]\npin = 24",
        "[[panel]]\ntype = 'max7219'\n[buzzer]\npin = 25",
        "[[panel]]\n[[panel]]\nchip_select = 1",
        "[buzzer]\ntype = 'none'\npin = 5",
        "[pockets]\ntype = 'none'\npins = [5, 6, 7, 8, 9, 10]",
    ],
)
def test_only_pins_in_use_can_clash(saved, content):
    assert load(saved(content)) != Settings()


@pytest.mark.parametrize(
    ("more", "reset"),
    [
        ("", None),
        ("reset = 4", 4),
        ("reset = 25\n[[panel]]", 25),
        ("[buzzer]\npin = 25", None),
        ("reset = 25\n[buzzer]\npin = 25", None),
        ("reset = 24\n[[panel]]", None),
    ],
)
def test_an_i2c_panel_has_a_reset_pin_only_if_it_is_given_one_that_is_free(saved, more, reset):
    settings = load(saved(I2C + more))
    assert settings.panels[0].reset == reset
    first = [pin for pin, owner in claims(settings) if owner in ("[[panel]] reset", "[[panel]] 1 reset")]
    assert first == ([reset] if reset else [])
    assert salvage(saved(I2C + more)) == settings


def test_an_i2c_panel_with_no_type_can_still_show_that_mistake(saved):
    assert salvage(saved("[[panel]]\nbus = 'i2c'")).panels == (Panel("ssd1306", "i2c", reset=None),)


@pytest.mark.parametrize(
    ("content", "has_it"),
    [
        ("", False),
        ("[keys]\nwiring = 'direct'\nrows = [5, 6, 13, 19, 15]", False),
        ("[keys]\nwiring = 'none'\nrows = [5, 6, 13, 19, 15]", False),
        ("[keys]\nrows = [5, 6, 13, 19, 15]", True),
        (TWENTY + I2C, True),
        (TWENTY + "[[panel]]\ntype = 'hdmi'", True),
    ],
)
def test_a_board_has_the_fifth_row_only_if_its_config_gives_the_pins(saved, content, has_it):
    assert load(saved(content)).keys.has_fifth_row is has_it


def test_a_file_that_cannot_be_read(tmp_path):
    for path, fix in [(tmp_path / "none.toml", "No such file"), (tmp_path, "It must be a file")]:
        with pytest.raises(ConfigError, match=fix):
            load(path)
        assert salvage(path) == Settings()


@pytest.mark.parametrize(
    ("good", "bad", "change"),
    [
        ('game = "international"', "game = 3", {"board": BoardSettings("Café – Bob's")}),
        ("[limits]", "[limts]", {"limits": Limits()}),
        ("[limits]", "[limits", {}),
        ('"sh1106"', "sh1106", {}),
        ('"sh1106"', "“sh1106”", {}),
        ("block_orientation = -90", "brightness = 900", {}),
        ("nodes = [1, 2]", "nodes = [1, 2", {"pockets": Pockets("nodes", port="/dev/ttyUSB0")}),
        ('"max7219"', '"max7291"', {"panels": CLUB_SETTINGS.panels[:1]}),
        ('type = "passive"', "pin = 2", {"buzzer": Buzzer("none")}),
        ("[buzzer]", "[keys]\nrows = [2, 3, 4, 5]\n[buzzer]", {"keys": Keys("none")}),
    ],
)
def test_salvage_loses_only_what_is_wrong(saved, good, bad, change):
    assert salvage(saved(CLUB.replace(good, bad))) == CLUB_SETTINGS._replace(**change)


def test_salvage_tries_a_monitor_too_when_no_panel_is_left(saved):
    assert salvage(saved("[[panel]]\ntype = 'hmdi'")).panels == (Panel(), Panel("hdmi"))


VALUES = [
    "0",
    "7",
    "-90",
    "1e999",
    "nan",
    "true",
    "''",
    "'i2c'",
    "[]",
    "[[1]]",
    "{a = 1}",
    "2026-01-01",
    "“",
    "[",
]
LINES = [
    *DEFAULT_CONFIG.read_text().splitlines(),
    *(f"{key} = {value}" for keys in READERS.values() for key in keys for value in VALUES),
]
HEADINGS = [f"[{name}]" for name in READERS] + ["[[panel]]", "[numpad.map]", "[panel.type]"]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(HEADINGS) | st.sampled_from(LINES) | st.text(max_size=8), max_size=8))
def test_any_file_loads_or_is_refused_and_always_salvages(saved, lines):
    path = saved("\n".join(lines))
    kept = salvage(path)
    check_wiring(kept)
    assert kept.panels
    try:
        assert load(path) == kept
    except ConfigError as error:
        assert min(str(error)) >= " "
