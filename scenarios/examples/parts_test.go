package examples_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"fogwar/agents"
	"fogwar/engine/kind"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// auditor acts at random, and stops the run unless each reward is the sum of its named parts.
type auditor struct{ random *rand.Rand }

func (*auditor) Fits(*agents.Decision) error { return nil }
func (*auditor) Horizon() agents.Horizon     { return agents.Immediate }

func (*auditor) New(_ *agents.Decision, random *rand.Rand) agents.Learner { return &auditor{random} }

func (a *auditor) Act(m *agents.Moment) (int, error) {
	return m.AnyAllowed(m.Decision.Actions, a.random), nil
}

func (*auditor) Learn(s *agents.Step) error {
	if names := s.Decision.RewardParts; len(names) == 0 || len(s.Parts) != len(names) || math.Abs(floats.Sum(s.Parts)-s.Reward) > 1e-9 {
		return fmt.Errorf("the reward %v has the parts %v, named %q", s.Reward, s.Parts, names)
	}
	return nil
}

func TestRewardsAreTheSumsOfTheirParts(t *testing.T) {
	kinds := append(scenarios.Kinds(), kind.Of[auditor](agents.Family, "auditor", ""))
	for example, decisions := range map[string][]string{
		"impersonation": {"defenders.auth", "attackers.eve"},
		"belief-game":   {"defenders.guard", "attackers.jammer"},
		"edge-defence":  {"defenders.filter", "attackers.injector"},
	} {
		s, err := scenarios.Load(example, []string{"duration=100s", "training.episodes=0", decisions[0] + ".agent=auditor", decisions[1] + ".agent=auditor"}, kinds)
		if err != nil {
			t.Fatal(err)
		}
		m := scenariotest.Run(t, s, 1)
		for _, decision := range decisions {
			scenariotest.Within(t, m, "agents."+decision+".mean_reward", -100, 100)
		}
	}
}
