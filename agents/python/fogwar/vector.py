"""Many worlds in one fogwar process, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .connection import TERMINATED, TRUNCATED, Overrides, Scenario
from .spaces import Observe, check_started, connect, episode_seed, observation_space, open_action, refuse_options


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Each world yields what an Env would. One that has ended is reset by the next step, which ignores its action."""

    def __init__(
        self,
        scenario: Scenario,
        decision: str | None = None,
        overrides: Overrides = None,
        *,
        num_envs: int,
        observe: Observe | None = None,
        metrics: bool = False,
        strict: bool = False,
        training_seed: int = 1,
        binary: str = "fogwar",
    ) -> None:
        self.server, self.decision = connect(scenario, decision, overrides, training_seed, binary)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_observation_space = observation_space(self.decision, observe)
        self.single_action_space = spaces.Discrete(self.decision.actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._metrics, self._strict = metrics, strict
        self._allowed: NDArray[np.bool_] | None = None
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]
        self._ended: list[int] = []

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """World i gets seed + i, or the list's entry."""
        refuse_options(options)
        if not isinstance(seed, Sequence):
            seed = [None if seed is None else int(seed) + i for i in range(self.num_envs)]
        self._generators = [
            old if given is None else seeding.np_random(given)[0]
            for given, old in zip(seed, self._generators, strict=True)
        ]
        observations, _, _, _, info = self._move(
            [None] * self.num_envs, list(map(episode_seed, seed, self._generators))
        )
        return observations, info

    def step(
        self, actions: Any
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"step takes {self.num_envs} whole numbers, not {chosen.dtype} of shape {chosen.shape}")
        allowed = None if self._strict else self._allowed
        taken = chosen.tolist() if allowed is None else list(map(open_action, chosen.tolist(), allowed))
        moves: list[int | None] = list(taken)
        for world in self._ended:
            moves[world] = None
        result = self._move(moves, [episode_seed(None, self._generators[world]) for world in self._ended])
        if allowed is not None:
            result[4].update(action=np.array(taken), _action=np.array([move is not None for move in moves]))
        return result

    def _move(
        self, moves: Sequence[int | None], seeds: list[int]
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        reply = self.server.call({"actions": moves, "seeds": seeds, "metrics": self._metrics})
        status, count = np.array(reply["status"]), self.num_envs
        self._ended = np.flatnonzero(status).tolist()
        if seeds:
            for world, seed in zip((i for i, move in enumerate(moves) if move is None), seeds, strict=True):
                check_started(self.decision, status[world], seed)
        columns = dict(zip(self.decision.reward_parts, np.reshape(reply.get("parts", ()), (count, -1)).T, strict=True))
        self._allowed = np.frombuffer(reply["allowed"], np.bool_).reshape(count, -1) if "allowed" in reply else None
        if self._allowed is not None:
            columns["action_mask"] = self._allowed.copy()
        info: dict[str, Any] = columns | {"_" + name: np.ones(count, np.bool_) for name in columns}
        for world, metrics in reply.get("metrics", {}).items():
            self._add_info(info, {"metrics": metrics}, world)
        if isinstance(self.single_observation_space, spaces.Box):
            observations = np.frombuffer(bytearray(reply["features"]), "<f4").reshape(count, -1)
        else:
            observations = np.array(reply["state"])
        return observations, np.array(reply["reward"]), status == TERMINATED, status == TRUNCATED, info

    def close_extras(self, **kwargs: Any) -> None:
        self.server.close()


def make_vec(
    scenario: Scenario, decision: str | None = None, overrides: Overrides = None, *, num_envs: int, **options: Any
) -> VectorEnv:
    """Return num_envs worlds of what make() gives one of."""
    return VectorEnv(scenario, decision, overrides, num_envs=num_envs, **options)
