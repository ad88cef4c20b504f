"""A turn's questions in a chat. Only the person whose message began the turn can answer them."""

import unicodedata
from datetime import timedelta

from wengu.channels.desk import Desk
from wengu.channels.records.inbox import Item
from wengu.channels.records.outbox import Content
from wengu.channels.splitting import fenced
from wengu.channels.values import Button
from wengu.channels.wording import literal
from wengu.core.language import Language, Phrase, detect_language
from wengu.core.questions import Question
from wengu.service.run import PendingQuestion
from wengu.service.users import User
from wengu.slash.calls import in_full, option_for, option_label

_MAX_LABEL, _MAX_ECHO = 40, 200
_LONGEST_DELAY = timedelta(days=1)  # Telegram keeps a message for that long, and the others for less
_MAY_I = Phrase("**May I do this?**", "**允许这样做吗？**")
_REPLY_WITH = Phrase("Reply {options}.", "请回复{options}。")
_WITH_CODE = Phrase(
    "An earlier question went unanswered, so add {code} to show that you mean this one.",
    "之前有一个问题没有得到回答，所以请带上 {code}，表明回答的是这一个。",
)
_CHOOSE = Phrase("Reply with a number, or in your own words.", "请回复序号，或直接写下你的回答。")


def asked(desk: Desk, question: PendingQuestion, item: Item, replaces: str) -> Content:
    """It always says what to type, since a platform may have no buttons."""
    language = detect_language(question.text)
    buttons = tuple(
        Button(_label(question, option, language), f"answer:{item.id}:{question.id[-24:]}:{number}")
        for number, option in enumerate(question.options)
    )
    markdown = "\n\n".join(filter(None, [_words(question), how_to_answer(desk, question, item)]))
    return Content(markdown, buttons, replaces)


def how_to_answer(desk: Desk, question: PendingQuestion, item: Item) -> str:
    language = detect_language(question.text)
    if question.kind != "choice":
        code = _code(question) if _needs_code(desk, question, item) else ""
        labels = (
            f"{option_label(option, language)} {code if option != 'no' else ''}".strip()
            for option in question.options
        )
        why = _WITH_CODE.say(language, code=code) if code else ""
        return f"{why} {_REPLY_WITH.say(language, options=' / '.join(labels))}".strip()
    lines = [f"{number}. {literal(option)}" for number, option in enumerate(question.options, start=1)]
    return "\n".join([*lines, "", _CHOOSE.say(language)]) if lines else ""


def open_question(desk: Desk, item: Item) -> PendingQuestion | None:
    """One that the sender has been shown. An "ok" typed before that must not approve anything."""
    for earlier in desk.inbox.running_beside(item):
        if earlier.address.thread == item.address.thread:
            for question in desk.service.questions.of_run(earlier.run):
                if desk.outbox.was_shown(question.id, item.received):
                    return question
    return None


def typed_option(question: PendingQuestion, text: str) -> str | None:
    if question.kind != "choice":
        words = unicodedata.normalize("NFKC", text).replace(_code(question), "")
        return option_for(words.strip().rstrip(".!。") or text, question.options)
    numbered = {str(number): option for number, option in enumerate(question.options, start=1)}
    return text if text in question.options else numbered.get(unicodedata.normalize("NFKC", text), text)


def may_be_late(desk: Desk, question: PendingQuestion, item: Item, text: str) -> bool:
    """Whether this could be consent to an earlier question, which a person or a platform has delayed."""
    is_bare = _code(question) not in unicodedata.normalize("NFKC", text)
    return is_bare and typed_option(question, text) != "no" and _needs_code(desk, question, item)


def answer(desk: Desk, user: User, question: PendingQuestion, option: str) -> Content:
    """Returns the question as it is then to read, without its buttons."""
    desk.service.questions.answer(user, question.id, option)
    label = option_label(option, detect_language(question.text)) if option in question.options else "✓"
    return Content(f"{_words(question)}\n\n→ {literal(label[:_MAX_ECHO])}", amends=question.id)


def _needs_code(desk: Desk, question: PendingQuestion, item: Item) -> bool:
    if question.kind == "choice":
        return False
    return desk.outbox.unanswered_before(question.id, item.address, _LONGEST_DELAY)


def _code(question: PendingQuestion) -> str:
    return str(100 + int(question.id[-8:], 16) % 900)


def _words(question: PendingQuestion) -> str:
    """What is to be approved stands in a code block, where no markup can hide a part of it."""
    if question.kind != "permission":
        return literal(question.text)
    whole = in_full(Question(question.kind, question.text, question.options, question.call))
    return f"{_MAY_I.say(detect_language(question.text))}\n\n{fenced(whole)}"


def _label(question: PendingQuestion, option: str, language: Language) -> str:
    return option[:_MAX_LABEL] if question.kind == "choice" else option_label(option, language).capitalize()
