"""What the single and the vector environment share."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .connection import WAITING, Decision, FogwarError, Overrides, Scenario, Server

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
    if observe not in (None, "features", "state"):
        raise ValueError(f'observe is "features" or "state", not {observe!r}')
    if observe != "state" and decision.features:
        limit = float(np.finfo(np.float32).max)
        return spaces.Box(-limit, limit, (len(decision.features),), np.float32)
    if observe == "features" or decision.states == 0:
        raise FogwarError(f"{decision.name} has no {observe or 'observation'}")
    return spaces.Discrete(decision.states)


def episode_seed(seed: int | None, random: np.random.Generator) -> int:
    """A given seed is fogwar's own, so that the episode is the first of `fogwar run --seed`."""
    return int(random.integers(1 << 62)) if seed is None else seed


def open_action(action: int, allowed: NDArray[np.bool_]) -> int:
    """Gymnasium promises that every action of the space is valid, so a closed one stands for an open one."""
    if not 0 <= action < len(allowed) or allowed[action]:
        return action
    choices = np.flatnonzero(allowed)
    return int(choices[action % len(choices)])


def refuse_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ValueError("reset takes no options: give settings as overrides when making the environment")


def check_started(decision: Decision, status: int, seed: int) -> None:
    """An episode with no choice in it has no observation to start from."""
    if status != WAITING:
        raise FogwarError(f"{decision.name} never came up in the episode of seed {seed}")
