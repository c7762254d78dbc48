"""A reader that a team has written, named as `module:Class`."""

from pathlib import Path

from rescue_core.errors import InputError
from rescue_core.own_code import load_class
from rescue_perception.detection import Detection, Image, LetterReader, Mask


class OwnReader(LetterReader):
    """Hands each call to the team's class, and checks its answers where the mistake is made."""

    def __init__(self, reference: str, model: Path | None) -> None:
        self._what = f"letter reader {reference!r}"
        kind = load_class(reference, LetterReader, self._what)
        try:
            self._reader = kind(model)
        except Exception as error:  # a team's class can fail in any way
            raise InputError(f"{self._what}: {type(error).__name__}: {error}") from None
        self.letters = self._reader.letters
        if not self.letters:
            raise InputError(f"{self._what}: set `letters` to the labels that it can give")

    def find(self, bgr: Image) -> list[Detection]:
        found = self._reader.find(bgr)
        if not (isinstance(found, list) and all(isinstance(one, Detection) for one in found)):
            raise InputError(f"{self._what}: `find` must return a list of Detection, even if empty")
        return found

    def read(self, bgr: Image, valid: Mask | None = None) -> Detection | None:
        found = self._reader.read(bgr, valid)
        if not isinstance(found, Detection | None):
            raise InputError(f"{self._what}: `read` must return a Detection or None")
        return found
