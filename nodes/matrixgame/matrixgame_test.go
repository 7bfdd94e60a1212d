package matrixgame_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"fogwar/agents"
	"fogwar/engine/kind"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// counter is a kind of agent with no settings. It suits any game with discrete states.
type counter struct{}

func (counter) Fits(*agents.Decision) error { return nil }

func (counter) New(*agents.Decision, *rand.Rand) agents.Learner { return &counting{map[int]int{}} }

// counting remembers the rival's last move in each state, and plays the move that beats it.
type counting struct{ expected map[int]int }

func (c *counting) Act(m *agents.Moment) (int, error) { return (c.expected[m.State] + 1) % 3, nil }

func (c *counting) Learn(s *agents.Step) error {
	c.expected[s.State] = s.Rival
	return nil
}

func (*counting) Horizon() agents.Horizon { return agents.Immediate }

// An agent of your own is a kind and a learner. A program passes the kind to cli.Main.
func Example() {
	kinds := append(scenarios.Kinds(), kind.Of[counter](agents.Family, "counter", "Beats the move that it expects."))
	s, err := scenarios.Load("rock-paper-scissors", []string{"apps.game.agent=counter"}, kinds)
	if err != nil {
		panic(err)
	}
	result, err := s.Run(context.Background(), scenarios.Options{Seed: 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Metrics["apps.game.score"], "of", result.Metrics["apps.game.best_score"])
	// Output: 36 of 36
}

const game = `extends = "rock-paper-scissors"`

func TestScoresOverTwentyRounds(t *testing.T) {
	for players, want := range map[[2]string][2]float64{
		{"copy-winner", "copy-opponent"}: {0, 2},
		{"copy-winner", "best-reply"}:    {-40, -36},
		{"copy-opponent", "best-reply"}:  {-40, -36},
		{"best-reply", "random"}:         {36, 40},
		{"q-learning", "copy-winner"}:    {36, 40},
		{"q-learning", "copy-opponent"}:  {36, 40},
		{"copy-winner", "q-learning"}:    {-40, -36},
		{"dqn", "copy-opponent"}:         {36, 40},
	} {
		for i, opening := range []string{`["scissors", "rock"]`, `["rock", "scissors"]`} {
			s := scenariotest.Load(t, game, "apps.game.agent="+players[0], "apps.game.rival="+players[1], "apps.game.opening="+opening)
			if got := scenariotest.Mean(t, s, 2)["apps.game.score"]; got != want[i] {
				t.Errorf("%v from %s: %v, want %v", players, opening, got, want[i])
			}
		}
	}
}

func TestPlayersLearnOnlyFromMovesThatArrive(t *testing.T) {
	deaf := scenariotest.Mean(t, scenariotest.Load(t, game, "radio.loss_chance=1", "episodes=200"), 1)
	scenariotest.Within(t, deaf, "apps.game.payoff", -0.25, 0.05)
	scenariotest.Within(t, deaf, "apps.game.delivered", 0, 0)
}

func TestValueOfAnUnevenGame(t *testing.T) {
	s := scenariotest.Load(t, game, `apps.game.moves=["rock", "scissors"]`, "apps.game.payoff=[[3, -1], [-2, 1]]")
	scenariotest.Within(t, scenariotest.Run(t, s, 1), "apps.game.value", 1.0/7-1e-9, 1.0/7+1e-9)
}

func TestRefusals(t *testing.T) {
	for set, want := range map[string]string{
		"apps.game.payoff=[[1, 2], [3, 4]]":   "3 rows of 3",
		`apps.game.opening=["rok", "rock"]`:   `did you mean "rock"`,
		`apps.game.moves=["a", "a", "paper"]`: "different names",
		"nodes.players.count=3":               "two nodes",
	} {
		s, err := scenariotest.Parse(game, scenarios.Kinds(), set)
		if err == nil {
			_, err = s.Check(1)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", set, err, want)
		}
	}
}
