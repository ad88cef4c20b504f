"""The local embedder, with a tiny random BERT on a stand-in hub."""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
import psutil
import pytest

from tests.support.clock import move_clock
from tests.support.hub_server import stand_in_hub
from wengu.home.settings import Settings
from wengu.recall.embedding import open_embedder
from wengu.recall.encoder.bert import Bert

REPOSITORY = "sentence-transformers/all-MiniLM-L12-v2"
WORDS = ["[UNK]", "[SEP]", "green", "tea", "milk"]
WIDTH = 8


def tiny_weights():
    layer = "encoder.layer.0"
    tables = {"word": len(WORDS), "position": 128, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in tables.items()}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        shapes |= {f"{layer}.{name}.weight": (WIDTH, WIDTH), f"{layer}.{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    random, header, data = np.random.default_rng(0), {}, b""
    for name, shape in shapes.items():
        values = random.standard_normal(shape, np.float32).tobytes()
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + len(values)]}
        data += values
    listing = json.dumps(header).encode()
    return len(listing).to_bytes(8, "little") + listing + data


def tiny_model():
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 1], "cls": ["[SEP]", 1]},
        "model": {"type": "WordPiece", "vocab": {word: n for n, word in enumerate(WORDS)}, **pieces},
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": tiny_weights(),
    }


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with stand_in_hub(monkeypatch, tmp_path / "models") as server:
        server.repositories[REPOSITORY] = tiny_model()
        yield server


def embed(texts, warnings, *, english=True, **settings):
    """With a new embedder, as in a new process."""
    embedder = open_embedder(Settings(**settings), warnings.append)
    return embedder.embed(texts, embedder.space(english=english))


def test_the_embedder_can_be_turned_off():
    assert open_embedder(Settings(embedder="off"), print) is None


def test_a_model_is_downloaded_at_first_use_and_the_hub_is_never_asked_again(hub):
    open_embedder(Settings(), print)
    assert not hub.requests
    first = embed(["green tea"], [])
    hub.requests.clear()
    assert np.array_equal(embed(["green tea"], []), first)
    assert not hub.requests


def test_a_vector_does_not_depend_on_the_other_texts_in_its_batch(hub):
    texts = ["green tea", "", "milk " * 5000, "tea \ud800\0", *["tea milk " * 50] * 4, "tea green"]
    together = embed(texts, [])
    assert np.allclose(together, [embed([text], [])[0] for text in texts], atol=1e-4)
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert not np.allclose(together[0], together[-1], atol=1e-3)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the process's memory maps.")
def test_the_weights_stay_in_memory_only_while_queries_come_thick_and_fast(hub, tmp_path):
    def held():
        maps = psutil.Process().memory_maps()
        [weights] = [each for each in maps if each.path.startswith(str(tmp_path))]
        return weights.rss

    embedder = open_embedder(Settings(), print)
    encode = partial(embedder.embed, ["green tea"], embedder.space(english=True))
    first = encode()
    assert held() == 0
    assert all(np.array_equal(encode(), first) for _ in range(20))
    assert held() > 0


@pytest.mark.parametrize("status", [403, 500])
def test_a_failed_download_is_told_once_and_tried_again_only_later(hub, monkeypatch, status):
    hub.repositories[REPOSITORY], warnings = status, []
    assert embed(["tea"], warnings) is None
    hub.requests.clear()
    assert embed(["tea"], warnings) is None
    assert embed(["茶"], warnings, english=False) is None
    assert not hub.requests
    move_clock(monkeypatch, hours=2)
    assert embed(["tea"], warnings) is None
    move_clock(monkeypatch, hours=2)
    hub.repositories[REPOSITORY] = tiny_model()
    assert embed(["tea"], warnings) is not None
    [warning] = warnings
    assert "keywords only" in warning
    assert str(status) in warning


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_model_is_a_warning_in_the_users_language(hub, tmp_path, name):
    embed(["tea"], [])
    [file] = tmp_path.rglob(name)
    file.write_bytes(file.read_bytes()[:20])
    warnings = []
    assert embed(["tea"], warnings, language="zh") is None
    assert "关键词" in warnings[0]
    assert "damaged" in warnings[0]


def test_a_cache_that_cannot_be_written_is_told_once(hub, tmp_path):
    (tmp_path / "models").write_text("a file")
    warnings = []
    assert [embed(["tea"], warnings) for _ in range(2)] == [None, None]
    assert len(warnings) == 1


def sidecars(folder):
    living = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in living if str(folder) in " ".join(child.cmdline())]


def test_queries_that_keep_meeting_go_to_a_child_and_get_the_same_vectors_even_if_it_dies(
    hub, monkeypatch, tmp_path
):
    embedder = open_embedder(Settings(), print)
    encode = partial(embedder.embed, space=embedder.space(english=True))
    queries = [["green tea"], ["milk", "tea tea green"], ["green " * 7], ["tea"]]
    alone = [encode(query) for query in queries]
    assert not sidecars(tmp_path)

    passes_here, forward = [], Bert.encode
    together = threading.Barrier(len(queries))

    def meeting(model, texts):
        passes_here.append(texts)
        with suppress(threading.BrokenBarrierError):
            together.wait(timeout=0.1)
        return forward(model, texts)

    def ask_all():
        """Asks all at once, and says how many were worked out in this process."""
        passes_here.clear()
        together.reset()
        for found, expected in zip(threads.map(encode, queries), alone, strict=True):
            assert np.allclose(found, expected, atol=1e-4)
        return len(passes_here)

    monkeypatch.setattr(Bert, "encode", meeting)
    with ThreadPoolExecutor(len(queries)) as threads:
        deadline = time.monotonic() + 60
        while ask_all():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        [sidecar] = sidecars(tmp_path)
        sidecar.kill()
        assert ask_all() == len(queries)
        assert not sidecar.is_running()
