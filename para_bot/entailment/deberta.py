"""DeBERTa-v3's forward pass for pairs of texts, on numpy alone."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

Floats = NDArray[np.float32]

# The pinned model's shape.
_LAYERS, _HEADS, _WIDTH, _EPSILON = 12, 12, 768, 1e-7
_BUCKETS, _LONGEST = 256, 512
_WORDS = "deberta.embeddings.word_embeddings.weight"
# Tokens that go through the layers together. Fewer leave the matrix products short of their full speed.
_BATCH_TOKENS = 320
_WORD_LAYERS = 7  # after these a word is most like its translation; the later ones serve the classifier
_MOST_THREADS = 16  # each needs up to 15 MB


class Side(NamedTuple):
    """One text of a pair, as the model read it."""

    text: str
    states: Floats  # for each character, that of its token


class _Affine(NamedTuple):
    weight: Floats
    bias: Floats

    def project(self, x: Floats) -> Floats:
        projected = x @ self.weight.T
        projected += self.bias
        return projected

    def normalise(self, x: Floats) -> Floats:
        x = x.copy()
        x -= x.mean(-1, keepdims=True)
        x /= np.sqrt(np.einsum("ij,ij->i", x, x) / _WIDTH + _EPSILON)[:, None]
        x *= self.weight
        x += self.bias
        return x


def _read(file: Path, name: str) -> _Affine:
    # Opened anew each time: what has been read of a mapped file counts as memory until it is closed.
    with safe_open(file, "np") as tensors:
        return _Affine(*(tensors.get_tensor(f"{name}.{x}").astype(np.float32) for x in _Affine._fields))


class _Layer:
    def __init__(self, file: Path, number: int, distances: Floats) -> None:
        def read(name: str) -> _Affine:
            return _read(file, f"deberta.encoder.layer.{number}.{name}")

        self._query, self._key, self._value = (
            read(f"attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        self._mix, self._mix_norm = read("attention.output.dense"), read("attention.output.LayerNorm")
        self._widen, self._narrow = read("intermediate.dense"), read("output.dense")
        self._norm = read("output.LayerNorm")
        self._distance_queries = _by_head(self._query.project(distances))
        self._distance_keys = _by_head(self._key.project(distances))

    def run(self, x: Floats, texts: Sequence[slice], *, is_last: bool) -> Floats:
        """The next states of the tokens `x`, where `texts` says which belong together.

        The last layer gives only that of each text's first token, which is all that the classifier reads.
        """
        keys, values = self._key.project(x), self._value.project(x)
        asking = texts
        if is_last:
            x, asking = x[[text.start for text in texts]], [slice(n, n + 1) for n in range(len(texts))]
        queries = self._query.project(x)
        for rows, text in zip(asking, texts, strict=True):
            queries[rows] = self._attend(*map(_by_head, (queries[rows], keys[text], values[text])))
        x = self._mix_norm.normalise(x + self._mix.project(queries))
        return self._norm.normalise(x + self._narrow.project(_gelu(self._widen.project(x))))

    def _attend(self, queries: Floats, keys: Floats, values: Floats) -> Floats:
        """Attention by content, by content to distance, and by distance to content."""
        used, by_query, by_key = _distance_lookup(queries.shape[1], keys.shape[1])
        scores = queries @ keys.mT
        scores += (queries @ self._distance_keys[:, used].mT).reshape(_HEADS, -1).take(by_query, axis=1)
        scores += (keys @ self._distance_queries[:, used].mT).reshape(_HEADS, -1).take(by_key, axis=1)
        scores -= scores.max(-1, keepdims=True)
        scores *= (3 * queries.shape[-1]) ** -0.5
        np.exp(np.maximum(scores, -60, out=scores), out=scores)  # denormal numbers are slow
        mixed: Floats = scores @ values / scores.sum(-1, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(-1, _WIDTH)


class Deberta:
    """A model that was trained to say whether one text follows from another. Threads may share it."""

    def __init__(self, weights: Path, vocabulary: Path) -> None:
        self._file = weights
        self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        with safe_open(weights, "np") as tensors:
            distances = tensors.get_tensor("deberta.encoder.rel_embeddings.weight").astype(np.float32)
        distances = _read(weights, "deberta.encoder.LayerNorm").normalise(distances)
        self._word_norm = _read(weights, "deberta.embeddings.LayerNorm")
        self._layers = [_Layer(weights, number, distances) for number in range(_LAYERS)]
        self._pooler, self._classifier = _read(weights, "pooler.dense"), _read(weights, "classifier")

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each premise and hypothesis: entailment, neutral and contradiction. It uses every core."""
        encoded = self._tokenizer.encode_batch(pairs, encode_special_tokens=True)
        batches = list(_batches([each.ids for each in encoded]))
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = min(cores, len(batches), _MOST_THREADS)
        with threadpool_limits(cores // threads), ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self._run, batches)))

    def sides(self, pair: tuple[str, str]) -> list[Side]:
        """What the model makes of each text of a pair, when it reads them together."""
        [encoded] = self._tokenizer.encode_batch([pair], encode_special_tokens=True)
        states = self._states([encoded.ids], self._layers[:_WORD_LAYERS])
        tokens = [(self._tokenizer.id_to_token(n) or "").replace("▁", " ") for n in encoded.ids]
        second = encoded.type_ids.index(1)
        return [
            Side("".join(tokens[own]), np.repeat(states[own], [*map(len, tokens[own])], axis=0))
            for own in (slice(1, second - 1), slice(second, -1))  # between the marks around them
        ]

    def _run(self, batch: Sequence[Sequence[int]]) -> Floats:
        return self._classifier.project(_gelu(self._pooler.project(self._states(batch, self._layers))))

    def _states(self, batch: Sequence[Sequence[int]], layers: Sequence[_Layer]) -> Floats:
        with safe_open(self._file, "np") as tensors:
            words = tensors.get_slice(_WORDS)  # two thirds of the file; a text needs only its own rows
            x = np.concatenate([words[n : n + 1] for ids in batch for n in ids]).astype(np.float32)
        x = self._word_norm.normalise(x)
        ends = np.cumsum([len(ids) for ids in batch])
        texts = [slice(end - len(ids), end) for ids, end in zip(batch, ends, strict=True)]
        for layer in layers:
            x = layer.run(x, texts, is_last=layer is self._layers[-1])
        return x


def _batches(texts: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for ids in texts:
        if batch and sum(map(len, batch)) >= _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(ids)
    yield batch


def _by_head(x: Floats) -> Floats:
    return x.reshape(len(x), _HEADS, -1).transpose(1, 0, 2)


@lru_cache(maxsize=32)
def _distance_lookup(queries: int, keys: int) -> tuple[slice, NDArray[np.intp], NDArray[np.intp]]:
    """The buckets of distance that a text uses, and where each pair of its tokens finds its two scores.

    A bucket is one distance when that is short, and a logarithmic range when it is long.
    """
    distance, near = np.subtract.outer(np.arange(queries), np.arange(keys)), _BUCKETS // 2
    far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log((_LONGEST - 1) / near) * (near - 1))
    signed = np.where(abs(distance) <= near, distance, (far + near) * np.sign(distance))
    buckets = np.clip(signed.astype(np.intp) + _BUCKETS, 0, 2 * _BUCKETS - 1)
    first, count = buckets.min(), np.ptp(buckets) + 1
    by_query = buckets - first + np.arange(queries)[:, None] * count
    return slice(first, first + count), by_query, buckets - first + np.arange(keys) * count


def _gelu(x: Floats) -> Floats:
    """The usual approximation by tanh, since numpy has no erf."""
    gate = x * x
    gate *= 0.7978846 * 0.044715
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
