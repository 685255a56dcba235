"""Reads the board's recent log, for the report that goes in a download."""

from scoreboard.system.install.machine import Machine

LINES = 300


def recent_log(machine: Machine) -> str:
    """Takes only the board's own units, which log no PIN or password. Other units' lines might hold one."""
    # On a board with no clock the times mislead, so the lines are given with the seconds since each boot.
    words = (
        "--unit=scoreboard*",
        f"--lines={LINES}",
        "--output=short-monotonic",
        "--no-hostname",
        "--no-pager",
    )
    return machine.ask("journalctl", *words) or "The log could not be read.\n"
