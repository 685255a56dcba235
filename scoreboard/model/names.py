"""Names, which are the only text that may be shortened, and never so that two players look alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence

PROMPT_LETTERS = 12


def for_prompt(name: str, others: Sequence[str], seat: str) -> str:
    """Gives a name as it would be spoken: whole, or else one word of it. `seat` is such as "A" or "B2"."""
    if len(name) <= PROMPT_LETTERS and name not in others:
        return name
    words = name.split()
    forms = (words[0], words[-1], name[: PROMPT_LETTERS - 1].rstrip() + "…")
    distinct = (form for form in forms if not any(form.rstrip("…") in other for other in others))
    fallback = f"{words[0][: PROMPT_LETTERS - 4]} ({seat})"
    return _first(distinct, lambda form: len(form) <= PROMPT_LETTERS, fallback)


def for_panel(name: str, everyone: list[str], fits: Callable[[str], bool]) -> str:
    """Gives a name in its fullest form that fits, and could not be another player's."""
    if fits(name):
        return name
    taken = {form for other in everyone if other != name for form in _forms(other, everyone)}
    number = everyone.index(name) + 1
    numbered = (f"{name[:length]}…{number}" for length in range(len(name), 0, -1))
    distinct = (form for form in _forms(name, everyone) if form not in taken)
    return _first(distinct, fits, "") or _first(numbered, fits, str(number))


def _first(forms: Iterable[str], fits: Callable[[str], bool], fallback: str) -> str:
    return next(filter(fits, forms), fallback)


def _forms(name: str, everyone: list[str]) -> Iterator[str]:
    """Gives a name's forms, best first."""
    yield name
    words = name.split()
    if len(words) > 1:
        first, last = words[0], words[-1]
        yield from (f"{first} {last}", f"{first[0]}. {last}", f"{first} {last[0]}.", last, first)
    for length in range(len(name) - 1, 2, -1):
        yield name[:length].rstrip() + "…"
    # Names that begin alike keep the place where they part.
    shared = max((shared_letters(name, other) for other in everyone if other != name), default=0)
    for length in range(8, 0, -1):
        if shared > length:
            yield f"{name[:length].rstrip()}…{name[shared : shared + length].strip()}"


def shared_letters(name: str, other: str) -> int:
    """Says how many letters they begin with alike."""
    length = 0
    while length < len(name) and name[length] == other[length : length + 1]:
        length += 1
    return length
