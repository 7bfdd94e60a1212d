"""One world as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from .connection import TERMINATED, TRUNCATED, Overrides, Scenario
from .spaces import Observe, check_started, connect, episode_seed, observation_space, open_action, refuse_options


class Env(gymnasium.Env[Any, Any]):
    """One decision of a scenario. A step runs to its next choice, and earns the rewards reported meanwhile."""

    def __init__(
        self,
        scenario: Scenario,
        decision: str | None = None,
        overrides: Overrides = None,
        *,
        observe: Observe | None = None,
        metrics: bool = False,
        strict: bool = False,
        training_seed: int = 1,
        binary: str = "fogwar",
    ) -> None:
        self.server, self.decision = connect(scenario, decision, overrides, training_seed, binary)
        self.observation_space = observation_space(self.decision, observe)
        self.action_space = spaces.Discrete(self.decision.actions)
        self._features = isinstance(self.observation_space, spaces.Box)
        self._metrics, self._strict = metrics, strict
        self._allowed: bytes | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        seeds = [episode_seed(seed, self.np_random)]
        reply = self.server.call({"actions": [None], "seeds": seeds, "metrics": self._metrics})
        check_started(self.decision, reply["status"][0], seeds[0])
        return self._observe(reply, {})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        taken, masked = operator.index(action), self._allowed is not None and not self._strict
        if masked:
            taken = open_action(taken, self.action_masks())
        reply = self.server.call({"actions": [taken]})
        info = dict(zip(self.decision.reward_parts, reply["parts"], strict=True)) if "parts" in reply else {}
        if masked:
            info["action"] = taken
        if "metrics" in reply:
            info["metrics"] = reply["metrics"][0]
        observation, info = self._observe(reply, info)
        status = reply["status"][0]
        return observation, reply["reward"][0], status == TERMINATED, status == TRUNCATED, info

    def _observe(self, reply: dict[str, Any], info: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        self._allowed = reply.get("allowed")
        if self._allowed is not None:
            info["action_mask"] = self.action_masks()
        if self._features:
            return np.frombuffer(bytearray(reply["features"]), "<f4"), info
        return reply["state"][0], info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are allowed now."""
        if self._allowed is None:
            return np.ones(self.decision.actions, np.bool_)
        return np.frombuffer(bytearray(self._allowed), np.bool_)

    def close(self) -> None:
        self.server.close()


def make(scenario: Scenario, decision: str | None = None, overrides: Overrides = None, **options: Any) -> Env:
    """Return the environment of a decision, such as "defenders.auth". Overrides are settings by dotted key."""
    env = Env(scenario, decision, overrides, **options)
    arguments = {"scenario": scenario, "decision": decision, "overrides": overrides, **options}
    env.spec = EnvSpec("fogwar/Scenario-v0", "fogwar:Env", kwargs=arguments)
    return env
