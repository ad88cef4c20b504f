"""Reading a message for what it says about its writer, and deciding how long each statement lasts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from wengu.memory.gate import frames, self_wording, wording
from wengu.memory.gate.expiry import expiry
from wengu.memory.gate.patterns import any_of
from wengu.memory.gate.privacy import holds_secret, is_private
from wengu.memory.gate.requests import read_requests
from wengu.memory.gate.scopes import task_scope, wish_scope
from wengu.memory.gate.selves import is_privacy_mark, is_request, read_self
from wengu.memory.gate.sentences import Sentence, tidy
from wengu.memory.gate.statement import Reading, Statement
from wengu.memory.gate.styles import styles_in
from wengu.memory.gate.voice import own_sentences
from wengu.memory.gate.wishes import read_correction, read_implied, read_standing_wish
from wengu.recall.tokens import fold

MAX_CHAT_CHARACTERS = 1_500
"""A longer message is mostly pasted, so only an explicit request to remember counts in it."""
_HEALTH_IMPORTANCE = 0.9
_IMPLIED_IMPORTANCE = 0.4
_ANY_DAY = date(2000, 1, 1)

_THIS_CONVERSATION = any_of(
    r"\b(?:this (?:chat|conversation|session)|for now|this (?:time|once)|just for today)\b",
    r"这[个次轮]?(?:对话|会话|聊天)|这一?次|本次|暂时",
)


def read_message(message: str, *, today: date, last_request: str | None = None) -> list[Statement]:
    """`today` is the user's own date. `last_request` is the task that has just been answered, if any."""
    readings = _read(message, today, last_request)
    return list(dict.fromkeys(statement for reading in readings for statement in reading.statements))


def private_statements(message: str, *, today: date) -> list[Statement]:
    sentences, _ = _worth_reading(message)
    statements = read_message(message, today=today) if _is_marked_private(sentences) else []
    return [statement for statement in statements if statement.private]


def _worth_reading(message: str) -> tuple[list[Sentence], bool]:
    """Bare courtesies state nothing, and need not wait for the other patterns to compile."""
    return ([], True) if wording.SMALL_TALK.fullmatch(message) else own_sentences(message)


def _is_marked_private(sentences: Sequence[Sentence]) -> bool:
    return any(is_private(sentence.own) for sentence in sentences)


def is_only_statements(message: str, *, last_request: str | None = None) -> bool:
    """Whether the message surely asks for nothing but to be remembered, courtesies aside."""
    readings = _read(message, _ANY_DAY, last_request)
    statements = [statement for reading in readings for statement in reading.statements]
    is_whole = bool(statements) and all(reading.whole for reading in readings)
    if last_request is None:
        return is_whole
    # After an answer, a statement may be a correction, or the reply to a question.
    if not statements or frames.REJECTION.match(message) or any(map(_says_how_to_work, statements)):
        return False
    is_asked = wording.REMEMBER.search(message) is not None
    if is_asked and is_whole:
        return True
    from wengu.memory.gate.figures import only_gives_figures

    return only_gives_figures(message, is_asked=is_asked) and is_only_statements(message)


def _says_how_to_work(statement: Statement) -> bool:
    is_taste = self_wording.TASTE.search(statement.text) and not styles_in(fold(statement.text))
    return statement.kind == "preference" and not is_taste


def standing_request(messages: Sequence[str]) -> str | None:
    """The task that a conversation is on: through corrections and remarks, the request that began it."""
    request = None
    for message in messages:
        is_short = len(message) + len(request or "") <= MAX_CHAT_CHARACTERS
        if (_begins_a_task if is_short else _begins_a_task.__wrapped__)(message, request):
            request = message
    return request


@lru_cache(maxsize=4096)  # each turn asks again about the turns before it
def _begins_a_task(message: str, request: str | None) -> bool:
    if wording.SMALL_TALK.fullmatch(message) or is_only_statements(message):
        return False
    return request is None or not _follows_up(message, request)


def states_a_rate(message: str, request: str) -> bool:
    sentences, _ = own_sentences(message[:MAX_CHAT_CHARACTERS])
    return _with_figures([], sentences, request) is not None


def _follows_up(message: str, request: str) -> bool:
    rejects = frames.REJECTION.match(message) is not None
    sentences, _ = own_sentences(message[:MAX_CHAT_CHARACTERS])
    corrects = any(read_correction(sentence, request, rejects=rejects) for sentence in sentences)
    asks = any(is_request(clause) for sentence in sentences for _, clause in sentence.clauses())
    corrects = corrects or (not asks and states_a_rate(message, request))
    return rejects or (corrects and not _is_new_task(message, request))


def _is_new_task(message: str, last_request: str) -> bool:
    scope = task_scope(message)
    return bool(frames.NEW_TASK.search(message)) and scope not in (None, task_scope(last_request))


def _read(message: str, today: date, last_request: str | None) -> tuple[Reading, ...]:
    is_short = len(message) + len(last_request or "") <= MAX_CHAT_CHARACTERS
    return (_readings if is_short else _readings.__wrapped__)(message, today, last_request)


@lru_cache(maxsize=4096)  # each turn reads the turns before it again
def _readings(message: str, today: date, last_request: str | None) -> tuple[Reading, ...]:
    sentences, complete = _worth_reading(message)
    private = _is_marked_private(sentences)
    sentences = [s for s in sentences if not (wording.SMALL_TALK.fullmatch(s.own) or is_privacy_mark(s))]
    asked = read_requests(sentences)
    unasked = [sentence for sentence, reading in zip(sentences, asked, strict=True) if reading is None]
    readings = [_unless_one_off(reading) for reading in asked if reading]
    if sentences and len(message) <= MAX_CHAT_CHARACTERS:
        readings.extend(_read_unasked(unasked, message, today, last_request, complete=complete))
        corrected = None if last_request is None or _is_new_task(message, last_request) else last_request
        readings = _with_figures(readings, sentences, corrected) or readings
    else:
        complete = complete and not unasked
    finished = [
        Reading(tuple(_finished(s, today, private=private) for s in reading.statements), reading.whole)
        for reading in readings
    ]
    return (*finished, Reading((), whole=complete))


def _with_figures(
    readings: Sequence[Reading], sentences: Sequence[Sentence], request: str | None
) -> list[Reading] | None:
    """The readers of figures are slow to load, and most messages can be seen to need none."""
    said = " ".join(sentence.own for sentence in sentences)
    if not (request or wording.CHANGE.search(said) or wording.LOOKS_BACK.search(said)):
        return None
    from wengu.memory.gate.figures import with_figures

    return with_figures(readings, sentences, request)


def _read_unasked(
    sentences: list[Sentence], message: str, today: date, last_request: str | None, *, complete: bool
) -> Iterator[Reading]:
    rejects = frames.REJECTION.match(message) is not None
    angry = frames.ANGER.search(message) is not None
    one_off = any(frames.ONE_OFF.search(sentence.own) for sentence in sentences)
    asks = [any(is_request(clause) for _, clause in sentence.clauses()) for sentence in sentences]
    has_task = any(asks) or not complete
    corrected = None if last_request is None or _is_new_task(message, last_request) else last_request
    for sentence in sentences:
        wish = read_standing_wish(sentence, today, in_passing=has_task or last_request is not None)
        if wish is None and corrected is not None:
            wish = read_correction(sentence, corrected, rejects=rejects)
        if wish is not None:
            is_habit = wording.HABITUAL.search(wording.without_opening(sentence).own)
            passing = frames.ONE_OFF.search(sentence.own) or angry or (one_off and not is_habit)
            yield _for_this_conversation(wish) if passing else wish
            continue
        reading = read_self(sentence, today, beside_task=has_task and not rejects)
        yield reading if reading.statements else Reading(read_implied(sentence), whole=False)


def _unless_one_off(reading: Reading) -> Reading:
    one_off = any(_THIS_CONVERSATION.search(statement.text) for statement in reading.statements)
    return _for_this_conversation(reading) if one_off else reading


def _for_this_conversation(reading: Reading) -> Reading:
    return Reading(tuple(replace(s, lasts="conversation") for s in reading.statements), whole=False)


def _finished(statement: Statement, today: date, *, private: bool) -> Statement:
    if holds_secret(statement.evidence):
        return replace(statement, lasts="conversation")
    if statement.lasts != "always":
        return replace(statement, private=private, importance=_IMPLIED_IMPORTANCE)
    text = (
        tidy(frames.PRIVATE.sub("", statement.text).rstrip(".,，。 ")) if private else ""
    ) or statement.text
    is_wish = statement.kind == "preference" and not self_wording.TASTE.search(text)
    return replace(
        statement,
        text=text,
        scope=statement.scope or (wish_scope(text) if is_wish else None),
        expires=None if statement.scope else expiry(text, today) or expiry(_opening(statement), today),
        private=private,
        importance=_HEALTH_IMPORTANCE if self_wording.HEALTH.search(text) else statement.importance,
    )


def _opening(statement: Statement) -> str:
    """The "Until Friday," of "Until Friday, I live in Leeds"."""
    first = Sentence(statement.evidence, statement.evidence).clauses()[0][1].text
    return "" if wording.FIRST_PERSON.search(first) else first
