"""The start switch: a toggle, or a push button whose every press starts or pauses."""

from collections.abc import Callable

# How long a contact must stay before it counts: three ticks in a row, or two for a quick press.
_STEADY_S = {"toggle": 0.09, "button": 0.04}


class RunSwitch:
    """It is debounced by polling, so read one of its properties in every tick.

    `is_closed` gives None while the link is down. That stops the motors, but not the run: the
    mission would take a pause for a lack of progress, and believe itself back at a checkpoint.
    """

    def __init__(
        self, kind: str, is_closed: Callable[[], bool | None], now_s: Callable[[], float]
    ) -> None:
        self._kind, self._is_closed, self._now_s = kind, is_closed, now_s
        self._steady = self._contact = bool(is_closed())
        self._is_known = True
        self._changed_at_s = 0.0
        self._says_run = self._steady and kind == "toggle"

    @property
    def says_run(self) -> bool:
        """Whether the run goes on. A bounce does not change it."""
        self._poll()
        return self._says_run

    @property
    def is_active(self) -> bool:
        """Whether the motors may turn. An open toggle or a broken wire stops them at once."""
        self._poll()
        return self._is_known and (self._contact if self._kind == "toggle" else self._says_run)

    def _poll(self) -> None:
        contact, now_s = self._is_closed(), self._now_s()
        self._is_known = contact is not None
        if contact is None:
            return
        if contact != self._contact:
            self._contact, self._changed_at_s = contact, now_s
        if contact != self._steady and now_s - self._changed_at_s >= _STEADY_S[self._kind]:
            self._steady = contact
            self._says_run = contact if self._kind == "toggle" else self._says_run != contact
