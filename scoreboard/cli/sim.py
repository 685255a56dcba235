"""`scoreboard sim`: the board without a Pi, in a terminal or from a script."""

import argparse
import json
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

from scoreboard.app.board import Board
from scoreboard.app.errors import CommandError
from scoreboard.app.script import Script, read_script
from scoreboard.cli.common import add_config, complain, read_typed_file, refusal, settings_of
from scoreboard.config.settings import PanelType, Settings
from scoreboard.inputs import NewMatch
from scoreboard.loop import Inbox
from scoreboard.snooker import SnookerError
from scoreboard.snooker.rules import GAMES
from scoreboard.view import View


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


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    if arguments.rules:
        settings = settings._replace(board=settings.board._replace(game=arguments.rules))
    try:
        script = None
        if arguments.script:
            script = read_script(read_typed_file(arguments.script), settings.board.game, complain)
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
    """Runs the board to its end, and returns it closed."""
    is_live = script is None and (sys.stdin.isatty() or not (arguments.png or arguments.json))
    with ExitStack() as stack:
        inbox = Inbox()
        terminals = [_open_terminal(stack, arguments.panel, settings, inbox)] if is_live else []
        data = arguments.data or _default_data(stack, is_live)
        now = time.monotonic()
        board = stack.enter_context(Board(settings, data, now, terminals, terminals, is_simulated=True))
        if arguments.rules and not (script and script.rules) and board.matches.rules.game != arguments.rules:
            board.loop.handle(NewMatch(now, GAMES[arguments.rules]))
        if script:
            script.feed(board.loop, now)
        elif is_live:
            from scoreboard.devices.mailbox import open_mailbox

            stack.callback(open_mailbox(data, inbox.put).close)
            board.loop.run(inbox)
        return board


def _open_terminal(stack: ExitStack, panel: PanelType | None, settings: Settings, inbox: Inbox) -> Any:
    from scoreboard.devices.errors import DeviceError
    from scoreboard.devices.terminal import Terminal

    try:
        return stack.enter_context(Terminal(panel, settings.board.font, inbox.put))
    except (DeviceError, ValueError) as error:
        raise CommandError(str(error)) from None


def _default_data(stack: ExitStack, is_live: bool) -> Path:
    if is_live:
        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "scoreboard"
    from tempfile import TemporaryDirectory

    return Path(stack.enter_context(TemporaryDirectory()))


def _in_words(view: View) -> str:
    a, b = (" & ".join(names) for names in view.names)
    lines = ["Frame {}: {} {}-{} {}, frames {}-{}".format(view.frame, a, *view.scores, b, *view.frames)]
    if view.striker is not None:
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
    from scoreboard.screens import open_screen

    try:
        screen = open_screen(panel, font=font)
    except ValueError as error:
        raise CommandError(str(error)) from None
    screen.draw(view._replace(is_asleep=False), 0.0)
    screen.image.save(path, "PNG")
