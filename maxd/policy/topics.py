"""The sensitive topics that are built in. `topics.toml` holds their phrases."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class TopicPhrases(NamedTuple):
    words: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


_phrases = tomllib.loads((files("maxd.policy") / "topics.toml").read_text(encoding="utf-8"))
TOPICS = {name: TopicPhrases(tuple(it["words"]), tuple(it["examples"])) for name, it in _phrases["topics"].items()}
ORDINARY_REQUESTS: tuple[str, ...] = tuple(_phrases["ordinary"])
