"""Turns requests into calls of our own `controller` classes, so that both ways act alike."""

from collections.abc import Callable
from typing import Any

from ..webots.controller import Camera, Emitter, Motor
from ..webots.controller.session import REFEREE_CHANNEL, Link, Port, Session, ticks_in, world_time_s
from . import answers
from .requests import ROBOT, Command, parse

_PARTNER_KINDS = {"Motor": "PositionSensor", "PositionSensor": "Motor"}


class Translator:
    """Answers one client. `on_text` gets what it prints, and a warning for each call that we lack.

    Nothing says what a client reads, so every enabled sensor is sampled in every period.
    """

    def __init__(self, link: Link, on_text: Callable[[bytes], None], world_path: str = "") -> None:
        self._session, self._on_text = Session(link), on_text
        self._ports = dict(enumerate(self._session.ports.values(), 1))
        self._kinds = [ROBOT, *(port.values["kind"] for port in self._ports.values())]
        self._records = answers.configuration(link.describe(), world_time_s(0), world_path)
        self._lacking: set[str] = set()
        self._goes_on = True
        self.has_left = False  # it said goodbye

    @property
    def unsent_packets(self) -> list[bytes]:
        return self._session.outbox

    def answer(self, request: bytes) -> bytes:
        """Raise `Malformed` for a request that cannot be read; none of it is then obeyed."""
        step_ms, commands = parse(request, self._kinds)
        for command in commands:
            self._obey(command)
        session, images = self._session, []
        before = session.tick
        self.has_left |= any(command.name == "leave" for command in commands)
        is_question = not step_ms and any(command.name == "partner" for command in commands)
        if self._goes_on and not (self.has_left or is_question):
            self._goes_on = session.step(ticks_in(step_ms), *session.take_unsent())
        if step_ms:
            if not self._goes_on:
                return answers.QUIT
            self._records.append(answers.clock(world_time_s(session.tick)))
            images = self._take_samples(before)
        records, self._records = self._records, []
        return answers.framed(records, images)

    def _obey(self, command: Command) -> None:
        tag, name, fields = command
        port: Any = self._ports.get(tag)
        match name:
            case "enable":
                port.enable(*fields)
            case "position":
                Motor(port).setPosition(*fields)
            case "speed":
                Motor(port).setVelocity(*fields)
            case "zoom":
                Camera(port).setFov(*fields)
            case "points_on" | "points_off":
                port.values["point_cloud"] = name == "points_on"
            case "channel":
                port.values["channel"] = fields[0]
            case "send":
                port.values["channel"] = fields[0]
                Emitter(port).send(fields[-1])
            case "partner":
                self._records.append(answers.partner(tag, self._kinds[tag], self._partner(command)))
            case "print":
                self._on_text(fields[-1].removesuffix(b"\0"))
            case _ if not name.islower() and name not in self._lacking:
                self._lacking.add(name)
                self._on_text(f"Warning: this simulator lacks {name}, and ignores it\n".encode())

    def _partner(self, command: Command) -> int:
        """A wheel's encoder follows its motor. It has no brake, which 0 says."""
        kind = self._kinds[command.tag]
        if command.fields[0] != answers.NODE_TYPES[_PARTNER_KINDS[kind]]:
            return 0
        return command.tag + (1 if kind == "Motor" else -1)

    def _take_samples(self, before: int) -> list[tuple[int, bytes]]:
        """Add a record for each period that has ended since a tick, but return the pictures."""
        images, inbox = [], self._session.inbox
        for tag, port in self._ports.items():
            kind = self._kinds[tag]
            if kind == "Receiver":
                self._records += [answers.packet(tag, REFEREE_CHANNEL, data) for data in inbox]
                inbox.clear()
            elif port.sampled_tick() <= before:
                continue
            elif kind in ("Camera", "Lidar"):
                images.append((tag, _picture(port)))
            else:
                self._records.append(answers.sample(tag, kind, port.read()))
        return images


def _picture(port: Port) -> bytes:
    pixels: bytes = port.read()
    if port.values.get("point_cloud"):
        return pixels + answers.point_cloud(pixels, port.values, world_time_s(port.sampled_tick()))
    return pixels
