package filter

import (
	"errors"
	"math/rand/v2"
	"slices"

	"fogwar/agents"
	"fogwar/internal/bit"
)

// filterOnly is embedded in the kinds that need more than an observation holds.
type filterOnly struct{}

func (filterOnly) Fits(d *agents.Decision) error {
	if d.Help != decisionHelp {
		return errors.New("it is a rule of dtw-filter")
	}
	return nil
}

// serving is embedded in their learners. It is told whose window is decided next.
type serving struct{ stream *stream }

func (s *serving) serve(next *stream) { s.stream = next }

func (*serving) Horizon() agents.Horizon { return agents.Immediate }

func checkCounts(counts ...[]float64) error {
	if slices.ContainsFunc(slices.Concat(counts...), func(n float64) bool { return !(n >= 0 && n < 1e18) }) {
		return errors.New("its counts are damaged")
	}
	return nil
}

type bayesKind struct{ filterOnly }

func (bayesKind) New(*agents.Decision, *rand.Rand) agents.Learner { return new(bayesFilter) }

type bayesFilter struct {
	serving
	odds odds
}

func (b *bayesFilter) Act(*agents.Moment) (int, error) {
	s := b.stream
	s.track.belief = b.odds.update(s.track.belief, cellOf(s.latest.level, s.latest.stale))
	return bit.Of(rejects(s.track.belief, s.Payoff)), nil
}

func (b *bayesFilter) Learn(step *agents.Step) error {
	s := b.stream
	b.odds.count(s.track.last, step.Rival, cellOf(s.latest.level, s.latest.stale), 1)
	s.track.last = step.Rival
	return nil
}

func (b *bayesFilter) Save() any { return &b.odds }

func (b *bayesFilter) Load(decode func(into any) error) error {
	o := &b.odds
	return errors.Join(decode(o), checkCounts(o.Cells[0][:], o.Cells[1][:], o.Next[0][:], o.Next[1][:]))
}

type thresholdKind struct{ filterOnly }

func (thresholdKind) New(*agents.Decision, *rand.Rand) agents.Learner { return new(bestThreshold) }

type bestThreshold struct {
	serving
	fresh histogram // of the windows that were not stale
}

func (t *bestThreshold) Act(*agents.Moment) (int, error) {
	e := &t.stream.latest
	cut, _ := t.fresh.bestCut(t.stream.Payoff)
	return bit.Of(e.stale || binOf(e.level) >= cut), nil
}

func (t *bestThreshold) Learn(step *agents.Step) error {
	if e := &t.stream.latest; !e.stale {
		t.fresh[step.Rival][binOf(e.level)]++
	}
	return nil
}

func (t *bestThreshold) Save() any { return &t.fresh }

func (t *bestThreshold) Load(decode func(into any) error) error {
	return errors.Join(decode(&t.fresh), checkCounts(t.fresh[0][:], t.fresh[1][:]))
}
