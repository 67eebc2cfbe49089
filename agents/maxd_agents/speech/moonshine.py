"""Greedy decoding of a Moonshine model.

The libraries that run Moonshine give no likelihood and take no terms to favour, and short commands need both.
"""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from threading import Event
from typing import NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from maxd_agents.speech.client import RATE

Samples = NDArray[np.float32]

START, END = 1, 2
TOKENS_A_SECOND = 7  # More than people say, so it only ends a model that repeats itself.
CANDIDATES = 12
TERM_BONUS = 3.0  # In log-likelihood, for each token.


class Guess(NamedTuple):
    score: float
    text: str


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower()))


class Terms:
    """Phrases that the speaker is likely to begin with."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = [_words(term) for term in terms]

    def continued_by(self, before: str, token: str) -> bool:
        said = _words(before + token)
        return said != _words(before) and any(term.startswith(said) for term in self._terms)


class Moonshine:
    def __init__(self, encoder: Path, decoder: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores are for sound and wake words.
        self._encoder = onnxruntime.InferenceSession(encoder, options)
        self._decoder = onnxruntime.InferenceSession(decoder, options)
        self._empty_cache = {
            given.name: np.zeros((0, given.shape[1], 1, given.shape[3]), np.float32)
            for given in self._decoder.get_inputs()
            if given.name.startswith("past_key_values")
        }
        vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        # Pieces in angle brackets are markers, or bytes of characters that English does not have.
        self._pieces = {token: piece.replace("▁", " ") for piece, token in vocabulary.items() if piece[0] != "<"}

    def decode(self, speech: Samples, terms: Terms, abandoned: Event, rival: float = -np.inf) -> Guess:
        """The likeliest words in audio that is known to hold some. A score only falls, so it gives up below `rival`."""
        padded = np.pad(speech, (RATE // 10, RATE // 2))  # Without silence around them it mishears and repeats words.
        (encoded,) = self._encoder.run(None, {"input_values": padded[None]})
        cache = dict(self._empty_cache)
        token, text, score = START, "", 0.0
        for step in range(4 + len(padded) * TOKENS_A_SECOND // RATE):
            if token == END or score < rival or abandoned.is_set():
                break
            logits, *present = self._decoder.run(
                None,
                {"input_ids": [[token]], "encoder_hidden_states": encoded, "use_cache_branch": [step > 0], **cache},
            )
            if step == 0:
                logits[0, -1, END] = -np.inf  # It often takes a lone word for silence.
            token, likelihood = self._choose(logits[0, -1], text, terms)
            text += self._pieces.get(token, "")
            score += likelihood
            for name, value in zip(cache, present, strict=True):
                if step == 0 or ".decoder." in name:  # The encoder's part comes once.
                    cache[name] = value
        return Guess(score, text.strip())

    def _choose(self, logits: Samples, text: str, terms: Terms) -> tuple[int, float]:
        logits = logits - logits.max()
        likelihoods = logits - np.log(np.exp(logits).sum())
        scores = {
            token: float(likelihoods[token]) + TERM_BONUS * terms.continued_by(text, self._pieces.get(token, ""))
            for token in np.argpartition(logits, -CANDIDATES)[-CANDIDATES:].tolist()
        }
        best = max(scores, key=scores.__getitem__)
        return best, min(scores[best], 0)
