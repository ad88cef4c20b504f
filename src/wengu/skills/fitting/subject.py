"""Whether a request in words of its own is about a wording's subject.

No one sign settles that, so each has a weight in log-odds. The weights are a logistic regression of
model-written rewordings against the most alike requests for other tasks.
"""

from wengu.skills.fitting.differences import Differences
from wengu.skills.fitting.lexicon import is_chinese
from wengu.skills.fitting.meaning import Meaning
from wengu.skills.fitting.wants import asks_a_new_amount

_ENOUGH = 5.0
"""The regression gives even odds at 3.7, and a wrong run costs more than an offer."""
_USUAL_COSINE = 0.3
_USUAL_CHINESE_COSINE = 0.5
_MAX_COUNTED = 3


def has_the_same_subject(found: Differences, meaning: Meaning) -> bool:
    """Never without an embedder."""
    likeness = meaning.closeness([found.known.sentence], [found.asked.sentence])
    if likeness is None:
        return False
    usual = _USUAL_CHINESE_COSINE if is_chinese(found.asked.sentence) else _USUAL_COSINE
    gone = [word.text for word in found.missing("topic", "action")]
    new = [word.text for word in found.new if word.role in ("topic", "action")]
    signs: list[tuple[float, float]] = [
        (5.0, found.overlap),
        (2.1, likeness - usual),
        (1.9, max(0, meaning.closest(gone, new) - usual)),  # a synonym: "flight" for "plane"
        (1.8, min(_reminders(found), _MAX_COUNTED)),
        (1.2, not gone),
        (1.0, min(len(found.binding.values), _MAX_COUNTED)),
        (-1.4, asks_a_new_amount(found)),
        (-2.9, found.binding.has_another_format),
    ]
    return sum(weight * degree for weight, degree in signs) >= _ENOUGH


def _reminders(found: Differences) -> int:
    """The words and values that recall the lesson. Many tasks count hours, and few count pots."""
    words = [
        w for w in found.asked.content.values() if w.role in ("topic", "action") and w not in found.labels
    ]
    taught = [word for word in words if word in found.new and word.meaning in found.taught]
    own = [word for word in words if word not in taught and found.is_explained(word)]
    has_rare_units = found.binding.units_kept > 1 or any(word.role == "topic" for word in found.labels)
    recalls_the_lesson = any(word not in found.story or has_rare_units for word in taught)
    familiar = bool(found.binding.familiar) * (1 + found.binding.has_path)
    return len(own) + recalls_the_lesson + has_rare_units + familiar
