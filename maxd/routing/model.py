"""Where sentence models are kept, and fetching them. Imports no numpy."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from maxd.common.extras import require
from maxd.errors import MaxdError
from maxd.models import model_folder, staging

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NO_MODEL = "none"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
RUNTIME = ("onnxruntime", "tokenizers")
HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}")


def check_name(name: str) -> str:
    if name.lower() == NO_MODEL:
        return NO_MODEL
    if not (HUB_NAME.fullmatch(name) or name.startswith(("/", "./", "../", "~/"))):
        raise ValueError("expected OWNER/NAME on Hugging Face, a folder that starts with / or ./, or none")
    return name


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
    require("routing", "huggingface_hub")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import click

    folder = folder_of(name)
    click.echo(f"Downloading {name} from huggingface.co into {folder}", err=True)
    with staging(folder) as work:
        for file in _download(name, work):
            (folder / file).parent.mkdir(exist_ok=True)
            (work / file).replace(folder / file)


def _download(name: str, work: Path) -> list[str]:
    from huggingface_hub import hf_hub_download, list_repo_files

    token = False if name == DEFAULT_MODEL else None  # that one is public, so the user's token has no reason to travel
    try:
        offered = list_repo_files(name, token=token)
        files = [TOKENIZER, *(file for file in NETWORKS if file in offered)][:2]
        if len(files) == 2 and TOKENIZER in offered:
            for file in files:
                hf_hub_download(name, file, local_dir=work, token=token)
            return files
    except Exception as error:  # the hub's client also raises those of whichever HTTP library it has
        cause = str(error).partition("\n")[0]
        raise MaxdError(f"cannot download {name}; check its name and the network: {cause}") from None
    raise MaxdError(f"{name} is not a sentence model in ONNX form: it needs {TOKENIZER} and onnx/model.onnx")
