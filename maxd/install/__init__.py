"""Puts maxd on a device, as system services. `docs/install.md` is the manual.

| File | Job |
|---|---|
| `system.py` | Where everything goes, and the system that it goes on: this one, or an image |
| `program.py` | A copy of the Python environment that sandboxed units can read |
| `interpreter.py` | A Python that runs from any folder, for that copy and for the Debian package |
| `daemon.py` | Install and uninstall |
| `package.py` | The same for the Debian package, which `debian/` builds |
| `moving.py` | From either of those two to the other |
| `change.py`, with `entries.py` | Adds, changes and removes agents, and edits the policy's text |
| `agents.py`, `launch.py`, `command.py`, `secrets.py` | One agent's user and unit, and what it is started with |
| `recipes.py`, with `debian.py` | The agents that can be chosen by name, and their packages |
| `readiness.py`, with `rehearsal.py` | Whether an agent could start |
| `old_copy.py` | What still runs from the copy of `maxd install`, once the package has taken over |
| `unprivileged.py` | Runs that check without root's rights |
| `access.py` | Whether an agent has the network, and what it is trusted with in return |
| `speech.py` | The speech servers of the whole device |
| `page.py` | Where the owner's page listens |
| `storage.py`, with `mounts.py` | The one folder that is written to: moving there, and mounting it at boot |
"""
