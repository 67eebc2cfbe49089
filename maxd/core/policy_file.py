"""The policy that is in force."""

from pathlib import Path

import structlog

from maxd.errors import InvalidPolicy
from maxd.policy.load import Loaded, load_policy
from maxd.policy.schema import Policy

log = structlog.get_logger()


class PolicyFile:
    def __init__(self, path: Path, *, system_bus: bool) -> None:
        self.path, self._system_bus = path, system_bus
        self.loaded = load_policy(path, system_bus=system_bus)
        self.reloads = 0
        self.folder = path.absolute().parent

    @property
    def policy(self) -> Policy:
        return self.loaded.policy

    def reload(self) -> Loaded:
        """A bad file changes nothing."""
        try:
            self.loaded = load_policy(self.path, system_bus=self._system_bus)
        except InvalidPolicy as error:
            log.error("reload_failed", reason=str(error))
            raise
        self.reloads += 1
        log.info("reloaded", policy=str(self.path))
        return self.loaded
