package filter

import (
	"math"
	"math/rand/v2"

	"fogwar/agents"
	"fogwar/internal/bit"
)

// cusum is Page's cumulative sum test, on scores that are about standard normal while a sensor is honest.
type cusum struct{ drift, limit float64 }

// add returns the sum after one more score, and whether that raises an alarm. NaN is no evidence either way.
// The sum stops at twice the limit, so that a sensor is believed again soon after an attack.
func (c cusum) add(sum, score float64) (next float64, alarm bool) {
	if !math.IsNaN(score) {
		sum = max(0, sum+score-c.drift)
	}
	return min(sum, 2*c.limit), sum > c.limit
}

// The sums that an agent can observe are those of the two rules at their defaults.
func observedTests() (novelty, disagreement cusum) { return cusum{1, 2.5}, cusum{1.5, 1.5} }

// sequential is the learner of both rules.
type sequential struct {
	serving
	cusum
	score func(*evidence) float64
}

func (*sequential) Horizon() agents.Horizon { return agents.Nothing }

func (*sequential) Learn(*agents.Step) error { return nil }

func (r *sequential) Act(*agents.Moment) (int, error) {
	s := r.stream
	sum, alarm := r.add(s.ruleSum, r.score(&s.latest))
	s.ruleSum = sum
	return bit.Of(alarm || s.latest.stale), nil
}

type cusumKind struct {
	filterOnly
	agents.Baseline
	Drift float64 `toml:"drift" default:"1" min:"0" max:"100" help:"what each window takes off its sensor's sum, in standard deviations of a clean window's score"`
	Limit float64 `toml:"limit" default:"2.5" min:"0" max:"1000" help:"the sum above which windows are rejected; with 0 each window is tested alone, against drift"`
}

func (k *cusumKind) New(*agents.Decision, *rand.Rand) agents.Learner {
	return &sequential{cusum: cusum{k.Drift, k.Limit}, score: func(e *evidence) float64 { return e.novelty }}
}

const agreementName = "agreement"

type agreementKind struct {
	filterOnly
	agents.Baseline
	Drift float64 `toml:"drift" default:"1.5" min:"0" max:"100" help:"what each window takes off its sensor's sum, in standard deviations of the distance between two honest sensors"`
	Limit float64 `toml:"limit" default:"1.5" min:"0" max:"1000" help:"the sum above which windows are rejected; with 0 each window is tested alone, against drift"`
}

func (k *agreementKind) New(*agents.Decision, *rand.Rand) agents.Learner {
	return &sequential{cusum: cusum{k.Drift, k.Limit}, score: func(e *evidence) float64 { return e.disagreement }}
}

// extraNames lists what an agent's own `observe` may add to the decision's features.
func (d *defender) extraNames() []string {
	if d.app.SameQuantity {
		return []string{"cusum", "disagreement", "disagreement_cusum"}
	}
	return []string{"cusum"}
}

// observeExtras gives each sum as a share of its highest value.
func (s *stream) observeExtras() []float32 {
	e := &s.latest
	novelty, disagreement := observedTests()
	s.noveltySum, _ = novelty.add(s.noveltySum, e.novelty)
	s.disagreementSum, _ = disagreement.add(s.disagreementSum, e.disagreement)
	s.extras[0] = float32(s.noveltySum / (2 * novelty.limit))
	if !s.app.SameQuantity {
		return s.extras[:1]
	}
	s.extras[1] = float32(e.disagreement / 4)
	s.extras[2] = float32(s.disagreementSum / (2 * disagreement.limit))
	return s.extras[:]
}
