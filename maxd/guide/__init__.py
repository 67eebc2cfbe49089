"""What `maxd init` does, with no prompts: choices go in, and changes come out. `docs/init.md` is the manual.

    present = Present(system)                  # what to offer
    plan = Plan(present, Choices(agents=["timer"], wake_words={"timer": ["alexa"]}))
    plan.check(may_install)                    # the last moment at which anything is refused
    plan.apply(train)

| File | Job |
|---|---|
| `choices.py` | What the owner wants |
| `present.py` | What the device has now, and what to suggest where it has nothing |
| `plan.py` | Turns choices into one change |
| `undo.py` | Remembers how the device was before a change, and goes back to that |
| `trial.py` | Tries the running device: its agents, its sound, a request |
| `pairing.py` | What Home Assistant needs to know |
"""
