"""The members on a club's roster: how one is found by any of his names, and what a new roster changes."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple
from unicodedata import combining, normalize

_PLAIN_MARKS = str.maketrans("‘’‚ʼ´`“”„‐‑‒–—―−", "''''''\"\"\"-------")
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_BEFORE_ID = "\x1f"
"""No name can hold this, since it is a control character."""
LEAST_LIKENESS = 0.8


class Member(NamedTuple):
    """A player on the club's roster. Every field but the name is empty by default."""

    name: str
    rating: int | None = None
    handicap: int | None = None
    """None if it is not known, which is not the same as scratch."""
    team: str = ""
    was: tuple[str, ...] = ()
    """The names under which this player's earlier matches were recorded."""
    junior: bool = False
    """The open pages show only his initials."""
    id: str = ""
    """Random. The board gives it when it first saves him, and journals record it beside his name."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.was

    # The id is left out of comparisons, so that a roster equals the file from which it was loaded.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and self[:-1] == other[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.name)


def name_key(name: str) -> str:
    """Returns the same text for a name in any letter case, and with curly or straight marks."""
    return name.translate(_PLAIN_MARKS).casefold()


def alphabetical(name: str) -> tuple[str, str]:
    """Returns a key for sorting, under which Émile is among the Es and Łukasz among the Ls."""
    letters = normalize("NFKD", name_key(name)).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not combining(letter)), name


def reference(name: str, member_id: str) -> str:
    """Returns one text for a name as it was played and for whose it was."""
    return f"{name}{_BEFORE_ID}{member_id}" if name and member_id else name


def split_reference(text: str) -> tuple[str, str]:
    name, _, member_id = text.partition(_BEFORE_ID)
    return name, member_id


def by_name(members: Sequence[Member]) -> dict[str, Member]:
    """Returns the members by the `name_key` of each of their names. A present name outranks a former one."""
    former = {name_key(name): member for member in members for name in member.was}
    return former | {name_key(member.name): member for member in members}


def find_member(members: Sequence[Member], name: str) -> Member | None:
    return by_name(members).get(name_key(name))


def nearest_member(members: Sequence[Member], name: str) -> Member | None:
    """Finds the member whom a name that is not on the roster most likely means, if it is close to any."""
    plain = {alphabetical(one)[0]: member for member in members for one in member.names}
    close = get_close_matches(alphabetical(name)[0], plain, 1, LEAST_LIKENESS)
    return plain[close[0]] if close else None


def former_names(name: str, names: Iterable[str], taken: Collection[str] = ()) -> tuple[str, ...]:
    """Returns each of `names` once, but for a member's present name and those whose keys are taken."""
    spellings: dict[str, str] = {}
    for one in names:
        if (key := name_key(one)) != name_key(name) and key not in taken:
            spellings.setdefault(key, one)
    return tuple(spellings.values())


def same_members(known: Sequence[Member], new: Sequence[Member]) -> list[Member | None]:
    """Finds the known member that each new one is: by his id, then his name, and then any former name."""
    ids = {member.id: member for member in known if member.id}
    present, every = {name_key(member.name): member for member in known}, by_name(known)
    choices = [
        [ids.get(one.id), present.get(name_key(one.name)), *(every.get(name_key(name)) for name in one.names)]
        for one in new
    ]
    found: list[Member | None] = [None] * len(new)
    taken: set[Member] = set()
    # Every surer match is made before any that is less sure, and nobody is matched twice.
    for sureness in (slice(1), slice(2), slice(None)):
        for place, its_choices in enumerate(choices):
            for choice in its_choices[sureness]:
                if choice and not found[place] and choice not in taken:
                    found[place] = choice
                    taken.add(choice)
    return found


def from_file(
    known: Sequence[Member], listed: Sequence[Member], fields: Collection[str]
) -> tuple[Member, ...]:
    """Returns the roster that a file means. `fields` are those for which it has a column.

    A member keeps his identity, his former names, and each field that the file lacks. A file that calls
    him by a former name is taken to be older than the change, so he also keeps his present name.
    """
    claimed = by_name(listed).keys()
    members = []
    for old, new in zip(same_members(known, listed), listed, strict=True):
        if old is None:
            members.append(new)
            continue
        name = new.name if name_key(old.name) in claimed or not find_member([old], new.name) else old.name
        others = {key for key in map(name_key, old.names) if key in claimed} - by_name([new]).keys()
        given = {field: getattr(new, field) for field in fields}
        was = former_names(name, (*old.was, old.name, *new.names), others)
        members.append(old._replace(**given)._replace(name=name, was=was))
    return tuple(members)


class RosterChanges(NamedTuple):
    """What a new roster does, with a line for each member whom it adds, changes and drops."""

    new: list[str]
    changed: list[str]
    dropped: list[str]

    @property
    def counts(self) -> str:
        return f"{len(self.new)} new, {len(self.changed)} changed, {len(self.dropped)} dropped"


def roster_changes(old: Sequence[Member], new: Sequence[Member]) -> RosterChanges:
    pairs = list(zip(same_members(old, new), new, strict=True))
    kept = {before for before, _ in pairs}
    return RosterChanges(
        new=[_with_figures(after) for before, after in pairs if before is None],
        changed=[
            f"{before.name}: {', '.join(changes)}"
            for before, after in pairs
            if before and (changes := _differences(before, after))
        ],
        dropped=[_with_figures(member) for member in old if member not in kept],
    )


def _with_figures(member: Member) -> str:
    figures = [(field, getattr(member, field)) for field in ("rating", "handicap")]
    known = ", ".join(f"{field} {figure}" for field, figure in figures if figure is not None)
    return f"{member.name}: {known}" if known else member.name


def _differences(before: Member, after: Member) -> list[str]:
    return [
        f"{'former names' if field == 'was' else field} {_in_words(old)} to {_in_words(new)}"
        for field, old, new in zip(Member._fields, before, after, strict=True)
        if old != new and field != "id"
    ]


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    return text or "none"
