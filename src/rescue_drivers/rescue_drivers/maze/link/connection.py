"""The Pi's end of the link: it keeps the newest readings, and repeats the newest orders.

A session is one unbroken life of both ends. The Pi starts another whenever the microcontroller
reports any other than the current one, so neither end can miss that the other was reset.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from rescue_core.maze.ages import TICK_MS, TICK_S
from rescue_core.maze.robot import Link
from rescue_drivers.maze.device import BadReading, Device, Health, Level
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.frames import FrameReader, framed
from rescue_drivers.maze.ports import read_all

if TYPE_CHECKING:
    from rescue_drivers.maze.hardware import Hardware

SILENCE_S = 0.25

_START_S = 3.0  # opening the port resets an Arduino, which then takes a second or two
_SPEEDS_LAST_S = 0.2
_LAST_SESSION = 255
_MOST_BAD_SHARE = 0.25
_STOPPED = (0.0,) * protocol.MOTOR_PORTS


class Reading(NamedTuple):
    values: Sequence[int]
    age_s: float
    taken_ms: int  # by the microcontroller's clock, so it tells one reading from the next
    session: int


class Connection(Device):
    ADVICE = "check its cable, the sketch, and `link` in the robot file"
    PATIENCE = 1
    CURED_BY_OPENING = (OSError,)  # through noise, keep listening

    def __init__(self, hardware: "Hardware", link: Link) -> None:
        self._link, self._now_s = link, hardware.board.now_s
        self._frames = FrameReader()
        self._report: protocol.Report | None = None
        self._reported_at_s = self._heard_at_s = self._garbage_at_s = -math.inf
        self._ordered_at_s = self._driven_at_s = -math.inf
        self._polled_at_s = self._now_s()
        self._other_version: int | None = None
        self._speeds: Sequence[float] = _STOPPED
        self._light, self._side = False, "left"
        self._kits_ordered = 0
        self._is_greeting, self._greeted_at_s = False, 0.0
        self.session = 0
        super().__init__(hardware, "link", f"the microcontroller at {link.device}")
        # Or after a restart of this program, the mission would see the switch off for a while.
        for _ in range(round(_START_S / TICK_S)):
            if self._handle is None or self._reading(protocol.SWITCH):
                break
            hardware.board.wait(TICK_S)
            self.refresh()
        self.health()  # that silence was no fault

    def poll(self) -> None:
        """Refresh, unless that was done in this tick: all parts should see the same report."""
        if self._now_s() - self._polled_at_s >= 0.9 * TICK_MS / 1000:
            self.refresh()

    def refresh(self) -> None:
        """Read the port."""
        self._polled_at_s = self._now_s()
        self.attempt(self._exchange)

    @property
    def is_up(self) -> bool:
        self.poll()
        return self._report is not None and self._polled_at_s - self._reported_at_s < SILENCE_S

    @property
    def is_dropping(self) -> bool:
        """A new session ends it. The kit may have fallen by then, so it is never ordered again."""
        self.poll()
        return self._report is not None and self._report.kits_dropped != self._kits_ordered

    def reading(self, place: int) -> Reading | None:
        """Return the newest reading at one of `protocol`'s places, however old it is."""
        self.poll()
        return self._reading(place)

    def drive(self, counts_per_s: Sequence[float]) -> None:
        """Set the speed of each motor port. It holds for 0.2 s."""
        self._speeds, self._driven_at_s = counts_per_s, self._now_s()
        self._send_orders()

    def set_light(self, is_on: bool) -> None:
        if is_on != self._light:
            self._light = is_on
            self._send_orders()

    def drop_kit(self, side: str) -> None:
        """Call it only while the link is up, and no kit is dropping."""
        self._kits_ordered, self._side = (self._kits_ordered + 1) % 256, side
        self._send_orders()

    def health(self) -> Health:
        frames, health = self._frames, super().health()
        bad, total = frames.bad_frames, frames.bad_frames + frames.good_frames
        frames.bad_frames = frames.good_frames = 0
        if health.level == Level.OK and bad > 2 + _MOST_BAD_SHARE * total:
            advice = "shorten the cable, and keep it away from the motors' wires"
            return health._replace(level=Level.WARN, message=f"many frames are corrupt: {advice}")
        return health

    def close(self) -> None:
        self._speeds, self._light = _STOPPED, False
        self._send_orders()
        super().close()

    def _open(self) -> Any:
        return self._hardware.board.open_port(self._link.device, self._link.baud)

    def _reading(self, place: int) -> Reading | None:
        if self._report is None or self._report.readings[place][0] == protocol.FULL_SCALE:
            return None
        age_ms, *values = self._report.readings[place]
        age_s = max(self._polled_at_s - self._reported_at_s, 0.0) + age_ms / 1000
        return Reading(values, age_s, (self._report.own_ms - age_ms) % 2**16, self.session)

    def _exchange(self, port: Any) -> None:
        data, now_s = read_all(port), self._now_s()
        bodies = self._frames.feed(data)
        if bodies:
            self._other_version = bodies[-1][0] if bodies[-1][0] != protocol.VERSION else None
        if report := next(filter(None, map(protocol.report_from, reversed(bodies))), None):
            self._heard_at_s = now_s
            self._take(report, port)
        elif data:
            self._garbage_at_s = now_s
        if now_s - self._heard_at_s >= SILENCE_S:
            raise BadReading(self._why_nothing_is_heard())
        if now_s - self._ordered_at_s > 1.5 * TICK_MS / 1000:
            self._send_orders()
        if self._is_greeting and now_s - self._greeted_at_s > 1:
            raise BadReading("it sends, but does not hear the Pi: is its RX wire loose?")

    def _take(self, report: protocol.Report, port: Any) -> None:
        now_ms = round(self._now_s() * 1000)
        if self.session and report.session == self.session:
            self._report, self._is_greeting = report, False
            self._reported_at_s = (now_ms - wrapped(now_ms - report.pi_ms, 32)) / 1000
            return
        if not self._is_greeting:
            if self.session:
                self._warn("the microcontroller was reset: check its power supply")
            self.session = max(self.session, report.session) % _LAST_SESSION + 1
            self._report, self._kits_ordered = None, 0
            self._is_greeting, self._greeted_at_s = True, self._now_s()
        port.write(framed(protocol.hello(self.session, now_ms)))

    def _send_orders(self) -> None:
        """Not into silence, since bytes can keep a bootloader from starting the sketch."""
        now_s = self._now_s()
        if self._handle is None or self._is_greeting or now_s - self._heard_at_s >= SILENCE_S:
            return
        self._ordered_at_s = now_s
        speeds = self._speeds if now_s - self._driven_at_s < _SPEEDS_LAST_S else _STOPPED
        wanted = speeds, self._light, self._kits_ordered, self._side
        try:
            self._handle.write(framed(protocol.orders(self.session, round(now_s * 1000), *wanted)))
        except OSError as error:  # the next poll opens it again, if it is gone
            self._warn(str(error))

    def _why_nothing_is_heard(self) -> str:
        if self._now_s() - self._garbage_at_s > 1:
            return f"{self._link.device} is silent, so it may be the wrong port"
        if self._other_version is not None:
            versions = f"version {self._other_version} of the link, and we speak {protocol.VERSION}"
            return f"the firmware speaks {versions}, so build it with this release's RescueLink"
        return f"its bytes are not frames at {self._link.baud} baud: wrong baud rate or sketch"


def wrapped(difference: int, bits: int) -> int:
    """Return the true difference of two counters that wrap round."""
    return int((difference + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1))
