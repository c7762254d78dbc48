"""Why each goal and token was taken or dropped. It is for people: nothing decides by it."""

from collections import deque

from rescue_core.decisions import Decision, Subject

_MOST_UNREAD = 100


class Journal:
    def __init__(self) -> None:
        self.unread: deque[Decision] = deque(maxlen=_MOST_UNREAD)
        self._verdicts: dict[tuple[Subject, str], str] = {}

    def note(self, decision: Decision) -> None:
        self.unread.append(decision)

    def note_if_changed(self, decision: Decision) -> None:
        key = decision.subject, decision.name
        if self._verdicts.get(key) != decision.verdict:
            self._verdicts[key] = decision.verdict
            self.note(decision)
