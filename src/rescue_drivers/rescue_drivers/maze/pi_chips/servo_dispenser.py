"""A dispenser whose servo pushes one kit out at each swing, and then comes home for the next."""

from rescue_drivers.maze.hardware import Hardware

_PULSE_AT_0_S, _PULSE_PER_DEG_S = 0.0005, 0.002 / 180


class ServoDispenser:
    """It has the methods of `KitDispenser`. At rest it gets no pulses, or it would tremble."""

    def __init__(self, hardware: Hardware) -> None:
        self._board, self._build = hardware.board, hardware.robot.dispenser
        self._turns_deg: list[float] = []  # from home, for each move that is still to make
        self._is_out = self._knows_count = False
        self.kits_out = 0
        self._start([0.0])  # a restart may have left it anywhere

    def want(self, kits_out: int, side: str) -> None:
        """Drop kits until so many have left in all. The first number is only noted."""
        kits_out = min(kits_out, self._build.kits)
        if not self._knows_count:
            self.kits_out, self._knows_count = kits_out, True
        if self.busy:
            return
        chute = next((chute for chute in self._build.chutes if chute.side == side), None)
        if kits_out <= self.kits_out:
            self.kits_out = kits_out
        elif chute:
            self._start([chute.first_deg, 0.0] * (kits_out - self.kits_out))

    def close(self) -> None:
        self._turns_deg = []
        self._board.pulse_servo(self._build.pins[0], 0.0)

    def _start(self, turns_deg: list[float]) -> None:
        self._turns_deg, self.busy = turns_deg, True
        self._board.repeat(self._build.swing_s, self._step)

    def _step(self) -> bool:
        self.kits_out += self._is_out
        if not self._turns_deg:
            self.close()
            self._is_out = self.busy = False
            return False
        turn_deg = self._turns_deg.pop(0)
        self._is_out = turn_deg != 0
        pulse_s = _PULSE_AT_0_S + _PULSE_PER_DEG_S * (self._build.home_deg + turn_deg)
        self._board.pulse_servo(self._build.pins[0], pulse_s)
        return True
