"""What the single and the vector environment share."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces

from .connection import Decision, FogwarError, Overrides, Scenario, Server

Observe = Literal["features", "state"]


def connect(
    scenario: Scenario, decision: str | None, overrides: Overrides, training_seed: int, binary: str
) -> tuple[Server, Decision]:
    server = Server(scenario, [decision] if decision else [], overrides, [f"--training-seed={training_seed}"], binary)
    if len(server.decisions) > 1:
        server.close()
        names = ", ".join(d.name for d in server.decisions)
        raise FogwarError(f"an environment takes one decision, and this would be {names}: name one, or use play()")
    return server, server.decisions[0]


def observation_space(decision: Decision, observe: Observe | None) -> spaces.Space[Any]:
    """The features if the decision has any, and otherwise its discrete state."""
    if observe != "state" and decision.features:
        limit = float(np.finfo(np.float32).max)
        return spaces.Box(-limit, limit, (len(decision.features),), np.float32)
    if observe == "features" or decision.states == 0:
        raise FogwarError(f"{decision.name} has no {observe or 'observation'}")
    return spaces.Discrete(decision.states)


def episode_seed(seed: int | None, random: np.random.Generator) -> int:
    """A given seed is fogwar's own, so that the episode is the first of `fogwar run --seed`."""
    return int(random.integers(1 << 62)) if seed is None else seed
