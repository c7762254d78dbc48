"""Serial ports that never make a driver wait."""

import errno
import os
from typing import Any

import serial

_CHUNK_BYTES = 4096
_MOST_CHUNKS = 32
_CAUSES = {
    errno.ENOENT: "there is no port {}: look for its name in /dev/serial/by-id",
    errno.EACCES: "you may not open the port {}: join the group dialout",
    errno.EAGAIN: "another program is using the port {}",
}


class _Port(serial.Serial):
    def write(self, data: Any) -> int:
        """Fail if the port is full. pyserial would wait, or time out when the Pi is busy."""
        return os.write(self.fileno(), data)


def open_port(device: str, baud: int, dtr: bool = True) -> serial.Serial:
    port = _Port(None, baud, timeout=0, exclusive=True)
    port.port, port.dtr = device, dtr
    try:
        port.open()
    except serial.SerialException as error:
        reason = os.strerror(error.errno) if error.errno else "it is no serial port"
        cause = _CAUSES.get(error.errno or 0, "the port {} cannot be used: " + reason)
        raise OSError(cause.format(device)) from None
    return port


def read_all(port: serial.Serial) -> bytes:
    """Return what has arrived. The kernel hands it over in pieces."""
    chunks: list[bytes] = []
    while len(chunks) < _MOST_CHUNKS and (chunk := port.read(_CHUNK_BYTES)):
        chunks.append(chunk)
    return b"".join(chunks)
