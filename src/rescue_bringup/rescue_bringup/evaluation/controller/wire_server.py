"""Plays with whichever controller connects by TCP, as Webots does in Erebus's remote mode."""

import select
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from rescue_core.errors import InputError
from rescue_sim.erebus.webots.controller.session import ROBOT_NAME
from rescue_sim.erebus.wire import answers, requests
from rescue_sim.erebus.wire.translator import Translator

from .program import EARLY_EXIT
from .server import FAREWELL_S, Server

LOOPBACK = "127.0.0.1"
_DROPPED = "dropped the link without a goodbye"
_CHUNK_BYTES = 1 << 16
_MOST_CALLERS = 16  # that have connected, and not yet greeted
_KEEPALIVE_S = 10

_WaitFor = Callable[[Sequence[Any], float], list[Any]]


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        advice = "if Webots or another server is open, close it or give another --port"
        raise InputError(f"cannot listen at {host}:{port}: {cause}; {advice}") from None


def url_of(listener: socket.socket) -> str:
    return "tcp://{}:{}/{}".format(*listener.getsockname(), ROBOT_NAME)


def _readable(sources: Sequence[Any], timeout_s: float) -> list[Any]:
    return select.select(sources, [], [], timeout_s)[0]


class WireServer:
    """`wait_for` may raise `EOFError`, to say that the controller's process has ended."""

    def __init__(
        self,
        server: Server,
        on_text: Callable[[bytes], None],
        timeout_s: float,
        wait_for: _WaitFor = _readable,
        recording_id: str = "",
    ) -> None:
        self.cause: str | None = None  # why the controller stopped, if the link shows it
        self.is_malformed = False
        self._server, self._on_text = server, on_text
        self._timeout_s, self._wait_for = timeout_s, wait_for
        self._recording_id = recording_id  # the viewer's, which goes out as the world's path
        self._unread = bytearray()

    def serve(self, listener: socket.socket) -> bool:
        """Return when the link ends, or True if the controller did not step in time."""
        try:
            with listener:  # to a second controller, a closed port means the same as FAILED
                link = self._admit(listener)
            with link:
                self._converse(link)
        except TimeoutError:
            return True
        except EOFError:
            pass
        return False

    def _admit(self, listener: socket.socket) -> socket.socket:
        """Pass over whatever else calls, such as a probe of the port."""
        callers: list[socket.socket] = []
        try:
            while True:
                for caller in self._wait([listener, *callers]):
                    with suppress(ConnectionError):
                        if caller is listener:
                            callers.append(listener.accept()[0])
                            continue
                        callers.remove(caller)
                        with caller:
                            if self._is_welcome(caller):
                                return caller.dup()
                if len(callers) > _MOST_CALLERS:
                    callers.pop(0).close()
        finally:
            for caller in callers:
                caller.close()

    def _is_welcome(self, caller: socket.socket) -> bool:
        word, _, rest = caller.recv(1024).decode(errors="replace").partition("\n")
        name = unquote(rest.removeprefix("Robot-Name: ").strip()) or ROBOT_NAME
        if word == "CTR" and name != ROBOT_NAME:
            self._on_text(f"Refused {name[:40]!r}: Erebus calls its robot {ROBOT_NAME}\n".encode())
        is_welcome = (word, name) == ("CTR", ROBOT_NAME)
        caller.sendall(b"CONNECTED" if is_welcome else b"FAILED")
        return is_welcome

    def _converse(self, link: socket.socket) -> None:
        _tune(link, self._timeout_s)
        translator = Translator(self._server, self._on_text, self._recording_id)
        answer = b""
        try:
            while answer != answers.QUIT and (request := self._next_request(link)):
                answer = translator.answer(request)
                link.sendall(answer)
            self.cause = EARLY_EXIT
        except requests.Malformed as error:
            self.cause, self.is_malformed = f"sent {error}", True
        except OSError as error:
            if isinstance(error, TimeoutError) and error.errno is None:  # our own limit
                raise
            self.cause = EARLY_EXIT if translator.has_left else _DROPPED
        finally:
            self._server.last_packets += translator.unsent_packets
            _say_goodbye(link, b"" if answer == answers.QUIT else answers.QUIT)

    def _next_request(self, link: socket.socket) -> bytes:
        """Return nothing for the four zero bytes that close the link."""
        self._fill(link, requests.SIZE.size)
        size = requests.size_of(self._unread)
        self._fill(link, size)
        request = bytes(self._unread[:size])
        del self._unread[:size]
        return request

    def _fill(self, link: socket.socket, count: int) -> None:
        while len(self._unread) < count:
            self._wait([link])
            if not (data := link.recv(_CHUNK_BYTES)):
                raise ConnectionResetError
            self._unread += data

    def _wait(self, sources: Sequence[socket.socket]) -> list[socket.socket]:
        while self._server.is_patient(self._timeout_s):
            if ready := self._server.timed(lambda wait_s: self._wait_for(sources, wait_s)):
                return ready
        raise TimeoutError


def _tune(link: socket.socket, timeout_s: float) -> None:
    """A computer answers keep-alive probes at a breakpoint too, but not once it is off."""
    link.settimeout(timeout_s if timeout_s < float("inf") else None)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):  # systems differ in these
        with suppress(AttributeError, OSError):
            link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEPALIVE_S)


def _say_goodbye(link: socket.socket, last_words: bytes) -> None:
    """Webots' library spins for ever on a link that closes without the quit record.

    Closing a socket that has unread data would throw that record away, so read to the end first.
    """
    deadline_s = time.monotonic() + FAREWELL_S
    with suppress(OSError):
        link.settimeout(FAREWELL_S)
        link.sendall(last_words)
        link.shutdown(socket.SHUT_WR)
        while link.recv(_CHUNK_BYTES) and time.monotonic() < deadline_s:
            pass
