"""Keeping the parts of a message in which the user speaks for themselves."""

from wengu.memory.gate import frames, wording
from wengu.memory.gate.sentences import Sentence, split_sentences

MAX_SENTENCES = 200
"""Sentences past this are pasted material, and are not read."""
MAX_SENTENCE_CHARACTERS = 2_000
"""A longer run without a full stop or line break is pasted material."""


def own_sentences(message: str) -> tuple[list[Sentence], bool]:
    """The sentences up to any fiction or handed-over text, and whether that was the whole message."""
    every = split_sentences(message, MAX_SENTENCES + 1)
    sentences = [s for s in every[:MAX_SENTENCES] if len(s.own) <= MAX_SENTENCE_CHARACTERS]
    kept: list[Sentence] = []
    for sentence in sentences:
        if not _is_for_keeps(sentence) and frames.FOREIGN_BEHIND.search(sentence.own):
            return [earlier for earlier in kept if _is_for_keeps(earlier)], False
        if (start := _foreign_start(sentence)) is not None:
            return [*kept, sentence.cut(0, start)], False
        kept.append(sentence)
    return kept, len(kept) == len(every)


def _is_for_keeps(sentence: Sentence) -> bool:
    return bool(wording.REMEMBER.match(sentence.own) or wording.STANDING.match(sentence.own))


def _foreign_start(sentence: Sentence) -> int | None:
    if _is_for_keeps(sentence):
        return None
    for start, clause in sentence.clauses():
        if wording.HABITUAL.search(clause.own) or wording.STANDING.search(clause.own):
            return None
        hands_over = clause.own.endswith((":", "：")) and any(
            frame.search(clause.own) for frame in (frames.TASK, frames.REPORTING, frames.ASKING)
        )
        if hands_over or frames.FOREIGN_AHEAD.search(clause.own):
            return start
    return None
