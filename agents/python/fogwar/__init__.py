"""Take a fogwar scenario's decisions from Python, and read its traces. All simulation happens in the fogwar binary."""

from .connection import Decision, FogwarError
from .env import Env, make
from .trace import Trace, read_trace
from .turns import Outcome, Run, Turn, attach, play
from .vector import VectorEnv, make_vec

__all__ = [
    "Decision",
    "Env",
    "FogwarError",
    "Outcome",
    "Run",
    "Trace",
    "Turn",
    "VectorEnv",
    "attach",
    "make",
    "make_vec",
    "play",
    "read_trace",
]
