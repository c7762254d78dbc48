"""A model trained on synthetic H, S and U alone, tested on real photos of those letters."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from rescue_bringup.cli import main as rescue
from rescue_perception.detector import Detector
from rescue_perception.images import read_image

from .results import Confusion, Options, Verdict, labels_of, rate

_TEST = "H, S and U model, real photos"
_WHOLE_LETTERS = Path(__file__).with_name("whole_letters.txt")


def run(options: Options) -> list[Verdict]:
    if options.hsu_model:
        return _measure(options.shared, options.hsu_model)
    if find_spec("torch") is None:
        return [Verdict(_TEST, "not run: needs --hsu-model, or PyTorch to train one")]
    with TemporaryDirectory() as folder:
        model = Path(folder) / "hsu.onnx"
        rescue(["train", "--league", "maze", "--letters", "HSU", "--out", str(model)])
        return _measure(options.shared, model)


def _measure(shared: Path, model: Path) -> list[Verdict]:
    detector, folder = Detector("maze", model=model), shared / "maze" / "photos"
    listed = _WHOLE_LETTERS.read_text(encoding="utf-8").splitlines()
    whole, every = Confusion(), Confusion()
    for path in sorted(folder.glob("*/[HSU]/*")):
        answer = labels_of(detector.detect(read_image(path)))
        every.add(path.parent.name, answer)
        if path.relative_to(folder).as_posix() in listed:
            whole.add(path.parent.name, answer)
    whole.show(f"{_TEST} with the whole letter in view")
    every.show(f"{_TEST}, all")
    blanks = sorted(folder.glob("*/[Nn]one/*"))
    false = sum(bool(detector.detect(read_image(path))) for path in blanks)
    return [
        rate(f"{_TEST}, whole letter in view", whole.right, whole.total, least=0.95),
        rate("The same, all photos", every.right, every.total),
        rate("The same, photos labelled none: any detection", false, len(blanks)),
    ]
