"""Learn the authentication threshold with Stable-Baselines3, and print the payoff of a packet."""

from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

import fogwar

env = Monitor[object, int](fogwar.make("impersonation", decision="defenders.auth"))
model = PPO("MlpPolicy", env, gamma=0, n_steps=512, learning_rate=1e-3, seed=1).learn(10_000)
rewards, slots = evaluate_policy(model, env, n_eval_episodes=3, return_episode_rewards=True)
assert isinstance(rewards, list) and isinstance(slots, list)
print(sum(rewards) / sum(slots))
