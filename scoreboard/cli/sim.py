"""`scoreboard sim`: the board without a Pi, in a terminal, in a browser or from a script."""

import argparse
import json
import os
import re
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from scoreboard.app.board import Board
from scoreboard.app.errors import CommandError
from scoreboard.app.live_board import open_live_board
from scoreboard.app.script import Script, read_script
from scoreboard.app.setup import find_config
from scoreboard.cli.common import complain, read_typed_file, refusal, settings_of
from scoreboard.cli.flags import add_config
from scoreboard.config.settings import PanelType, Settings
from scoreboard.devices.errors import DeviceError
from scoreboard.devices.terminal import Terminal
from scoreboard.loop import Inbox
from scoreboard.model.inputs import NewMatch, Stop
from scoreboard.model.view import View
from scoreboard.screens import open_screen, words
from scoreboard.snooker import SnookerError
from scoreboard.snooker.rules import GAMES
from scoreboard.web.network import listen
from scoreboard.web.simulator import start_pages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--data",
        type=Path,
        metavar="DIR",
        help="where matches are kept (default: your own data folder; for a script, nowhere)",
    )
    add_config(parser)
    add("--rules", type=str.lower, choices=GAMES, help="the game; a match of the other game is put aside")
    add("--panel", type=str.lower, choices=get_args(PanelType), help="the display to show (default: ssd1322)")
    add("--script", type=Path, metavar="FILE", help="play these inputs on a virtual clock, and stop")
    add("--json", action="store_true", help="print the final position as JSON")
    add("--png", type=Path, metavar="FILE", help="save the final screen, at the panel's own size")
    add(
        "--web",
        type=_read_address,
        metavar="[HOST:]PORT",
        help="serve the pages for phones, to this machine alone unless a host is given; "
        "the terminal shows the board only with --panel",
    )


def _read_address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:([\w.-]*):)?([0-9]{1,5})", text.strip())
    if not found or int(found[2]) > 65535:
        raise argparse.ArgumentTypeError(
            "give a port such as 8080, or a host and a port such as 0.0.0.0:8080"
        )
    return found[1] or "127.0.0.1", int(found[2])


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    if arguments.rules:
        settings = settings._replace(board=settings.board._replace(game=arguments.rules))
    try:
        script = None
        if arguments.script:
            text, folder = read_typed_file(arguments.script), arguments.script.parent
            script = read_script(text, settings.board.game, complain, folder, settings.camera.table)
        board = _simulate(arguments, settings, script)
    except SnookerError as error:
        if not arguments.json:
            raise CommandError(f"{arguments.script}: {error}") from None
        print(json.dumps(refusal(error)))
        return 1
    if not board.loop.is_saved:
        complain("NOT SAVING: the data folder is full or read-only, and the last entries are not in it")
    if arguments.png:
        _save_png(board.loop.view, arguments.panel or "ssd1322", settings.board.font, arguments.png)
    if arguments.json:
        print(json.dumps(board.report()))
    elif script:
        print(_in_words(board.loop.view))
    return 0


def _simulate(arguments: argparse.Namespace, settings: Settings, script: Script | None) -> Board:
    """Plays the script, if any, and then plays live if that was asked for. Returns the board, closed."""
    has_pages = bool(arguments.web)
    wants_output = arguments.png or arguments.json
    is_live = has_pages or (script is None and (sys.stdin.isatty() or not wants_output))
    with ExitStack() as held:
        listener = held.enter_context(listen(*arguments.web)) if has_pages else None
        data = arguments.data or _default_data(held, is_kept=is_live and script is None)
        if script or not is_live:
            # A script's clock runs ahead of the real one, so live play afterwards needs a new board.
            now = time.monotonic()
            with Board(settings, data, now, is_simulated=True) as board:
                _begin(board, arguments.rules, script, now)
            if not is_live:
                return board
        inbox = Inbox()
        if listener:
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: inbox.put(Stop(time.monotonic())))
            start_pages(held, listener, settings, data, find_config(arguments.config))
        has_terminal = arguments.panel or not has_pages
        terminals = [_open_terminal(held, arguments.panel, settings, inbox)] if has_terminal else []
        board = open_live_board(
            held, settings, data, inbox.put, terminals, terminals, has_pages=has_pages, is_simulated=True
        )
        if not script:
            _begin(board, arguments.rules, None, time.monotonic())
        board.loop.run(inbox)
        return board


def _begin(board: Board, game: str | None, script: Script | None, now: float) -> None:
    if game and not (script and script.rules) and board.matches.rules.game != game:
        board.loop.handle(NewMatch(now, GAMES[game]))
    if script:
        script.feed(board.loop, now)


def _open_terminal(held: ExitStack, panel: PanelType | None, settings: Settings, inbox: Inbox) -> Terminal:
    try:
        return held.enter_context(Terminal(panel, settings.board.font, inbox.put))
    except (DeviceError, ValueError) as error:
        raise CommandError(str(error)) from None


def _default_data(held: ExitStack, is_kept: bool) -> Path:
    if is_kept:
        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "scoreboard"
    return Path(held.enter_context(TemporaryDirectory()))


def _in_words(view: View) -> str:
    a, b = (" & ".join(names) for names in view.names)
    lines = ["Frame {}: {} {}-{} {}, frames {}-{}".format(view.frame, a, *view.scores, b, *view.frames)]
    if view.practice:
        lines = [f"{words.frame(view)}: {a} {view.scores[0]}. {b} {view.scores[1]}", words.footing(view)]
    elif view.striker is not None:
        striker = view.names[view.striker][view.partner]
        on = f" {view.on}" if view.on else ""
        left = f"{view.remaining} remaining" if view.counted else "table not counted"
        lines.append(f"{striker} is on{on}: break {sum(view.potted)}, {left}")
    if question := view.question:
        lines += [
            question.title,
            question.text,
            *(f"  {key} {label}" for key, label in question.answers),
            question.keys,
        ]
    else:
        lines.append(view.prompt)
    return "\n".join(filter(None, lines))


def _save_png(view: View, panel: PanelType, font: str, path: Path) -> None:
    try:
        screen = open_screen(panel, font=font)
    except ValueError as error:
        raise CommandError(str(error)) from None
    screen.draw(view._replace(is_asleep=False), 0.0)
    screen.image.save(path, "PNG")
