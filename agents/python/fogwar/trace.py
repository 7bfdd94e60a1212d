"""Traces as NumPy columns."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from .connection import FogwarError

FORMAT = 1
MAX_RECORD_BYTES = 512 << 20
COLUMNS = {"time": "i8", "type": "u2", "node": "i4", "peer": "i4", "packet": "i8", "a": "i8", "b": "i8"}
FLOATS = ("x", "y", "z")


@dataclass
class Trace:
    """A run's events. Each column has a value for each event, and the column "type" indexes the types."""

    header: dict[str, Any]
    types: list[dict[str, Any]]
    columns: dict[str, NDArray[Any]]
    summary: dict[str, Any] | None
    """None only if the trace is cut off, and was read with partial=True."""

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def events(self, owner: str, name: str) -> dict[str, NDArray[Any]]:
        """The events of one type, such as ("apps.readings", "delivered"), under that type's names for its columns."""
        for index, kind in enumerate(self.types):
            if (kind["owner"], kind["name"]) == (owner, name):
                rows = np.flatnonzero(self.columns["type"] == index)
                named = {kind[column]: values[rows] for column, values in self.columns.items() if column in kind}
                return {"time": self.columns["time"][rows]} | named
        raise KeyError(f"no {name!r} events of {owner!r}; there are {[(t['owner'], t['name']) for t in self.types]}")


def read_trace(path: str | os.PathLike[str], *, partial: bool = False) -> Trace:
    """Read a trace, or the one in a run's folder. Times are nanoseconds. A cut-off trace is an error unless partial."""
    records = _records(os.path.join(path, "trace.msgpack") if os.path.isdir(path) else path)
    tag, header = next(records, ("", None))
    if tag != "header" or header is None or header["format"] != FORMAT:
        raise FogwarError(f"{path} has no header of format {FORMAT}")
    trace = Trace(header, [], {}, None)
    pieces = {name: [np.empty(0, dtype)] for name, dtype in (COLUMNS | dict.fromkeys(FLOATS, "f8")).items()}
    for tag, value in records:
        if tag == "footer":
            trace.summary = value
            break
        trace.types += value["types"] or []
        for name, blocks in pieces.items():
            blocks.append(_column(value["columns"][name], value["count"], blocks[0].dtype))
    if trace.summary is None and not partial:
        raise FogwarError(f"{path} is cut off; partial=True reads its whole blocks")
    trace.columns = {name: np.concatenate(pieces.pop(name)) for name in list(pieces)}
    return trace


def _column(stored: dict[str, Any], count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    if stored["width"] == 0:
        return np.full(count, stored["base"], dtype)
    if dtype.kind == "f":
        return np.frombuffer(stored["data"], "<f8", count)
    offsets = np.frombuffer(stored["data"], f"<u{stored['width']}", count)
    values: NDArray[Any] = (offsets.astype(np.int64) + stored["base"]).astype(dtype, copy=False)
    return values


def _records(path: str | os.PathLike[str]) -> Iterator[tuple[str, Any]]:
    with open(path, "rb") as file:
        if file.read(13) != msgpack.packb("fogwar-trace"):
            raise FogwarError(f"{path} is not a fogwar trace")
        try:
            for tag, codec, checksum, payload in msgpack.Unpacker(file, max_buffer_size=2 * MAX_RECORD_BYTES):
                if zlib.crc32(payload) != checksum:
                    raise ValueError("a checksum does not match")
                yield tag, msgpack.unpackb(_decompress(payload) if codec == "zstd" else payload)
        except (ValueError, TypeError) as error:
            raise FogwarError(f"{path} is damaged: {error}") from error


def _decompress(payload: bytes) -> bytes:
    import zstandard  # only compressed traces need it

    return zstandard.ZstdDecompressor().decompress(payload, MAX_RECORD_BYTES)
