"""Recognition and synthesis over Wyoming. `python -m maxd_agents.speech` is the default service."""

from maxd_agents.speech.client import Speech, Voice
from maxd_agents.speech.connection import SpeechUnavailable

__all__ = ["Speech", "SpeechUnavailable", "Voice"]
