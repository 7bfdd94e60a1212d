package filter

import (
	"fogwar/internal/bit"
	"fogwar/nodes/defenders"
)

// heldWindows is how many windows wait to be judged. After so many, the counts no longer change a verdict much.
const heldWindows = 1 << 20

// hindsight runs the Bayes filter over a run's windows. Each is judged by the counts of all the others, so that a
// short run cannot flatter it.
type hindsight struct {
	payoff   defenders.Payoff
	counts   odds
	open     map[int32]*sensorHistory // by sensor, in this episode
	waiting  []*sensorHistory         // those that hold windows
	held     int
	rejected [2]float64 // clean and false windows, of those no longer held
}

// sensorHistory is one sensor's windows in an episode.
type sensorHistory struct {
	codes  []uint8 // twice the cell, and 1 if false
	before track   // the first of them
	last   int     // whether the latest was false
}

func (h *hindsight) add(sensor int32, cell, forged int) {
	t := h.open[sensor]
	if t == nil {
		t = new(sensorHistory)
		h.open[sensor] = t
	}
	if len(t.codes) == 0 {
		h.waiting = append(h.waiting, t)
	}
	h.counts.count(t.last, forged, cell, 1)
	t.codes = append(t.codes, uint8(2*cell+forged))
	t.last = forged
	h.held++
	if h.held == heldWindows {
		h.release()
	}
}

// release makes the verdicts on the held windows final.
func (h *hindsight) release() {
	after, rejected := h.judge()
	for i, t := range h.waiting {
		t.codes, t.before = t.codes[:0], after[i]
	}
	h.waiting = nil
	h.held = 0
	h.rejected = rejected
}

// judge returns where each waiting trail ends, and how many clean and false windows are rejected in all.
func (h *hindsight) judge() (after []track, rejected [2]float64) {
	counts, rejected := h.counts, h.rejected
	for _, t := range h.waiting {
		state := t.before
		for _, code := range t.codes {
			cell, forged := int(code/2), int(code%2)
			counts.count(state.last, forged, cell, -1)
			state.belief = counts.update(state.belief, cell)
			counts.count(state.last, forged, cell, 1)
			rejected[forged] += float64(bit.Of(rejects(state.belief, h.payoff)))
			state.last = forged
		}
		after = append(after, state)
	}
	return after, rejected
}
