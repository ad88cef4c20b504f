"""How close words and sentences are. Opposites embed closely too, so this alone earns at most an offer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wengu.core.frozen import frozen
from wengu.recall.embedding import Embedder, suits_english_model
from wengu.skills.fitting.frame import Frame

if TYPE_CHECKING:
    from wengu.recall.encoder.bert import Floats


@frozen
class Meaning:
    embedder: Embedder | None = None

    def closeness(self, texts: Sequence[str], others: Sequence[str]) -> float | None:
        """The mean cosine between each of `texts` and its nearest other. None without an embedder."""
        cosines = self._cosines(texts, others)
        return None if cosines is None else float(cosines.max(axis=1).mean())

    def closest(self, texts: Sequence[str], others: Sequence[str]) -> float:
        """The cosine of the nearest pair, or 0 if there is none."""
        cosines = self._cosines(texts, others) if texts and others else None
        return 0 if cosines is None else float(cosines.max())

    def reads_alike(self, known: Frame, asked: Frame, threshold: float) -> bool:
        return (self.closeness([known.sentence], [asked.sentence]) or 0) >= threshold

    def _cosines(self, texts: Sequence[str], others: Sequence[str]) -> "Floats | None":
        if self.embedder is None:
            return None
        both = [*texts, *others]
        vectors = self.embedder.embed(both, self.embedder.space(english=all(map(suits_english_model, both))))
        return None if vectors is None else vectors[: len(texts)] @ vectors[len(texts) :].T
