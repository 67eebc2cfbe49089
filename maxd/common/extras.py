"""Optional dependencies."""

from importlib.util import find_spec

from maxd.errors import MaxdError


def require(extra: str, *modules: str) -> None:
    """Raises an error that says what to install unless all of `modules`, which `extra` brings, are there."""
    for module in modules:
        if find_spec(module) is None:
            raise MaxdError(
                f"{module} is not installed: install maxd again with the extra '{extra}' or 'all', "
                f"as in pip install '.[{extra}]' in its checkout"
            )
