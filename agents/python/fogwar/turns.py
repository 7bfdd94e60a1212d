"""Many agents that act at different times, one turn after another."""

import operator
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .connection import WAITING, Connection, Decision, FogwarError, Overrides, Scenario, Server

Agent = tuple[str, int, int]
"""A decision's name, the node that decides, and the destination or neighbour that it is about, or -1."""


class Outcome(NamedTuple):
    """What an earlier choice earned."""

    agent: Agent
    action: int
    reward: float
    terminal: bool
    parts: dict[str, float]


@dataclass(slots=True)
class Turn:
    """One agent's moment of choice. Answer it with act()."""

    agent: Agent
    decision: Decision
    episode: int
    time: float
    features: NDArray[np.float32]
    state: int
    allowed: NDArray[np.bool_]
    outcomes: list[Outcome]
    """Every reward that any agent has earned since the last turn."""
    action: int | None = None

    def act(self, action: Any) -> None:
        self.action = operator.index(action)


class Run:
    """The turns of one run. After the last, it has the metrics and the outcomes that came after that turn."""

    def __init__(self, connection: Connection, seed: int) -> None:
        self._connection, self._seed = connection, seed
        self.decisions = connection.decisions
        self.metrics: dict[str, float] = {}
        self.last_outcomes: list[Outcome] = []

    def __iter__(self) -> Iterator[Turn]:
        try:
            reply = self._connection.call({"actions": [None], "seeds": [self._seed], "details": True, "metrics": True})
            while reply["status"][0] == WAITING:
                turn = self._turn(reply)
                yield turn
                if turn.action is None:
                    raise FogwarError(f"{turn.agent} was not answered: call act() on each turn")
                reply = self._connection.call({"actions": [turn.action]})
            self.metrics, self.last_outcomes = reply["metrics"][0], self._turn(reply).outcomes
        finally:
            self._connection.close()

    def _turn(self, reply: dict[str, Any]) -> Turn:
        index, node, about, episode, time, outcomes = reply["details"][0]
        decision = self.decisions[index]
        features = np.frombuffer(bytearray(reply["features"] or b""), "<f4")
        allowed = np.frombuffer(reply.get("allowed") or b"\1" * decision.actions, np.bool_)
        earned = [self._outcome(*outcome) for outcome in outcomes or ()]
        return Turn((decision.name, node, about), decision, episode, time, features, reply["state"][0], allowed, earned)

    def _outcome(
        self, index: int, node: int, about: int, action: int, reward: float, terminal: bool, parts: list[float] | None
    ) -> Outcome:
        decision = self.decisions[index]
        named = dict(zip(decision.reward_parts, parts or (), strict=False))
        return Outcome((decision.name, node, about), action, reward, terminal, named)


def play(
    scenario: Scenario,
    decision: str | Sequence[str] = (),
    overrides: Overrides = None,
    *,
    seed: int = 1,
    out: Scenario | None = None,
    binary: str = "fogwar",
) -> Run:
    """Take one or more decisions, at every place, for an episode. With out, for a whole run that is recorded there."""
    decisions = [decision] if isinstance(decision, str) else decision
    flags = [f"--training-seed={seed}" if out is None else f"--out={os.fspath(out)}"]
    return Run(Server(scenario, decisions, overrides, flags, binary), seed)


def attach() -> Run:
    """Take the turns of the `fogwar run` or `fogwar sweep` that started this program with --external.

    From here on, whatever the program prints goes to standard error.
    """
    to_fogwar = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return Run(Connection(sys.stdin.buffer, to_fogwar), 0)
