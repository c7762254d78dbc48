"""What a row of the benchmark is given, and what it reports."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from rescue_perception.detection import Detection

NOTHING = "nothing"


@dataclass(frozen=True)
class Options:
    shared: Path
    reader: str = "fomo"
    hsu_model: Path | None = None
    face_model: Path | None = None
    seed: int = 0  # of the rows with faces or Maze fields


@dataclass(frozen=True)
class Verdict:
    """One line of the benchmark's table."""

    test: str
    measured: str
    target: str = ""
    met: bool | None = None  # None for a figure that has no target

    def __str__(self) -> str:
        met = {True: "yes", False: "NO", None: ""}[self.met]
        return f"| {self.test} | {self.measured} | {self.target} | {met} |"


def rate(
    test: str, count: int, total: int, least: float | None = None, most: float | None = None
) -> Verdict:
    """Judge a count against the least or the most that it may be, as a share of the total."""
    share = count / max(total, 1)
    measured = f"{100 * share:.2f} % ({count} of {total})"
    if least is not None:
        return Verdict(test, measured, f"at least {100 * least:g} %", share >= least)
    if most is not None:
        return Verdict(test, measured, f"at most {100 * most:g} %", total > 0 and share <= most)
    return Verdict(test, measured)


def labels_of(found: list[Detection]) -> str:
    """Name all that would be reported from a frame, so that an extra detection counts as wrong."""
    return "+".join(sorted(token.label for token in found if token.scores)) or NOTHING


class Confusion:
    """Counts answers by the truth."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, truth: str, answer: str) -> None:
        self._counts[truth, answer] += 1

    @property
    def total(self) -> int:
        return self._counts.total()

    @property
    def right(self) -> int:
        return sum(count for (truth, answer), count in self._counts.items() if truth == answer)

    def answered(self, answer: str) -> int:
        return sum(count for (_, given), count in self._counts.items() if given == answer)

    def show(self, title: str) -> None:
        truths = sorted({truth for truth, _ in self._counts})
        given = {answer for _, answer in self._counts}
        answers = [truth for truth in truths if truth in given] + sorted(given - set(truths))
        print(f"\n{title}\n\n| Truth | {' | '.join(answers)} |\n|{' --- |' * (len(answers) + 1)}")
        for truth in truths:
            print(f"| {truth} | {' | '.join(str(self._counts[truth, a]) for a in answers)} |")
