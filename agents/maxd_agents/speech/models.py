"""The default service's models: the only code here that reaches the internet, and only for a file that is missing."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from maxd.sdk import MaxdError, download_from_hub


def default_folder() -> Path:
    return Path(os.environ.get("MAXD_SPEECH_MODELS") or platformdirs.user_data_path("maxd") / "speech").expanduser()


@dataclass(frozen=True)
class Model:
    repository: str
    files: tuple[str, ...]

    def fetch(self, folder: Path) -> list[Path]:
        """Where its files are. One appears only once it is whole, so an interrupted download is simply repeated."""
        home = folder.absolute() / self.repository
        for name in self.files:
            if not (home / name).exists():
                self._download(name, home)
        return [home / name for name in self.files]

    def _download(self, name: str, home: Path) -> None:
        print(f"Fetching {self.repository}/{name}", file=sys.stderr)
        try:
            download_from_hub(self.repository, name, home)
        except MaxdError as error:
            raise MaxdError(f"{error}: check the network and that folder, then run maxd-speech --fetch") from None


def piper_voice(name: str) -> Model:
    locale, speaker, quality = name.split("-")
    path = f"{locale.partition('_')[0]}/{locale}/{speaker}/{quality}/{name}.onnx"
    return Model("rhasspy/piper-voices", (path, f"{path}.json"))


RECOGNIZER = Model(
    "onnx-community/moonshine-base-ONNX",
    ("onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx", "tokenizer.json"),
)
VOICE = piper_voice("en_US-john-medium")
