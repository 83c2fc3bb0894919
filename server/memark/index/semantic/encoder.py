"""A BERT or XLM-RoBERTa sentence encoder on NumPy alone.

Such a model is a few matrix products. Computing them here avoids a large runtime, and uses
the weights as their publishers ship them. No code from the model's folder is run.
"""

import json
import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]
from tokenizers import Tokenizer, Truncation

Matrix = NDArray[np.float32]

MAX_TOKENS = 256
"""Only the start of a longer text is read."""

_BATCH_TOKENS = 512
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Encoder:
    """Reads a folder in the layout of Sentence Transformers. Safe to share between threads."""

    def __init__(self, folder: str) -> None:
        # On a busy machine, threads that wait for each other are many times slower than one.
        threadpool_limits(1, "blas")
        config = _read_json(folder, "config.json")
        kind = (config["model_type"], config["hidden_act"])
        if kind not in (("bert", "gelu"), ("xlm-roberta", "gelu")):
            raise ValueError(" ".join(kind))
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._first_position: int = 0 if kind[0] == "bert" else config["pad_token_id"] + 1
        pooling = _read_json(folder, "1_Pooling/config.json")
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))

        stored = _map_tensors(os.path.join(folder, "model.safetensors"))
        # Most of the file is this table. It stays on disk, and only the rows in use are read.
        self._words = stored.pop("embeddings.word_embeddings.weight")
        self._weights = {name: _floats(tensor) for name, tensor in stored.items()}

        tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json"))
        positions = config["max_position_embeddings"] - self._first_position
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=min(MAX_TOKENS, positions))
        self._tokenizer = tokenizer.compile()

    def encode(self, texts: Sequence[str]) -> Matrix:
        """One unit vector for each text."""
        ids = [self._tokenizer.encode(text[: MAX_TOKENS * 10]).ids for text in texts]
        rows: list[Matrix] = []
        batch: list[list[int]] = []
        for text_ids in ids:
            if batch and sum(map(len, batch)) + len(text_ids) > _BATCH_TOKENS:
                rows += self._run(batch)
                batch = []
            batch.append(text_ids)
        vectors = np.stack(rows + self._run(batch))
        unit: Matrix = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _run(self, batch: list[list[int]]) -> list[Matrix]:
        """The texts are concatenated and split again only for attention, so none needs padding."""
        ends = np.cumsum([len(ids) for ids in batch])[:-1]
        positions = np.concatenate([np.arange(len(ids)) for ids in batch]) + self._first_position
        state = (
            _floats(self._words[np.concatenate(batch)])
            + self._weights["embeddings.position_embeddings.weight"][positions]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        state = self._normalise(state, "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            views = (
                np.split(self._linear(state, f"{layer}.attention.self.{name}"), ends)
                for name in ("query", "key", "value")
            )
            mixed = np.concatenate([self._attend(*text) for text in zip(*views, strict=True)])
            state += self._linear(mixed, f"{layer}.attention.output.dense")
            state = self._normalise(state, f"{layer}.attention.output")
            wide = _gelu(self._linear(state, f"{layer}.intermediate.dense"))
            state += self._linear(wide, f"{layer}.output.dense")
            state = self._normalise(state, f"{layer}.output")
        texts = np.split(state, ends)
        return [text[0] if self._first_token_only else text.mean(axis=0) for text in texts]

    def _attend(self, *views: Matrix) -> Matrix:
        query, key, value = (
            view.reshape(len(view), self._heads, -1).transpose(1, 0, 2) for view in views
        )
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[2])
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed: Matrix = shares @ value / shares.sum(axis=2, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(len(views[0]), -1)

    def _linear(self, state: Matrix, name: str) -> Matrix:
        result = state @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalise(self, state: Matrix, name: str) -> Matrix:
        state -= state.mean(axis=1, keepdims=True)
        state /= np.sqrt(np.square(state).mean(axis=1, keepdims=True) + self._epsilon)
        state *= self._weights[f"{name}.LayerNorm.weight"]
        state += self._weights[f"{name}.LayerNorm.bias"]
        return state


def _gelu(values: Matrix) -> Matrix:
    """The usual approximation by tanh, since NumPy has no error function."""
    gate: Matrix = np.tanh(values * (0.7978845608 + 0.0356774081 * values * values))
    gate += 1
    gate *= values
    gate *= 0.5
    return gate


def _map_tensors(path: str) -> dict[str, NDArray[Any]]:
    """A safetensors file is the length of a JSON header, that header, and the raw numbers."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name.removeprefix("bert.").removeprefix("roberta."): data[start:][
            slice(*tensor["data_offsets"])
        ]
        .view(_STORED_AS[tensor["dtype"]])
        .reshape(tensor["shape"])
        for name, tensor in json.loads(data[8:start].tobytes()).items()
        if tensor.get("dtype") in _STORED_AS
    }


def _floats(tensor: NDArray[Any]) -> Matrix:
    if tensor.dtype == np.uint16:  # bfloat16 is the upper half of a float32
        return (tensor.astype(np.uint32) << 16).view(np.float32)
    return tensor.astype(np.float32)


def _read_json(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), "rb") as file:
        return json.load(file)
