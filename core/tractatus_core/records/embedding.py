"""Sentences as vectors, from a small local model. Needs the `meaning` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy
import onnxruntime
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

_MODEL_FILE = "onnx/model.onnx"
_TOKENIZER_FILE = "tokenizer.json"


class Embedder:
    def __init__(self, model: str) -> None:
        self.model = model
        folder = Path(model).expanduser()
        if not folder.is_dir():
            folder = Path(snapshot_download(model, allow_patterns=[_MODEL_FILE, _TOKENIZER_FILE]))
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER_FILE)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # leave the other cores to hooks
        self._session = onnxruntime.InferenceSession(folder / _MODEL_FILE, options)

    def embed(self, text: str) -> bytes:
        """The mean of the token vectors, at unit length."""
        tokens = self._tokenizer.encode(text, padding=None)
        inputs = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        feed = {wanted.name: numpy.array([inputs[wanted.name]], numpy.int64) for wanted in self._session.get_inputs()}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return bytes((mean / numpy.linalg.norm(mean)).astype(numpy.float32).tobytes())

    def similarities(self, text: str, vectors: Sequence[bytes]) -> list[float]:
        query = numpy.frombuffer(self.embed(text), numpy.float32)
        return list((numpy.frombuffer(b"".join(vectors), numpy.float32).reshape(-1, len(query)) @ query).tolist())
