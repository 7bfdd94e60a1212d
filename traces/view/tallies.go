package view

import (
	"slices"

	"fogwar/engine"
	"fogwar/traces"
	"fogwar/traces/roster"
)

// steps is the number of stops of the scrubber after the first.
const steps = 1000

// curvePoints bounds the points of the energy curves.
const curvePoints = 200

// tally is a running count at each stop of the scrubber, from the start of the episode.
type tally struct {
	Owner  string  `json:"owner"`
	Part   part    `json:"part"`
	Reason string  `json:"reason"`
	Counts []int64 `json:"counts"`
}

// tallies counts every event before any is thinned, and leaves out what the metrics leave out.
type tallies struct {
	from, until, step engine.Time
	who               *roster.Roster
	list              []tally
	places            map[[2]int64]int // by type and reason
	charge            [curvePoints + 1]traces.Mean
	used              []float64 // joules, by each honest node
}

func newTallies(o Options, who *roster.Roster) *tallies {
	return &tallies{from: o.From, until: o.Until, step: max(1, (o.Until-o.From+steps-1)/steps), who: who, places: map[[2]int64]int{}}
}

func (t *tallies) add(role roster.Role, e *traces.Event) {
	kind := &t.who.Types[e.Type]
	honest := t.who.Has(e.Node) && t.who.Nodes[e.Node].Attacker == ""
	switch {
	case role == roster.Spent && honest:
		t.used = append(t.used, e.X+e.Y+e.Z)
	case e.Time > t.until:
	case role == roster.Charge && honest && e.Time >= t.from:
		t.charge[t.stop(e.Time)*curvePoints/steps].Add(e.X)
	case role == roster.Acted && e.Time >= t.who.MeasureFrom,
		role == roster.Offered && t.who.Counted(kind.Owner, e.Node, e.Time):
		t.count(e, 0)
	case role == roster.Delivered && t.who.Counted(kind.Owner, e.Peer, e.Time-engine.Time(e.A)):
		t.count(e, 0)
	case role == roster.Dropped && t.who.Counted(kind.Owner, e.Peer, e.Time-engine.Time(e.A)) && kind.Label(e.B) != "":
		t.count(e, e.B)
	}
}

// stop returns the first stop of the scrubber at or after a time.
func (t *tallies) stop(time engine.Time) int { return int((max(0, time-t.from) + t.step - 1) / t.step) }

func (t *tallies) count(e *traces.Event, reason int64) {
	key := [2]int64{int64(e.Type), reason}
	place, known := t.places[key]
	if !known {
		kind := &t.who.Types[e.Type]
		place, t.places[key] = len(t.list), len(t.list)
		t.list = append(t.list, tally{kind.Owner, partOf(kind), kind.Label(reason), make([]int64, steps+1)})
	}
	t.list[place].Counts[t.stop(e.Time)]++
}

func (t *tallies) totals() []tally {
	totals := append([]tally{}, t.list...)
	for i := range totals {
		counts := slices.Clone(totals[i].Counts)
		for stop := 1; stop < len(counts); stop++ {
			counts[stop] += counts[stop-1]
		}
		totals[i].Counts = counts
	}
	return totals
}

// energy returns the curves that the summary lacks: charge over time, and how unevenly nodes spent.
func (t *tallies) energy() map[string]traces.Series {
	charge, used := traces.Series{XLabel: "time (s)"}, traces.Series{XLabel: "honest nodes, from the one that used most"}
	for i, mean := range t.charge {
		if mean.Count > 0 {
			at := t.from + t.step*engine.Time(i*steps/curvePoints)
			charge.X, charge.Y = append(charge.X, at.Seconds()), append(charge.Y, mean.Value())
		}
	}
	slices.Sort(t.used)
	for rank := 0; rank < len(t.used); rank += 1 + len(t.used)/curvePoints {
		used.X, used.Y = append(used.X, float64(rank+1)), append(used.Y, t.used[len(t.used)-1-rank])
	}
	return map[string]traces.Series{"energy.mean_charge_left": charge, "energy.used_j": used}
}
