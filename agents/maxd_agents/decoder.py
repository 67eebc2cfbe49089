"""The short name by which the manual shows `maxd_agents.sound.decoder`."""

from maxd_agents.sound.decoder import Decoder, Unplayable, decode_url

__all__ = ["Decoder", "Unplayable", "decode_url"]
