"""What an owner's screen shows beyond the state: agents, who may share with whom, timers and the timeline."""

from itertools import permutations
from typing import Any

from maxd.parts import Parts
from maxd.policy.panel import Action
from maxd.policy.sharing import Layer
from maxd.sharing.privacy import Flow

Records = list[dict[str, Any]]


class Overview:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.pair_presses = 0

    def revisions(self) -> dict[str, int]:
        """Each number changes whenever its part does."""
        parts = self._parts
        return {
            "device": parts.policy_file.reloads + parts.word_choices.file.revision,
            "privacy": parts.policy_file.reloads + parts.privacy.file.revision,
            "timeline": parts.timeline.revision,
            "timers": parts.timers.revision,
            "pair_presses": self.pair_presses,
        }

    def device(self) -> dict[str, Any]:
        parts, policy = self._parts, self._parts.policy_file.policy
        manifests, switches = parts.router.manifests(), [*policy.panel.buttons, *policy.panel.keys]
        agents = [
            {
                "id": id,
                "names": list(manifests[id].names) if id in manifests else [],
                "synopsis": manifests[id].synopsis if id in manifests else "",
                "wake_words": parts.wakes.words_of(id),
                "allow": list(agent.allow),
                "requests": agent.requests,
            }
            for id, agent in policy.agents.items()
        ]
        has_pair_button = any(Action.PAIR in (switch.press, switch.hold) for switch in switches)
        return {"language": policy.language, "agents": agents, "has_pair_button": has_pair_button}

    def flows(self) -> Records:
        flows = []
        for giver, receiver in permutations(self._parts.policy_file.policy.agents, 2):
            verdicts = {layer: self._parts.privacy.verdict(Flow(giver, receiver, layer)) for layer in Layer}
            allowed, asked = ([layer for layer in Layer if verdicts[layer] is wanted] for wanted in (True, None))
            flows.append({"giver": giver, "receiver": receiver, "allowed": allowed, "asked": asked})
        return flows

    def timeline(self) -> Records:
        entries = self._parts.timeline.entries
        return [{"number": number, "time": time, **happening._asdict()} for number, time, happening in entries]

    def timers(self) -> Records:
        listed = self._parts.timers.by_agent.items()
        return [{"agent": agent, **timer._asdict()} for agent, timers in listed for timer in timers]
