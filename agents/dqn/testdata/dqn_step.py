#!/usr/bin/env python3
"""Time one DQN training step in PyTorch: CPU, one thread, float32, batch 32.

A step is the online forward pass, the target forward pass, the backward pass
of the mean squared TD error, and one Adam update. Networks:

  res  4 -> 64, six 64 -> 64 layers as three two-layer residual blocks,
       64 -> 16 (eight linear layers in all)
  mlp  4 -> 64 -> 64 -> 16

Prints one JSON line with process CPU time per step.
"""

import argparse
import copy
import json
import time

import torch
from torch import nn

INPUTS, WIDTH, ACTIONS, BATCH = 4, 64, 16, 32
GAMMA = 0.9
BATCHES = 64
WARMUP = 50


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH, WIDTH)
        self.second = nn.Linear(WIDTH, WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.relu(x + self.second(torch.relu(self.first(x))))


def build(name: str) -> nn.Module:
    plain: list[nn.Module] = [nn.Linear(WIDTH, WIDTH), nn.ReLU()]
    body = [Block() for _ in range(3)] if name == "res" else plain
    return nn.Sequential(nn.Linear(INPUTS, WIDTH), nn.ReLU(), *body, nn.Linear(WIDTH, ACTIONS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("net", choices=["res", "mlp"])
    parser.add_argument("steps", type=int, nargs="?", default=1000)
    parser.add_argument("--adam", choices=["fused", "default"], default="fused")
    args = parser.parse_args()
    if args.steps < 1:
        parser.error("steps must be positive")

    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)

    online = build(args.net)
    target = copy.deepcopy(online)
    adam = torch.optim.Adam(online.parameters(), lr=1e-3, fused=args.adam == "fused")
    batches = [
        (
            torch.randn(BATCH, INPUTS),
            torch.randint(ACTIONS, (BATCH, 1)),
            torch.rand(BATCH),
            torch.randn(BATCH, INPUTS),
        )
        for _ in range(BATCHES)
    ]

    def step(i: int) -> None:
        state, action, reward, following = batches[i % BATCHES]
        with torch.no_grad():
            goal = reward + GAMMA * target(following).amax(1)
        loss = nn.functional.mse_loss(online(state).gather(1, action).squeeze(1), goal)
        adam.zero_grad()
        torch.autograd.backward(loss)
        adam.step()

    for i in range(WARMUP):
        step(i)
    start = time.process_time_ns()
    for i in range(args.steps):
        step(i)
    elapsed = time.process_time_ns() - start

    print(
        json.dumps(
            {
                "engine": "torch",
                "version": torch.__version__,
                "net": args.net,
                "adam": args.adam,
                "steps": args.steps,
                "us_per_step": round(elapsed / args.steps / 1000, 1),
            }
        )
    )


if __name__ == "__main__":
    main()
