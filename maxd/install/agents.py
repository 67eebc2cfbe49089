"""One agent's files on a device. Each agent has a user, a unit and a name on the bus."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from maxd.bus.interfaces import agent_bus_name
from maxd.errors import MaxdError
from maxd.install import command, programs
from maxd.install import system as at
from maxd.install.access import Installed
from maxd.install.system import DATA, System
from maxd.policy.document import explain
from maxd.policy.schema import Policy


class InstalledAgent:
    def __init__(self, system: System, id: str) -> None:
        try:
            Policy.model_validate({"agents": {id: {}}})
        except ValidationError as errors:
            raise MaxdError(explain(errors)[1]) from None
        self._system, self.id = system, id
        self.user, self.unit = f"maxd-{id}", f"maxd-agent@{id}.service"
        self._name = agent_bus_name(id)
        self.drop_in = at.OWN_UNITS / f"{self.unit}.d/command.conf"
        self.secrets = at.POLICY.with_name(f"{id}.env")
        self._network = self.drop_in.with_name("network.conf")
        self._groups = self.drop_in.with_name("groups.conf")
        self._users = at.USERS / f"maxd-agent-{id}.conf"
        self._bus_files = {
            "bus.conf": at.BUS_RULES / f"{self._name}.conf",
            "activation.ini": at.ACTIVATION / f"{self._name}.service",
        }

    def lay_down(self) -> None:
        """All that follows from its id and its program."""
        self._write("sysusers.conf", self._users)
        self._system.create_users(self._users)
        for template, place in self._bus_files.items():
            self._write(template, place)
        if self.plays_for_programs(self.installed().line):
            programs.turn_on(self._system)
        elif self.id == programs.ID:
            programs.turn_off(self._system)

    def plays_for_programs(self, line: str) -> bool:
        """An agent of the integrator's own may have that id too."""
        return self.id == programs.ID and Path(line.partition(" ")[0]).name == f"maxd-{programs.ID}"

    def installed(self) -> Installed:
        network = self._system.read(self._network)
        has_network = "\nPrivateNetwork=yes" not in network if network else None
        return Installed(command.line_in(self._system.read(self.drop_in)), has_network)

    def set_network(self, has_network: bool) -> None:
        self._write("with-network.conf" if has_network else "no-network.conf", self._network)

    def set_groups(self, groups: Sequence[str]) -> None:
        """They are its service's and not its user's, so they count only inside the sandbox."""
        if groups:
            self._write("groups.conf", self._groups, groups=" ".join(groups))
        else:
            self._system.remove(self._groups)

    @property
    def starts_at_boot(self) -> bool:
        return (self._system / at.STARTED_AT_BOOT / self.unit).is_symlink()

    def leave_the_bus(self) -> None:
        self._system.remove(*self._bus_files.values())
        if self.id == programs.ID:
            programs.turn_off(self._system)

    def take_away(self) -> None:
        """Its user stays, so that no later user inherits its files. So do the integrator's own drop-ins."""
        self.leave_the_bus()
        self._system.remove(self._users, self.drop_in, self._network, self._groups, at.STARTED_AT_BOOT / self.unit)
        with contextlib.suppress(OSError):
            (self._system / self.drop_in.parent).rmdir()

    def _write(self, template: str, place: Path, **more: str) -> None:
        text = (DATA / "systemd/agent" / template).read_text()
        self._system.write(place, text.format(id=self.id, user=self.user, unit=self.unit, name=self._name, **more))


def installed_agents(system: System) -> list[InstalledAgent]:
    drop_ins = sorted((system / at.OWN_UNITS).glob("maxd-agent@?*.service.d/command.conf"))
    return [InstalledAgent(system, file.parent.name.partition("@")[2].removesuffix(".service.d")) for file in drop_ins]
