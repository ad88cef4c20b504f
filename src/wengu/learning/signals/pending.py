"""The batch's step: notice edited drafts, and judge the tasks that no judge has read."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from wengu.core import clock
from wengu.core.errors import ModelError
from wengu.core.events import Judged, Learned, TurnEnded
from wengu.core.language import Phrase
from wengu.core.turns import Turn, split_turns
from wengu.learning.batch.parts import LearningBudget, OutOfBudget, Parts
from wengu.learning.signals.drafts import notice_edits
from wengu.learning.signals.judging import SECONDS, log_report, may_judge, own_work_warning, request_for
from wengu.learning.uses import position_of
from wengu.sessions.conversation import Conversation
from wengu.skills.outcomes import Outcomes

_DAYS = 7
_MAX_TASKS = 50
_TITLE_CHARACTERS = 60

_VETO = Phrase("The judge doubts “{request}”: {reason}", "评判模型对“{request}”有异议：{reason}")
_TAUGHT = Phrase(
    " `wengu undo {change}` takes back what it taught.", " 可用 `wengu undo {change}` 撤销由此学到的内容。"
)
_NO_ANSWER = Phrase(
    "The judge did not answer, and is asked again next time.", "评判模型没有回答，下次会再试。"
)


async def judge_pending(parts: Parts, budget: LearningBudget) -> list[str]:
    """Returns the lines for the user. What the budget has no room for stays pending."""
    if parts.kit.home.incognito:
        return []
    lines = notice_edits(parts.kit)
    tasks = list(_unjudged(parts))
    if not tasks:
        return lines
    profile = parts.model("judge").profile
    allowed = ((log, turn) for log, turn in tasks if may_judge(profile, turn))
    try:
        with suppress(OutOfBudget):
            for log, turn in islice(allowed, _MAX_TASKS):
                lines += await _judge(parts, budget, log, turn)
    except (ModelError, TimeoutError):
        lines.append(_NO_ANSWER.say(parts.kit.settings.language or "en"))
    return lines


def _unjudged(parts: Parts) -> Iterator[tuple[Conversation, Turn]]:
    """Recent tasks that used a tool, newest first."""
    for info in parts.sessions.list():
        if (clock.now() - info.time).days >= _DAYS:
            return
        log = parts.sessions.open(info.session)
        for turn in reversed(split_turns(log.events)):
            is_due = not turn.start.is_test and not turn.all(Judged)
            if is_due and turn.actions and turn.all(TurnEnded):
                yield log, turn


async def _judge(parts: Parts, budget: LearningBudget, log: Conversation, turn: Turn) -> list[str]:
    profile = parts.model("judge").profile
    is_own_work = parts.kit.settings.judge_model is None or profile.name == parts.model("main").profile.name
    async with asyncio.timeout(SECONDS):
        reply = await budget.ask("judge", request_for(turn), log)
    judged = log_report(turn, reply, profile, log, is_own_work=is_own_work)
    language = parts.kit.settings.language_for(turn.start.text)
    lines = [own_work_warning(judged, parts.sessions, language)]
    if judged.judgement and judged.judgement.vetoes:
        Outcomes(parts.kit.home.database).dispute(log.name, position_of(turn, log.events))
        parts.record("veto", log.name)
        request = " ".join(turn.start.text.split())[:_TITLE_CHARACTERS]
        undoing = (_TAUGHT.say(language, change=lesson.change) for lesson in _lessons(turn, log))
        lines.append(_VETO.say(language, request=request, reason=judged.judgement.reason) + "".join(undoing))
    return list(filter(None, lines))


def _lessons(turn: Turn, log: Conversation) -> list[Learned]:
    """What praise taught: logged after the turn's end, or in the turn that only held the praise."""
    turns = split_turns(log.events)
    later = turns[next(n for n, each in enumerate(turns) if each.start is turn.start) + 1 :]
    events = turn.events[turn.events.index(turn.end) :]
    events += later[0].events if later and later[0].start.is_feedback else []
    return [event for event in events if isinstance(event, Learned)]
