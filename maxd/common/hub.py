"""Downloading models from huggingface.co. Every failure is a `MaxdError` of one line."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from maxd.errors import MaxdError


def files_on_hub(repository: str, *, send_token: bool = False) -> list[str]:
    with _hub(f"cannot fetch {repository} from huggingface.co") as hub:
        return list(hub.list_repo_files(repository, token=None if send_token else False))


def download_from_hub(repository: str, file: str, folder: Path, *, send_token: bool = False) -> None:
    """The file appears in `folder` only once it is whole. A public model needs no token, so the user's stays here."""
    with _hub(f"cannot fetch {repository} from huggingface.co into {folder}") as hub:
        hub.hf_hub_download(repository, file, local_dir=folder, token=None if send_token else False)


@contextmanager
def _hub(failure: str) -> Iterator[Any]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    import huggingface_hub

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield huggingface_hub
    except Exception as error:  # the hub's errors, its HTTP library's and the disk's have no common base
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise MaxdError(f"{failure} ({cause})") from None
