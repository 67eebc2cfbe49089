"""Replays traces that were recorded from MAX Library 2.0. Where maxd departs from it, `expect` is maxd's rule."""

import contextlib
import gzip
import json
from collections import defaultdict
from pathlib import Path

import pytest

from maxd.errors import Denied, WrongState
from maxd.focus.controls import Control
from maxd.focus.events import ControlInvoked, Ended
from maxd.focus.terms import ActivityType, DialogState, Mixability, Priority
from tests.focus.rig import machine
from tests.support import TRUSTED

FAMILIES = defaultdict(list)
with gzip.open(Path(__file__).with_name("traces.jsonl.gz")) as lines:
    for trace in map(json.loads, lines):
        FAMILIES[trace["name"].split("/")[0]].append(trace)


class Replay:
    def __init__(self, policy):
        policy = {
            "barge_in": {priority: policy[f"barge_in_{priority}"] for priority in Priority},
            "activities": {type: {"scheduling": how} for type, how in policy["scheduling"].items()},
            "agents": dict.fromkeys("abc", TRUSTED),
        }
        self.machine = machine(**policy)
        self.claims, self.absent = {}, set()

    def perform(self, seen, op, id=None, agent=None, actor=None, **step):
        machine, claim, agent = self.machine, self.claims.get(id), agent or actor
        if agent in self.absent and op not in ("register", "enter_setup"):
            return
        if id and not op.startswith("request") and claim not in machine.state.claims:
            return
        match op:
            case "request_dialog":
                self.claims[id] = machine.request_dialog(agent, Priority(step["priority"]))
            case "request_activity":
                self.claims[id] = machine.request_activity(
                    agent, ActivityType(step["type"]), Mixability(step["mixability"])
                )
            case "listen":
                seen["offered"] = [control for control in machine.listen(claim) if control == "stop"]
            case "think" | "speak":
                machine.move(claim, DialogState(f"{op}ing"))
            case "stop_dialog" | "stop_activity":
                machine.end(claim)
            case "invoke_and_speak" | "stop_and_invoke":
                machine.invoke_offered(claim, Control(step["control"]), None, "speak" if "speak" in op else "end")
            case "set_activity_controls" | "set_dialog_controls":
                machine.set_controls(claim, map(Control, step["controls"]))
            case "start_experience" | "end_experience":
                machine.set_experience(claim, step.get("name", ""))
            case "add_static":
                machine.add_static(agent, step["name"], step["priority"])
            case "remove_static":
                machine.remove_static(agent, step["name"])
            case "clear_static":
                machine.clear_statics(agent)
            case "deregister":
                machine.left(agent)
                self.absent.add(agent)
            case "register":
                self.absent.discard(agent)
            case "device_invoke":
                machine.invoke(Control(step["control"]))
            case "enter_setup":
                machine.enter_setup(agent)
            case "exit_setup":
                machine.exit_setup()
            case "stop_all_alerts":
                machine.stop_alerts()
            case _:
                raise ValueError(op)

    def step(self, step):
        seen = {}
        try:
            with contextlib.suppress(WrongState):
                self.perform(seen, **step)
        except Denied:
            seen["denied"] = [step["id"]]
        events, state = self.machine.drain(), self.machine.state
        label = {claim: id for id, claim in self.claims.items()}
        seen |= {
            "stopped": sorted(label[event.claim] for event in events if isinstance(event, Ended)),
            "invoked": [[label[event.claim], event.control] for event in events if isinstance(event, ControlInvoked)],
            "dialog": state.dialog
            and {"id": label[state.dialog], "agent": state.dialog.agent, "state": state.dialog.state},
            "activities": {label[activity]: list(activity.standing) for activity in state.activities},
            "controls": [control for control in state.holders() if control == "stop"],
            "experiences": [list(experience) for experience in state.experiences()],
        }
        return {key: value for key, value in seen.items() if value}


@pytest.mark.parametrize("family", FAMILIES)
def test_traces(family):
    for trace in FAMILIES[family]:
        replay = Replay(trace["policy"])
        for number, step in enumerate(trace["steps"]):
            assert replay.step(step) == step["expect"], f"{trace['name']}, step {number}"
