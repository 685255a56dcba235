"""NEXT, UNDO and redo, and the rematch."""

from contextlib import suppress
from dataclasses import replace

from scoreboard.model.inputs import Key
from scoreboard.model.storage import ClosedError
from scoreboard.model.ties import tie_notes
from scoreboard.model.typed_results import TypedResult, as_played, as_typed, how_typed
from scoreboard.model.wording import score_line
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import Dialog
from scoreboard.referee.handicaps import changes_from_roster, with_todays_roster
from scoreboard.referee.notices import Refused
from scoreboard.referee.scorer import Ruling, played
from scoreboard.referee.stroke import within
from scoreboard.referee.wording import entry_text
from scoreboard.snooker import Call, Concede, Rules, Side, Word


def next_key(ctx: Context, at: float) -> Dialog[None]:
    position = ctx.matches.as_amended(ctx.head).position
    if ctx.clocks.is_time_up:
        yield ctx.ruling(Word.TIME)
        return
    is_habit = within(ctx.scorer.fouled_at, at, ctx.limits.habit)
    ctx.scorer.end_habit()
    if is_habit and position.striker is None:
        raise Refused(f"That foul ended the {ctx.rules.unit}", "NEXT again to go on")
    if is_habit:
        raise Refused(f"{ctx.name(position.striker)} is already on")
    if position.match_over and ctx.rules.fixture:
        yield from ctx.menu.next_pairing(ctx)
    elif position.frame_over and (renewed := renewed_game(ctx)):
        ctx.scorer.begin(renewed)
        ctx.reply.add("A new game, by the house's new settings")
    elif position.match_over:
        rules = with_todays_roster(ctx, rematch(ctx.rules))
        news = changes_from_roster(ctx.rules, rules)
        ctx.scorer.begin(rules)
        ctx.reply.add(news)
    elif position.frame_over:
        yield ctx.ruling(*calls_to_next_frame(ctx))
    else:
        yield ctx.ruling(Word.NO_POT)


def calls_to_next_frame(ctx: Context) -> list[Call]:
    """Lists the calls that start the next frame. One that only an amendment has ended is conceded first."""
    winner = ctx.matches.as_amended(ctx.head).position.winner
    if winner is None or ctx.position.frame_over:
        return [Word.NEXT_FRAME]
    return [Concede(winner.other), Word.NEXT_FRAME]


def rematch(rules: Rules) -> Rules:
    """Returns the same settings, less what belonged to that match alone, such as its date and its tie."""
    rules = as_played(rules)
    notes = tuple(note for note in rules.notes if note[0] != "Date" and note not in tie_notes(rules))
    return replace(rules, notes=notes, fixture="", teams=("", ""))


def next_of_night(rules: Rules) -> Rules:
    """Returns the settings for another match of the same team night."""
    fresh = rematch(rules)
    notes = fresh.notes + tie_notes(rules)
    return replace(fresh, notes=notes, fixture=rules.fixture, teams=rules.teams, starts=(0, 0))


def next_match(ctx: Context) -> Rules:
    """Returns what the menu offers for a new match."""
    if ctx.draft.rules:
        return ctx.draft.rules
    rules = with_todays_roster(
        ctx, ctx.house.walk_up(ctx.rules) if ctx.rules.practice else rematch(ctx.rules)
    )
    game = ctx.house.settings.game
    # Whoever has set a match up, and comes back before it starts, wants to change that match.
    return ctx.house.with_game(rules, game) if game and ctx.head.call is not None else rules


def renewed_game(ctx: Context) -> Rules | None:
    """Returns the match that takes over after this casual frame, if the house's game has changed."""
    if ctx.house.changed_in != ctx.matches.match_id:
        return None
    rules = rematch(ctx.rules)
    renewed = ctx.house.with_all_settled(rules)
    return None if renewed == rules else renewed


def game_started_by(ctx: Context, key: Key) -> Rules | None:
    """Returns the new game that BREAK or a side key would start, if it would leave the match on the board."""
    is_side_key, position = key.side is not None, ctx.matches.as_amended(ctx.head).position
    if not ctx.matches.has_match or ctx.matches.is_closed or (is_side_key and position.match_over):
        return ctx.house.walk_up(ctx.rules)
    return renewed_game(ctx) if is_side_key and position.frame_over else None


def begin_match(ctx: Context, rules: Rules, result: TypedResult | None) -> None:
    """Begins a match from a script or a phone. With a result, it is over at once."""
    ctx.scorer.begin(as_typed(rules, result) if result else rules)
    if result:
        ctx.scorer.enter(Ruling(ctx.head, played(ctx.rules, ctx.head, result.calls)), "phone")


def undo(ctx: Context) -> None:
    undone, text = ctx.head, entry_text(ctx.rules, ctx.head)
    if not ctx.scorer.undo():
        raise Refused("There is nothing to undo")
    if undone.call is not None and _is_empty_result(ctx):
        _undo_typed_match(ctx)
        ctx.reply.say("Undid the typed result")
        return
    # A side key may have written several calls, and the last of them would not tell the story.
    is_several = undone.parent != undone.undo_to and undone.position.scores != ctx.position.scores
    score = ctx.position.scores[Side.A] if ctx.rules.practice else score_line(*ctx.position.scores)
    ctx.reply.say(f"Undone. Back to {score}" if is_several else f"Undid {text}")


def redo(ctx: Context) -> None:
    if not ctx.scorer.redo():
        raise Refused("There is nothing to redo")
    if _is_empty_result(ctx):
        ctx.scorer.redo()
    ctx.reply.say(f"Redid {entry_text(ctx.rules, ctx.head)}")


def _is_empty_result(ctx: Context) -> bool:
    return ctx.head.call is None and bool(ctx.rules.fixture and how_typed(ctx.rules))


def _undo_typed_match(ctx: Context) -> None:
    """Takes back a typed result's match too, or a frame that is then played would pass for a walkover."""
    with suppress(ClosedError):
        if ctx.scorer.undo():
            return
    ctx.scorer.begin(with_todays_roster(ctx, next_of_night(ctx.rules)))
