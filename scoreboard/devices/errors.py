"""The errors that devices raise for people to read."""


class DeviceError(Exception):
    """A part is missing or cannot be opened. The message says which, and how to fix it."""


class PartError(DeviceError):
    """Keeps the part's name apart from its problem, for a report that already shows the name."""

    def __init__(self, part: str, problem: str) -> None:
        super().__init__(f"{part}: {problem}")
        self.part = part
        self.problem = problem
