"""Which turns make up one task: a request, and the corrections that follow it."""

from collections.abc import Iterator, Sequence

from wengu.core.events import Planned, Steered
from wengu.core.turns import Turn
from wengu.learning.explaining import describes_the_work, shows_the_result
from wengu.learning.phrases import (
    adds_to,
    advises,
    asks_for_writing,
    leans_on_earlier_turns,
    places_the_result,
    reshapes,
    states_a_way,
)
from wengu.learning.signals.feedback import finds_fault
from wengu.skills.recipe import strings_in
from wengu.skills.values import find_values

_MAX_TASK_TURNS = 12


def task_in_hand(turns: Sequence[Turn]) -> Sequence[Turn]:
    """The turns of the latest work, unless the user has confirmed it."""
    if not turns or turns[-1].start.is_feedback or turns[-1].start.is_test:
        return ()
    if turns[-1].feedback and turns[-1].feedback.rating == "good":
        return ()
    recent, first = turns[-_MAX_TASK_TURNS:], 0
    for number, turn in enumerate(recent):
        if replaced := _replaced(turn):
            first = max(number - replaced, 0)
        elif number and not _goes_on(recent[first:number], turn):
            first = number
    return recent[first:]


def confirmed_task(turns: Sequence[Turn]) -> Sequence[Turn]:
    """The last turn, and those before it back to their request. Empty if that leans on earlier ones."""
    turns = [turn for turn in turns if not turn.start.is_test]
    first = len(turns) - 1
    while first > 0:
        if replaced := _replaced(turns[first]):
            return turns[max(first - replaced, 0) :]
        if not (_corrects(turns[first], turns[first - 1]) or _refines(turns[: first + 1])):
            break
        first -= 1
    if first > 0 and leans_on_earlier_turns(turns[first].start.text.strip()):
        return ()
    return turns[first:]


def said_in(turns: Sequence[Turn]) -> Iterator[str]:
    """The request, and then each correction: a message, a criticism, or words typed while a turn ran."""
    for turn in turns:
        yield turn.start.text.strip()
        yield from (event.text.strip() for event in turn.all(Steered))
        if turn is not turns[-1] and turn.feedback and turn.feedback.text:
            yield turn.feedback.text


def explains(message: str, task: Sequence[Turn]) -> bool:
    """Whether a message with no plain "no" in it says how the task is to be done."""
    if describes_the_work(message, task[0].start.text, is_teaching=len(task) > 1):
        return True
    if len(task) > 1 and shows_the_result(message, [turn.start.text for turn in task]):
        return True
    amends = bool(_replaced(task[-1])) and (reshapes(message) or adds_to(message) or advises(message))
    return (states_a_way(message) or amends) and not message.rstrip().endswith(("?", "？"))


def _goes_on(task: Sequence[Turn], turn: Turn) -> bool:
    earlier = task[-1]
    if earlier.start.is_feedback or (earlier.feedback and earlier.feedback.rating == "good"):
        return False
    return _corrects(turn, earlier) or _refines([*task, turn]) or explains(turn.start.text, task)


def _replaced(turn: Turn) -> int:
    return sum(plan.replaces for plan in turn.all(Planned))


def _refines(turns: Sequence[Turn]) -> bool:
    """Whether the last turn goes on with unfinished work, as "Make it shorter" does."""
    *before, earlier, turn = turns
    text = turn.start.text
    if earlier.feedback and earlier.feedback.rating == "good":
        return False
    if places_the_result(text):  # after "Read a.txt", it is a task of its own
        return asks_for_writing(earlier.start.text) or (bool(before) and _is_correction(before[-1], earlier))
    return bool(earlier.actions) and reshapes(text)


def _is_correction(earlier: Turn, turn: Turn) -> bool:
    return _corrects(turn, earlier) or reshapes(turn.start.text)


def _corrects(turn: Turn, earlier: Turn) -> bool:
    text = turn.start.text
    rating = earlier.feedback.rating if earlier.feedback else None
    if finds_fault(text):
        return True
    if rating == "good" or text.strip() == earlier.start.text.strip():
        return rating == "bad"
    # With no plain "no", the sign of a correction is that the earlier request's values are at work again.
    asked = {value.text for value in find_values(earlier.start.text)}
    arguments = " ".join(text for call, _ in turn.actions for text in strings_in(call.arguments))
    carried_over = bool(asked) and asked <= {value.text for value in find_values(arguments)}
    went_wrong = rating == "bad" or earlier.end.status != "done" or not earlier.actions
    if not carried_over:
        return rating == "bad" and not asked
    if advises(text) or rating == "bad":
        return True
    if text.rstrip().endswith(("?", "？")) and asked <= {value.text for value in find_values(text)}:
        return False  # a whole question, which only happens to share a value
    recalculated = all(t.actions and t.actions[-1][0].name == "calculate" for t in (earlier, turn))
    return went_wrong or ((len(asked) > 1 or recalculated) and not leans_on_earlier_turns(text))
