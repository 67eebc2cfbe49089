"""Where sentence models are kept, and fetching them. Imports no numpy."""

import os
from importlib.util import find_spec
from pathlib import Path

from maxd.common.extras import require
from maxd.common.hub import download_from_hub, files_on_hub
from maxd.errors import MaxdError
from maxd.models import model_folder, staging
from maxd.policy.routing import DEFAULT_MODEL, HUB_NAME, NO_MODEL

TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
RUNTIME = ("onnxruntime", "tokenizers")


def folder_of(name: str, base: Path = Path()) -> Path:
    if HUB_NAME.fullmatch(name):
        return model_folder() / "routing" / name.replace("/", "--")
    return base / Path(name).expanduser()


def network_in(folder: Path) -> Path | None:
    """The ONNX file, if the folder holds a whole model."""
    found = (folder / name for name in NETWORKS if os.path.isfile(folder / name))  # noqa: PTH113 (never raises)
    return next(found, None) if os.path.isfile(folder / TOKENIZER) else None  # noqa: PTH113


def find(name: str, base: Path) -> Path | None:
    """The folder of a model that can run, or None for `none`. Otherwise the error says what to do."""
    if name == NO_MODEL:
        return None
    require("routing", *RUNTIME)
    folder = folder_of(name, base)
    if missing(name):
        option = "" if name == DEFAULT_MODEL else f" --router {name}"
        raise MaxdError(f"the model {name} is not in {folder.parent}: run `maxd models fetch{option}`")
    if not network_in(folder):
        raise MaxdError(f"{folder} is not a sentence model: it needs {TOKENIZER} and model.onnx")
    return folder.absolute()


def can_run() -> bool:
    return all(map(find_spec, RUNTIME))


def missing(name: str = DEFAULT_MODEL) -> bool:
    """Whether `fetch` has anything to add. It never has for a folder."""
    return bool(HUB_NAME.fullmatch(name)) and not network_in(folder_of(name))


def fetch(name: str = DEFAULT_MODEL) -> None:
    """Downloads a model from Hugging Face into the model folder, saying so on standard error."""
    if not HUB_NAME.fullmatch(name):
        return
    import click

    folder, send_token = folder_of(name), name != DEFAULT_MODEL
    click.echo(f"Downloading {name} from huggingface.co into {folder}", err=True)
    with staging(folder) as work:
        try:
            offered = files_on_hub(name, send_token=send_token)
        except MaxdError as error:
            raise MaxdError(f"{error}: check its name and the network") from None
        network = next((file for file in NETWORKS if file in offered), None)
        if network is None or TOKENIZER not in offered:
            raise MaxdError(f"{name} is not a sentence model in ONNX form: it needs {TOKENIZER} and onnx/model.onnx")
        for file in TOKENIZER, network:
            download_from_hub(name, file, work, send_token=send_token)
        for file in TOKENIZER, network:
            (folder / file).parent.mkdir(exist_ok=True)
            (work / file).replace(folder / file)
