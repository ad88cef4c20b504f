"""A BERT sentence encoder's forward pass, in numpy, over memory-mapped weights."""

import json
import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from wengu.recall.encoder.weights import WeightsFile

Floats = NDArray[np.float32]
Tokens = Sequence[int]

BATCH_TOKENS = 384  # enough to keep BLAS busy, and few enough to stay in the processor's cache
_ROWS_AT_ONCE = 4  # BLAS takes a second pass for the rows left over, so 20 are quicker than 17
_BUSY_PASSES, _BUSY_SECONDS = 16, 60


class Bert:
    def __init__(self, config: Path, weights: Path) -> None:
        shape = json.loads(config.read_bytes())
        self._layers: int = shape["num_hidden_layers"]
        self._heads: int = shape["num_attention_heads"]
        self._epsilon: float = shape["layer_norm_eps"]
        self._file = WeightsFile(weights)
        self._weights = self._file.tensors()
        self._latest_passes: deque[float] = deque(maxlen=_BUSY_PASSES)
        self._threads = ThreadpoolController()

    def rearrange(self) -> None:
        """Copy the layers in the order that BLAS reads them, which repays itself after some 40 queries."""
        for name, weights in self._weights.items():
            if name.startswith("encoder."):
                self._weights[name] = np.asfortranarray(weights)
                self._file.release()

    def encode(self, texts: Sequence[Tokens]) -> Floats:
        """A unit vector for each text: the mean of its tokens' last states."""
        # BLAS threads spin while they wait for each other, which is ruinous beside a running chat model.
        with self._threads.limit(limits=1, user_api="blas"):
            means = np.concatenate([self._forward(_filled(batch))[: len(batch)] for batch in _batches(texts)])
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return means

    def _forward(self, texts: Sequence[Tokens]) -> Floats:
        """The texts lie end to end with no padding; only attention needs to know where each one stops."""
        is_busy = self._count_pass()
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, texts), initial=0))]
        positions = np.concatenate([np.arange(len(text)) for text in texts])
        states = self._weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
        states += self._weights["embeddings.position_embeddings.weight"][positions]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise(states, "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attend(states, spans, f"{layer}.attention.self")
            states += self._linear(attended, f"{layer}.attention.output.dense")
            states = self._normalise(states, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states += self._linear(inner, f"{layer}.output.dense")
            states = self._normalise(states, f"{layer}.output")
            if not is_busy:
                self._file.release()
        return np.stack([states[span].mean(axis=0) for span in spans])

    def _count_pass(self) -> bool:
        """Whether passes come so often that it pays to hold every layer: 80 MiB, for 8 ms less a pass."""
        passes, now = self._latest_passes, time.monotonic()
        passes.append(now)
        return len(passes) == _BUSY_PASSES and now - passes[0] < _BUSY_SECONDS

    def _attend(self, states: Floats, spans: Sequence[slice], name: str) -> Floats:
        queries, keys, values = (
            self._linear(states, f"{name}.{part}").reshape(len(states), self._heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        queries /= math.sqrt(queries.shape[-1])
        mixed = np.empty_like(values)
        for span in spans:
            weights = queries[:, span] @ keys[:, span].swapaxes(1, 2)
            weights = np.exp(weights - weights.max(axis=-1, keepdims=True))
            mixed[:, span] = weights @ values[:, span] / weights.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _linear(self, states: Floats, name: str) -> Floats:
        result = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalise(self, states: Floats, name: str) -> Floats:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=1, keepdims=True) + self._epsilon)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Floats) -> Floats:
    """The tanh form, since numpy has no erf. It works in place: new arrays would cost more than the sums."""
    gate = np.square(values)
    gate *= 0.044715 * math.sqrt(2 / math.pi)
    gate += math.sqrt(2 / math.pi)
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate


def _batches(texts: Sequence[Tokens]) -> Iterator[Sequence[Tokens]]:
    start = size = 0
    for end, text in enumerate(texts, start=1):
        size += len(text)
        if size >= BATCH_TOKENS or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _filled(texts: Sequence[Tokens]) -> Sequence[Tokens]:
    spare = -sum(map(len, texts)) % _ROWS_AT_ONCE
    return [*texts, [0] * spare] if spare else texts
