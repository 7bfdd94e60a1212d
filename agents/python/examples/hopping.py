"""Learn to dodge a sweeping jammer with Stable-Baselines3, and print the delivery beside random hopping's."""

from stable_baselines3 import PPO

import fogwar

env = fogwar.make("anti-jamming", overrides={"duration": "200s"}, metrics=True)
model = PPO("MlpPolicy", env, gamma=0.5, n_steps=512, learning_rate=1e-3, seed=1).learn(15_000)
for policy in (lambda seen: model.predict(seen, deterministic=True)[0], lambda _: env.action_space.sample()):
    observation, info = env.reset(seed=1001)
    while "metrics" not in info:
        observation, _, _, _, info = env.step(policy(observation))
    print(info["metrics"]["apps.link.delivery_ratio"])
