"""Words what is wrong with the pockets, and posts only the changes."""

from collections.abc import Mapping

from scoreboard.model.inputs import POCKETS, Fault, Post

ALL = "Pockets"
TROUBLES = {
    "silent": "pocket silent",
    "blocked": "pocket blocked",
    "blind": "colour sensor dead",
    "unlit": "lamp dead",
}


class Faults:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._shown: dict[str, str] = {}

    def show_pockets(self, healths: Mapping[int, str], now: float) -> None:
        faults = {
            f"{POCKETS[pocket]} pocket": f"{POCKETS[pocket]} {TROUBLES[health]}"
            for pocket, health in healths.items()
            if health != "ok"
        }
        if len(healths) > 1 and set(healths.values()) == {"silent"}:
            faults = {ALL: "All pockets silent"}
        self._show(faults, now)

    def show_adapter(self, text: str, now: float) -> None:
        self._show({ALL: text} if text else {}, now)

    def _show(self, faults: dict[str, str], now: float) -> None:
        for part in self._shown | faults:
            if faults.get(part) != self._shown.get(part):
                self._post(Fault(now, part, faults.get(part, "")))
        self._shown = faults
