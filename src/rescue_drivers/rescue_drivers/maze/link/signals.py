"""The light and the dispenser behind the link."""

from rescue_drivers.maze.hardware import Hardware


class LinkLight:
    """It has the methods of gpiozero's `OutputDevice` that we use."""

    def __init__(self, hardware: Hardware) -> None:
        self._link, self._is_on = hardware.link, False

    @property
    def value(self) -> bool:
        return self._is_on

    @value.setter
    def value(self, is_on: bool) -> None:
        self._is_on = bool(is_on)
        self._link.poll()
        self._link.set_light(self._is_on)

    def on(self) -> None:
        self.value = True

    def off(self) -> None:
        self._is_on = False
        self._link.set_light(False)  # without a poll, which would open a closed port again


class LinkDispenser:
    """It has the methods of `KitDispenser`. A kit counts as out once its order has ended."""

    def __init__(self, hardware: Hardware) -> None:
        self._link, self._build = hardware.link, hardware.robot.dispenser
        self._kits_ordered: int | None = None

    @property
    def busy(self) -> bool:
        return self._link.is_dropping

    @property
    def kits_out(self) -> int:
        return (self._kits_ordered or 0) - self.busy

    def want(self, kits_out: int, side: str) -> None:
        """Order the next kit, if one is due. Call it in every tick."""
        if self.busy:
            return
        kits_out = min(kits_out, self._build.kits)
        if self._kits_ordered is None or kits_out <= self._kits_ordered:
            self._kits_ordered = kits_out
        elif self._link.is_up and any(chute.side == side for chute in self._build.chutes):
            self._kits_ordered += 1
            self._link.drop_kit(side)

    def close(self) -> None:
        """The sketch finishes a swing by itself."""
