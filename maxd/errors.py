"""Every way in which maxd says no. Each `BusError` travels over D-Bus as `org.maxd.Error.<class name>`."""


class MaxdError(Exception):
    """A failure whose text is one line that names the cause, fit to show to a user."""


class DaemonUnavailable(MaxdError):
    """The bus or the daemon cannot be reached, or went away during a call."""


class BusError(MaxdError):
    """A refused call. It has changed nothing."""


class Denied(BusError):
    """The focus rules refuse the request for now."""


class NotAuthorized(BusError):
    """The policy does not let this user or agent do that."""


class NotRegistered(BusError):
    """The connection has to call `Register` first."""


class AlreadyRegistered(BusError):
    """The agent has a connection already, or the connection has an agent."""


class NoSuchClaim(BusError):
    """The claim has ended, never existed or is someone else's: the three look the same."""


class WrongState(BusError):
    """The claim is live, but not of the kind or in the state that the call needs."""


class InvalidArgument(BusError):
    """An argument is malformed, or not one of the allowed values."""


class InvalidPolicy(BusError):
    """The policy file cannot be used."""


class LimitExceeded(BusError):
    """The caller has too much outstanding."""


class AudioUnavailable(BusError):
    """Audio is turned off, or the device is missing."""


class NotSaved(BusError):
    """The user's choice is in force, but could not be stored. Unlike the others, this call has changed something."""
