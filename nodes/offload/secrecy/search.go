package secrecy

import (
	"fmt"
	"math"
	"slices"
)

// MaxAssociations is the most that an exact search takes on.
const MaxAssociations = 1 << 16

// Searchable says why that many terminals and fog nodes are too many to search, or returns nil.
func Searchable(terminals, fogs int) error {
	if math.Pow(float64(fogs), float64(terminals)) > MaxAssociations {
		return fmt.Errorf("%d terminals and %d fog nodes have %d^%d associations, and the exact search stops at %d",
			terminals, fogs, fogs, terminals, MaxAssociations)
	}
	return nil
}

// Optimum returns the plan with the least sum of times, and that sum.
// Ties go to the lowest association, with terminal 0 most significant, and then to the lowest modes.
func (s *Snapshot) Optimum() (Plan, float64) { return s.search(Modes) }

// EqualPowerOptimum is Optimum with every fog node in mode 0.
func (s *Snapshot) EqualPowerOptimum() (Plan, float64) { return s.search(1) }

// search is branch and bound. A terminal is never faster than with a node's whole noise to itself,
// and never speeds up those that it joins, so the bounds cut off nothing that could win.
type search struct {
	modes   Mode
	cells   []Cell
	seconds []float64 // of each cell, in its best mode
	alone   []float64 // by terminal, then fog node
	rest    []float64 // the least that the terminals from this one on can add
	trial   Plan
	best    Plan
	bound   float64
	least   float64
}

func (s *Snapshot) search(modes Mode) (Plan, float64) {
	terminals, fogs := len(s.Terminals), len(s.Jamming)
	b := search{modes: modes, cells: make([]Cell, fogs), trial: s.NewPlan(), best: s.NewPlan()}
	numbers, members := make([]float64, (terminals+1)*(fogs+1)), make([]member, terminals*fogs)
	b.seconds, b.rest, b.alone = numbers[:fogs], numbers[fogs:][:terminals+1], numbers[fogs+terminals+1:]
	for fog := range b.cells {
		b.cells[fog] = Cell{s, fog, members[fog*terminals:][:0]}
	}
	for u := terminals - 1; u >= 0; u-- {
		alone := b.alone[u*fogs:][:fogs]
		for fog := range alone {
			alone[fog] = s.seconds(u, fog, 1)
		}
		least := slices.Min(alone)
		b.rest[u] = b.rest[u+1] + least
		b.cells[slices.Index(alone, least)].Attach(u)
	}
	// Each terminal's own favourite gives the first bound, loosened so that the search finds that plan again.
	for fog := range b.cells {
		_, seconds := b.cells[fog].best(modes)
		b.bound += float64(seconds * (1 + 1e3*tie))
		b.cells[fog].members = b.cells[fog].members[:0]
	}
	b.extend(0, 0)
	return b.best, b.least
}

func (b *search) extend(terminal int, sum float64) {
	if terminal == len(b.trial.Fog) {
		copy(b.best.Fog, b.trial.Fog)
		copy(b.best.Modes, b.trial.Modes)
		b.least, b.bound = sum, sum*(1-tie)
		return
	}
	for fog := range b.cells {
		if sum+b.alone[terminal*len(b.cells)+fog]+b.rest[terminal+1] >= b.bound {
			continue
		}
		cell, mode, before := &b.cells[fog], b.trial.Modes[fog], b.seconds[fog]
		cell.Attach(terminal)
		b.trial.Fog[terminal] = fog
		b.trial.Modes[fog], b.seconds[fog] = cell.best(b.modes)
		if joined := sum - before + b.seconds[fog]; joined+b.rest[terminal+1] < b.bound {
			b.extend(terminal+1, joined)
		}
		cell.members, b.trial.Modes[fog], b.seconds[fog] = cell.members[:cell.Len()-1], mode, before
	}
}
