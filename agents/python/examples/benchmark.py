"""Print the steps a second of one environment and of a vector, with a fixed action."""

import time

import numpy as np

import fogwar

STEPS, WORLDS, ACTION = 100_000, 256, 16

with fogwar.make("impersonation") as env:
    env.reset(seed=1)
    start = time.perf_counter()
    for _ in range(STEPS):
        if env.step(ACTION)[3]:
            env.reset()
    print(f"one environment: {STEPS / (time.perf_counter() - start):,.0f} steps/s")

vector, actions = fogwar.make_vec("impersonation", num_envs=WORLDS), np.full(WORLDS, ACTION)
vector.reset(seed=1)
start = time.perf_counter()
for _ in range(2000):
    vector.step(actions)
print(f"vector of {WORLDS}: {2000 * WORLDS / (time.perf_counter() - start):,.0f} steps/s")
vector.close()
