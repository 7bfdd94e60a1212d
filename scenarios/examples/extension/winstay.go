package main

import (
	"math/rand/v2"

	"fogwar/agents"
)

// WinStay is the agent's settings.
type WinStay struct {
	Enough float64 `toml:"enough" default:"0" help:"the least reward at which it keeps its action"`
}

// Fits accepts every decision, since the agent observes nothing.
func (*WinStay) Fits(*agents.Decision) error { return nil }

// New returns the learner of one place.
func (s *WinStay) New(_ *agents.Decision, random *rand.Rand) agents.Learner {
	return &winStay{enough: s.Enough, random: random}
}

type winStay struct {
	enough  float64
	random  *rand.Rand
	action  int
	content bool
}

func (w *winStay) Act(m *agents.Moment) (int, error) {
	if !w.content || !m.Allows(w.action) {
		w.action = m.AnyAllowed(m.Decision.Actions, w.random)
	}
	return w.action, nil
}

func (w *winStay) Learn(s *agents.Step) error {
	w.content = s.Reward >= w.enough
	return nil
}

func (*winStay) Horizon() agents.Horizon { return agents.Immediate }
