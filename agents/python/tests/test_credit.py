"""Each choice gets its own reward, in every interface."""

import re
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy import stats
from stable_baselines3.common.env_checker import check_env as check_for_baselines

import fogwar

SMALL = {"nodes.motes.count": 40, "field.size_m": [200, 200], "nodes.base.positions": [[0, 0]], "measure_from": 0}
GREY = SMALL | {"duration": 200, "attackers.captured.kind": "grey-hole", "apps.readings.interval": 5}
FLOODED = GREY | {"defenders.guard.packet_limit": 5}
HOLES = GREY | {"attackers.captured.kind": "learning-hole"}
DETECTOR = GREY | {"defenders.guard": {"kind": "detector", "on": "motes", "agent": "random", "window": 50}}
JAMMER = {"duration": 30, "attackers.learning": {"enabled": True, "powers_dbm": [-20, 0]}}
GAME = {"attackers.jammer.agent": "random", "defenders.guard.agent": "random", "duration": 100}
EDGE = {"defenders.filter.agent": "oracle", "attackers.injector.agent": "random", "duration": 1500}
OFFLOADING = {"defenders.noise.agent": "strongest", "apps.jobs.agent": "random", "episodes": 1}
# A scenario, a decision, the key that names its agent, and overrides.
DECISIONS = [
    ("gauntlet", "defenders.guard.forwarding", "defenders.guard.agent", GREY),
    ("gauntlet", "defenders.guard.admission", "defenders.guard.admission_agent", FLOODED),
    ("gauntlet", "defenders.guard.barring", "defenders.guard.barring_agent", GREY),
    ("gauntlet", "attackers.captured", "attackers.captured.agent", HOLES),
    ("anti-jamming", "defenders.link", "defenders.link.agent", {"duration": 30}),
    ("anti-jamming", "attackers.learning", "attackers.learning.agent", JAMMER),
    ("impersonation", "defenders.auth", "defenders.auth.agent", {"duration": 60}),
    ("impersonation", "attackers.eve", "attackers.eve.agent", {"duration": 60, "attackers.eve.agent": "random"}),
    ("estimation-game", "defenders.guard", "defenders.guard.agent", GAME),
    ("estimation-game", "attackers.jammer", "attackers.jammer.agent", GAME),
    ("edge-defence", "defenders.filter", "defenders.filter.agent", EDGE),
    ("edge-defence", "attackers.injector", "attackers.injector.agent", EDGE),
    ("rock-paper-scissors", "apps.game.agent", "apps.game.agent", {"duration": 5}),
    ("offloading", "apps.jobs", "apps.jobs.agent", OFFLOADING),
    ("offloading", "defenders.noise", "defenders.noise.agent", OFFLOADING),
    ("offloading", "defenders.noise.mode", "defenders.noise.agent", OFFLOADING),
    ("gauntlet", "defenders.guard.verdict", "defenders.guard.agent", DETECTOR),
]
each_decision = pytest.mark.parametrize(
    ("scenario", "decision", "key", "overrides"), DECISIONS, ids=[f"{d[0]}-{d[1]}" for d in DECISIONS]
)


def recorded_rewards(folder, decision):
    """Return the trace's choices, each with its reward or NaN."""
    table = fogwar.load(folder, "decisions")
    return table[(table.decision == decision) & (table.episode == 0)]


@each_decision
def test_checkers_pass(scenario, decision, key, overrides):
    with warnings.catch_warnings(action="ignore"), fogwar.make(scenario, decision, overrides, node="first") as env:
        env.reset(seed=0)  # the checker begins unseeded, and in a few worlds a decision never comes up
        check_env(env, skip_render_check=True)
        check_for_baselines(env)


@each_decision
def test_each_choice_ends_once_and_with_its_reward_in_the_trace(scenario, decision, key, overrides, tmp_path):
    run = fogwar.play(scenario, decision, overrides, out=tmp_path)
    random, ids, ends = np.random.default_rng(1), [], []
    for turn in run:
        ids += [turn.id] * (turn.episode == 0)
        ends += turn.outcomes + turn.given_up
        turn.act(random.choice(np.flatnonzero(turn.allowed)))
    ends = sorted(ends + run.last_outcomes + run.last_given_up, key=lambda end: end.id)
    assert [end.id for end in ends] == list(range(turn.id + 1))
    rewards = [getattr(ends[i], "reward", np.nan) for i in ids]
    np.testing.assert_array_equal(rewards, recorded_rewards(tmp_path, decision).reward)


class Table:
    """Q-learning with no discount, as docs/agents.md gives it, with a row for each place."""

    SETTINGS = {"discount": 0, "learning_rate": 0.5, "averaging": False, "initial_value": 1}

    def __init__(self, decision):
        self.rows, self.open = defaultdict(lambda: np.ones(decision.actions)), {}

    def explore(self, turn, chance, random):
        best = random.choice(self.best(turn))
        others = [action for action in np.flatnonzero(turn.allowed) if action != best]
        return random.choice(others) if others and random.random() < chance else best

    def best(self, turn):
        for outcome in turn.outcomes:
            row = self.open.pop(outcome.id)
            row[outcome.action] += 0.5 * (outcome.reward - row[outcome.action])
        row = self.open[turn.id] = self.rows[turn.agent, turn.state]
        values = np.where(turn.allowed, row, -np.inf)
        return np.flatnonzero(values == values.max())


def with_table(scenario, decision, key, overrides, folder, exploration=0):
    """Return the example without its training, and the overrides that give the decision to the built-in Table."""
    use_state = not decision.startswith("defenders.noise")
    table = {"kind": "q-learning", "use_state": use_state, "learn": "online"} | Table.SETTINGS
    table |= {"exploration": exploration, "final_exploration": exploration}
    example = Path(__file__).parents[3] / "scenarios" / "examples" / f"{scenario}.toml"
    untrained = folder / "untrained.toml"
    untrained.write_text(re.sub(r"\[training\][^[]*", "", example.read_text()))
    return untrained, overrides | {key: "table", "agents.table": table}


@pytest.mark.parametrize("exploration", [0, 0.1])
@each_decision
def test_a_table_in_python_learns_what_the_built_in_one_does(scenario, decision, key, overrides, exploration, tmp_path):
    """Python's table is fed the built-in one's actions. Each is among its best, except as often as they explore."""
    scenario, overrides = with_table(scenario, decision, key, overrides, tmp_path, exploration)
    built_in = fogwar.run(scenario, overrides, out=tmp_path)
    actions = iter(recorded_rewards(tmp_path, decision).action)
    run = fogwar.play(scenario, decision, overrides)
    learner, not_best, expected = Table(run.decisions[0]), 0, 0.0
    for turn in run:
        turn.act(next(actions))
        best, allowed = learner.best(turn), np.count_nonzero(turn.allowed)
        not_best += turn.action not in best
        expected += exploration * (allowed - len(best)) / max(1, allowed - 1)
    fewest, most = stats.poisson.interval(0.9999, expected) if expected else (0, 0)
    assert fewest <= not_best <= most
    name = f"agents.{decision}.mean_reward"
    assert run.metrics[name] == built_in[name][0]


@pytest.mark.filterwarnings("ignore")
@each_decision
def test_a_table_with_draws_of_its_own_earns_as_much(scenario, decision, key, overrides, tmp_path):
    """On the same worlds, the interval of the difference in mean reward holds 0. It is 99.99%, as there are many."""
    scenario, overrides = with_table(scenario, decision, key, overrides, tmp_path, exploration=0.1)
    name, seeds = f"agents.{decision}.mean_reward", range(101, 111)
    built_in, in_python = fogwar.sweep(scenario, overrides=overrides, seeds=seeds)[name].to_numpy(), []
    for seed in seeds:
        run = fogwar.play(scenario, decision, overrides, seed=seed)
        learner, random = Table(run.decisions[0]), np.random.default_rng(seed)
        for turn in run:
            turn.act(learner.explore(turn, 0.1, random))
        in_python.append(run.metrics[name])
    differences = (in_python - built_in)[~np.isnan(in_python - built_in)]
    error = stats.sem(differences)
    print(f"{decision}: {np.nanmean(built_in):.4g} built in, {differences.mean():+.2g} ± {error:.2g} in Python")
    assert abs(differences.mean()) <= stats.t.ppf(0.99995, len(differences) - 1) * error


@pytest.mark.parametrize("index", [0, 2, 3, 4, 5, 6])
def test_a_step_returns_its_own_reward_and_other_places_keep_their_agent(index, tmp_path):
    scenario, decision, key, overrides = DECISIONS[index]
    overrides = overrides | {key: "one", "agents.one": {"kind": "fixed", "action": int(index > 2)}}
    frames = fogwar.run(scenario, overrides, out=tmp_path)["frames.sent"][0]
    table = recorded_rewards(tmp_path, decision)
    node, about = table[["node", "about"]].fillna(-1).astype(int).value_counts().index[0]
    expected = iter(table[(table.node == node) & (table.about.fillna(-1) == about)].itertuples())
    with fogwar.make(scenario, decision, overrides, node=node, about=about, evaluation=True, metrics=True) as env:
        info = env.reset(seed=1)[1]
        while "metrics" not in info:
            choice = next(expected)
            _, reward, _, _, info = env.step(choice.action)
            assert (reward, "given_up" in info) == (np.nan_to_num(choice.reward), np.isnan(choice.reward))
            for _ in range(info.get("repeats", 0)):
                next(expected)
    assert info["metrics"]["frames.sent"] == frames and next(expected, None) is None


@pytest.mark.parametrize("decision", ["apps.jobs", "defenders.noise"])
def test_a_step_earns_its_own_reward_where_that_depends_on_later_choices(decision):
    mine = {"kind": "random", "reward_formula": "size + 100 * action"}
    overrides = OFFLOADING | {f"{decision}.agent": "mine", "agents.mine": mine}
    if decision == "defenders.noise":  # its agent also picks the modes, which have no size
        mine["reward_formula"] = "100 * action"
    left, random = set(), np.random.default_rng(1)
    with fogwar.make("offloading", decision, overrides) as env:
        for seed in range(40):
            observation, over = env.reset(seed=seed)[0], False
            while not over:
                action = random.integers(2)
                expected = 100 * action + (observation[0] if decision == "apps.jobs" else 0)
                observation, reward, over, _, info = env.step(action)
                assert reward == pytest.approx(expected)
                left.add(info.get("left", 0))
    assert left == set(range(5)) if decision == "defenders.noise" else max(left) > 0


def test_pooled_steps_take_every_choice_and_earn_the_sum():
    with fogwar.make("offloading", "apps.jobs", OFFLOADING, pooled=True, metrics=True) as env:
        env.reset(seed=1)
        steps = [env.step(i % 2) for i in range(5)]
    assert [step[2] for step in steps] == [False] * 4 + [True]
    mean = steps[-1][4]["metrics"]["agents.apps.jobs.mean_reward"]
    assert sum(step[1] for step in steps) == pytest.approx(5 * mean)


def test_many_places_need_a_node():
    with pytest.raises(fogwar.FogwarError, match="node="):
        fogwar.make("gauntlet", "defenders.guard.forwarding")


def test_the_death_of_the_deciding_node_terminates():
    with fogwar.make("anti-jamming", overrides={"duration": 20, "battery.capacity_j": 0.5}) as env:
        env.reset(seed=1)
        while not any(ended := env.step(3)[2:4]):
            pass
    assert ended == (True, False)


@pytest.mark.parametrize(("power", "low", "high"), [(0, 3.5, 4), (-100, -0.101, -0.099)])
def test_a_jammer_earns_the_packets_that_it_destroys(power, low, high):
    jammer = {"enabled": True, "tx_power_dbm": power, "agent": "fixed"}
    link = {"follow": "ideal", "agent": "fixed"}
    overrides = {
        "duration": 20,
        "attackers": {"sweeping": {"enabled": False}, "learning": jammer},
        "defenders.link": link,
    }
    assert low < fogwar.run("anti-jamming", overrides)["agents.attackers.learning.mean_reward"][0] < high


def test_each_place_of_a_vector_earns_its_own_reward():
    mine = {
        "kind": "fixed",
        "observe": ["id", "neighbour.id"],
        "reward_formula": "1000 * id + neighbour.id + action / 2",
    }
    overrides = GREY | {"defenders.guard.barring_agent": "mine", "agents.mine": mine}
    env, random = (
        fogwar.make_places("gauntlet", "defenders.guard.barring", overrides, num_envs=70),
        np.random.default_rng(1),
    )
    env.seed(1)
    seen, ends = env.reset(), 0
    for _ in range(25):
        actions = random.integers(2, size=70)
        expected = np.rint(seen * 40) @ [1000, 1] + actions / 2
        seen, rewards, dones, _ = env.step(actions)
        np.testing.assert_array_equal(rewards, expected)
        ends += dones.sum()
    assert 70 <= ends < 70 * 20
    env.close()


def test_places_that_choose_at_different_times_hold_their_actions():
    mine = {"kind": "fixed", "reward_formula": "action"}
    arguments = (
        "gauntlet",
        "defenders.guard.admission",
        FLOODED | {"defenders.guard.admission_agent": "mine", "agents.mine": mine},
    )
    with pytest.raises(ValueError, match="interval"):
        fogwar.make_places(*arguments, num_envs=2)
    env = fogwar.make_places(*arguments, num_envs=2, interval=20)
    env.seed(1)
    env.reset()
    steps = [env.step(np.array([i % 2, 1 - i % 2])) for i in range(10)]
    earned = [(step[1][0], i % 2) for i, step in enumerate(steps) if step[3][0]["outcomes"]]
    assert len(earned) > 2 and all(reward == action for reward, action in earned)
    env.close()


@pytest.mark.parametrize(
    "arguments",
    [
        ("gauntlet", ["attackers.captured", "defenders.guard.barring"], HOLES),
        ("anti-jamming", ["attackers.learning", "defenders.link"], JAMMER),
    ],
)
def test_attackers_and_defenders_pass_the_api_test(arguments):
    tests = pytest.importorskip("pettingzoo.test", reason="PettingZoo is optional, and conda-forge does not have it")
    env = fogwar.make_aec(*arguments, metrics=True)
    with warnings.catch_warnings(action="ignore"):
        tests.api_test(env, num_cycles=1000)
    env.reset(seed=1)
    rewards = defaultdict(list)
    for agent in env.agent_iter():
        _, reward, terminated, truncated, info = env.last()
        assert reward == pytest.approx(sum(outcome.reward for outcome in info["outcomes"]))
        rewards[env.decision_of(agent).name] += [outcome.reward for outcome in info["outcomes"]]
        env.step(None if terminated or truncated else 1)
    for name in arguments[1]:
        assert np.mean(rewards[name]) == pytest.approx(info["metrics"][f"agents.{name}.mean_reward"])
    env.close()
