package view

import (
	"slices"
	"strings"

	"fogwar/engine"
	"fogwar/traces"
	"fogwar/traces/roster"
)

// steps is the number of stops of the scrubber after the first.
const steps = 1000

// mostVerdicts bounds the labels of a defender's event that is counted by label.
const mostVerdicts = 8

// tally is a running count at each stop of the scrubber, from the start of the episode.
type tally struct {
	Owner  string  `json:"owner"`
	Name   string  `json:"name"`
	Part   part    `json:"part"`
	Reason string  `json:"reason"`
	Counts []int64 `json:"counts"`
}

// tallies counts every event before any is thinned, and leaves out what the metrics leave out.
type tallies struct {
	from   engine.Time
	step   engine.Time // grows tenfold whenever the stops run out, as an episode may fall idle early
	latest engine.Time // that has been counted
	who    *roster.Roster
	list   []tally
	places map[[2]int64]int // by type and reason
}

func newTallies(o Options, who *roster.Roster) *tallies {
	t := &tallies{from: o.From, step: max(1, (o.Until-o.From+steps-1)/steps), who: who, places: map[[2]int64]int{}}
	for t.step%10 == 0 {
		t.step /= 10
	}
	return t
}

func (t *tallies) add(role roster.Role, e *traces.Event) {
	kind := &t.who.Types[e.Type]
	switch {
	case role == roster.Acted && e.Time >= t.who.MeasureFrom,
		role == roster.Offered && t.who.Counted(kind.Owner, e.Node, e.Time):
		t.count(e, 0)
	case role == roster.Delivered && t.who.Counted(kind.Owner, e.Peer, e.Time-engine.Time(e.A)):
		t.count(e, 0)
	case role == roster.Dropped && t.who.Counted(kind.Owner, e.Peer, e.Time-engine.Time(e.A)) && kind.Label(e.B) != "":
		t.count(e, e.B)
	case role == roster.Other && e.Time >= t.who.MeasureFrom && len(kind.Labels) <= mostVerdicts && kind.Label(e.B) != "" &&
		strings.HasPrefix(kind.Owner, "defenders."):
		t.count(e, e.B)
	}
}

// stop returns the first stop of the scrubber at or after a time.
func (t *tallies) stop(time engine.Time) int {
	for ; time > t.from+steps*t.step; t.step *= 10 {
		for _, tally := range t.list {
			for stop, count := range tally.Counts {
				tally.Counts[stop] = 0
				tally.Counts[(stop+9)/10] += count
			}
		}
	}
	return int((max(0, time-t.from) + t.step - 1) / t.step)
}

func (t *tallies) count(e *traces.Event, reason int64) {
	key := [2]int64{int64(e.Type), reason}
	place, known := t.places[key]
	if !known {
		kind := &t.who.Types[e.Type]
		place, t.places[key] = len(t.list), len(t.list)
		t.list = append(t.list, tally{kind.Owner, kind.Name, partOf(kind), kind.Label(reason), make([]int64, steps+1)})
	}
	t.list[place].Counts[t.stop(e.Time)]++
	t.latest = e.Time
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
