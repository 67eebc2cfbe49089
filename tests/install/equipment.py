"""Gives an image what a well-equipped device has."""

from maxd.install.recipes import recipes
from tests.install.conftest import PROGRAM
from tests.install.environments import PACKAGES
from tests.support import public_folder


def add_speech(image):
    (image.root / "usr/local/share/maxd/speech/rhasspy").mkdir(parents=True, exist_ok=True)


def add_extras(image):
    """The image's libraries are shared with other tests, so it gets links to them, and a way to the extras."""
    packages = image.root / PROGRAM / PACKAGES
    for folder in (packages.parents[1], packages.parent, packages):
        shared = folder.resolve()
        folder.unlink()
        folder.mkdir()
        for each in shared.iterdir():
            (folder / each.name).symlink_to(each)
    (packages / "extras.pth").write_text(f"{public_folder() / 'extras'}\n")


def add_program(image, name, text=""):
    file = image.root / (name[1:].replace("*", "any") if name.startswith("/") else f"usr/bin/{name}")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)


def equip(image):
    add_speech(image)
    add_extras(image)
    for recipe in recipes().values():
        for sign in [*recipe.packages.values(), *recipe.not_in_debian]:
            add_program(image, sign)
    return image
