"""Put a visit right: lists the frame's breaks and fouls, and offers five repairs to each."""

from functools import partial

from scoreboard.menu.pages import Item, page, run_item
from scoreboard.model.wording import score_line, sentences
from scoreboard.referee.context import Context
from scoreboard.referee.dialog import BALL_KEYS, Dialog, choose
from scoreboard.referee.fouls.questions import value_answers
from scoreboard.referee.notices import Refused
from scoreboard.referee.numbers import DEEPER_PAGE, score_digits
from scoreboard.referee.repairs import Repair
from scoreboard.referee.scorer import Ruling
from scoreboard.referee.turns import rematch
from scoreboard.referee.visits import Visit
from scoreboard.referee.wording import visit_text
from scoreboard.snooker.figures import least_penalty


def put_right(ctx: Context) -> Dialog[None]:
    items: list[Item[None]] = [
        (visit_text(ctx.rules, visit), partial(repair_visit, ctx, visit))
        for visit in reversed(ctx.visits.latest())
    ]
    if not items:
        raise Refused("Nothing has been scored yet")
    return run_item(ctx, "Which visit?", items)


def repair_visit(ctx: Context, visit: Visit) -> Dialog[None]:
    repair = Repair(ctx, visit)
    least = least_penalty(ctx.rules, repair.base.position)
    may_change = not visit.is_foul or least < ctx.rules.most_penalty
    is_first, is_alone = visit == ctx.visits.latest()[0], bool(ctx.rules.practice)
    items: list[Item[None]] = [
        (None if is_alone else "Other player", lambda: _enter(ctx, repair.give_to_other_side())),
        ("Change" if may_change else None, lambda: _change(ctx, repair, visit, least)),
        ("Remove", lambda: _enter(ctx, repair.remove())),
        (None if visit.is_foul or is_alone else "Split", lambda: _split(ctx, repair, visit)),
        (
            None if is_first or is_alone else f"New {ctx.rules.unit} from here",
            lambda: _new_frame(ctx, repair),
        ),
    ]
    return run_item(ctx, visit_text(ctx.rules, visit), items)


def _enter(ctx: Context, ruling: Ruling) -> Dialog[None]:
    was_counted = ctx.position.counted
    yield ruling
    _tell_score(ctx, was_counted)


def _tell_score(ctx: Context, was_counted: bool) -> None:
    lost_count = "The table is no longer counted" if was_counted and not ctx.position.counted else ""
    news = "Put right" if ctx.rules.practice else f"Put right: {score_line(*ctx.position.scores)}"
    ctx.reply.say(sentences(news, lost_count))


def _change(ctx: Context, repair: Repair, visit: Visit, least: int) -> Dialog[None]:
    if visit.is_foul:
        key = yield from page(ctx, "The foul cost how many points?", value_answers(least), are_balls=True)
        yield from _enter(ctx, repair.change(key.value))
        return
    before, whose = ctx.head, f"{ctx.name(visit.player)}'s break"
    was_counted = ctx.position.counted

    def score(points: int) -> Ruling:
        return repair.change(points)._replace(undo_to=before)

    if (yield from score_digits(ctx, whose, score, is_patient=True)):
        _tell_score(ctx, was_counted)


def _split(ctx: Context, repair: Repair, visit: Visit) -> Dialog[None]:
    counts = range(1, min(len(visit.entries), len(BALL_KEYS)) + 1)
    labels = [_last(strokes) if repair.may_split(strokes) else None for strokes in counts]
    if not any(labels):
        raise Refused("None of its last strokes can have begun a break")
    title, timeout = "How many strokes were the next player's?", DEEPER_PAGE * ctx.limits.menu
    strokes = yield from choose("handover", title, *labels, timeout=timeout, is_menu=True)
    yield from _enter(ctx, repair.split(strokes))


def _last(strokes: int) -> str:
    return "Last stroke" if strokes == 1 else f"Last {strokes} strokes"


def _new_frame(ctx: Context, repair: Repair) -> Dialog[None]:
    ruling, next_match = repair.start_new_frame()
    yield ruling
    if next_match:
        ctx.scorer.begin(rematch(ctx.rules))
        yield Ruling(ctx.head, next_match)
    ctx.reply.say(f"{ctx.rules.unit.title()} {ctx.position.frame} is at {score_line(*ctx.position.scores)}")
