import io
import random
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest

from scoreboard.club.roster_file import NoPlayersError, read_file
from scoreboard.model.member import Member
from scoreboard.snooker import UnreadableError
from tests.club.workbooks import with_xml, workbook, zipped

SAVED = Path(__file__).parents[1] / "fixtures/roster-libreoffice"
ADA = [["Name", "H/C"], ["Ada", 7]]
BEN = [["Name", "H/C"], ["Ben", -14]]
PHONES = [["Name", "Phone"], ["Cy", "0123"]]
PLAIN = workbook(ADA)


def test_libreoffices_workbook_with_merged_cells_formulas_dates_and_a_second_sheet():
    reading = read_file((SAVED / "players.xlsx").read_bytes())
    assert reading.members == (
        Member("Zoë Müller", 1739, -7, "Crown A"),
        Member("Ben Roy", 1650, 14, "Crown A"),
        Member("Cy Fox", None, None, "Red Lion"),
    )
    assert (reading.sheet, reading.left) == ("Winter", ["First", "Last", "Joined"])


@pytest.mark.parametrize(
    "sheets",
    [
        {"Notes": [["Subs are due"]], "Phones": PHONES, "Winter": ADA, "Empty": []},
        {"Old": BEN, "PLAYERS": ADA},
    ],
)
def test_the_sheet_with_the_roster_is_found_and_named(sheets):
    reading = read_file(workbook(**sheets))
    assert reading.members == (Member("Ada", None, 7),)
    assert sheets[reading.sheet] is ADA


def test_a_hidden_sheet_is_passed_over():
    data = workbook(Now=ADA, Old=BEN, change=lambda book: setattr(book["Old"], "sheet_state", "hidden"))
    assert read_file(data).members == (Member("Ada", None, 7),)


def test_a_sheet_that_understates_its_size_is_read_whole():
    assert read_file(with_xml(PLAIN, b"A1:B2", b"A1:A1")).members == (Member("Ada", None, 7),)


def test_an_empty_workbook_has_no_players():
    with pytest.raises(NoPlayersError):
        read_file(workbook([]))


REFUSED = {
    "could both be the roster": lambda: workbook(One=ADA, Two=BEN),
    "line 2: .* not '46029'": lambda: workbook([ADA[0], ["Ada", date(2026, 1, 7)]]),
    "line 2: A rating 1.650 could be": lambda: workbook([["Name", "Elo"], ["Ada", 1.65]]),
    "line 2: A formula has no result": lambda: workbook([ADA[0], ["Ada", "=3+4"]]),
    "line 2: The name is a formula's error": lambda: workbook([ADA[0], ["#REF!", 7]]),
    "column B have no heading": lambda: workbook([["Name"], ["Ada", 7]]),
    "Start with a header": lambda: workbook([["Ada", 7]]),
    "damaged": lambda: PLAIN[:-40],
    "over 10 MB": lambda: PLAIN + bytes(10_000_000),
    "too much": lambda: with_xml(PLAIN, b"<sheetData>", b"<sheetData>" + b" " * 5_000_000),
    "copy the players": lambda: with_xml(PLAIN, b"<sheetData>", b"<sheetData>" + b"<a>" * 100),
    "line 3: The workbook": lambda: with_xml(PLAIN, b"</sheetData>", b"<row>" + b"<c/>" * 1_200_000),
    "10,000 rows": lambda: workbook([["Name"]] + [["Ada"]] * 10_000),
    "500 columns": lambda: workbook([["Name"], {501: "Ada"}]),
    "50 sheets": lambda: workbook(**{f"S{number}": [] for number in range(51)}),
    "holds too much": lambda: workbook([["Name"]] + [["x" * 30_000]] * 200),
    "save it as .xlsx": lambda: (SAVED / "players.xls").read_bytes(),
    "cannot read this kind": lambda: zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
    "this kind": lambda: with_xml(PLAIN, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_unclear_or_too_large_is_refused(cause):
    with pytest.raises(UnreadableError, match=cause):
        read_file(REFUSED[cause]())


def test_a_spoilt_workbook_is_read_rightly_or_refused():
    chance = random.Random(1)
    for _ in range(60):
        data = bytearray(PLAIN)
        data[chance.randrange(4, len(data))] ^= 1 << chance.randrange(8)
        with suppress(UnreadableError):
            assert read_file(bytes(data)).members == (Member("Ada", None, 7),)


def test_a_strict_workbook_is_read():
    with zipfile.ZipFile(io.BytesIO(PLAIN)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for usual, strict in [
        (b"schemas.openxmlformats.org/spreadsheetml/2006/", b"purl.oclc.org/ooxml/spreadsheetml/"),
        (b"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/"),
    ]:
        parts = {name: part.replace(usual, strict) for name, part in parts.items()}
    assert read_file(zipped(parts)).members == (Member("Ada", None, 7),)


def test_a_workbook_may_be_larger_than_a_csv_file():
    with zipfile.ZipFile(data := io.BytesIO(PLAIN), "a") as archive:
        archive.writestr("xl/media/image1.png", random.Random(1).randbytes(2_600_000))
    assert read_file(data.getvalue()).members == (Member("Ada", None, 7),)


def test_empty_cells_take_no_memory():
    data = with_xml(PLAIN, b"</sheetData>", (b"<row>" + b"<c/>" * 16_000 + b"</row>") * 3 + b"</sheetData>")
    tracemalloc.start()
    members = read_file(data).members
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert members == (Member("Ada", None, 7),)
    assert peak < 3_000_000
