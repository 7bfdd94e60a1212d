package filter

import (
	"errors"
	"math/rand/v2"
	"slices"

	"fogwar/agents"
	"fogwar/internal/bit"
	"fogwar/nodes/defenders/filter/internal/dtw"
	"fogwar/nodes/defenders/filter/internal/meanvariance"
)

type meanVarianceKind struct {
	filterOnly
	Risk       float64 `toml:"risk" default:"0.1" min:"0" max:"1e9" help:"twice what a unit of variance costs"`
	History    int     `toml:"history" default:"20" min:"1" max:"1000" help:"rounds over which the mean and covariance are taken"`
	Weighted   bool    `toml:"weighted" default:"true" help:"whether later rounds count for more; false weighs all alike"`
	Rounds     int     `toml:"rounds" default:"500" min:"2" max:"10000" help:"number of rounds that are stored while learning; until then the latest stands in for the similar one"`
	Neighbours int     `toml:"neighbours" default:"0" min:"0" max:"1000" help:"how many stored rounds vote; 0 chooses by the bootstrap"`
	Sensors    int     `toml:"sensors" default:"12" min:"1" max:"12" help:"most sensors in one round; an edge node with more splits them into groups"`
}

func (k *meanVarianceKind) New(_ *agents.Decision, random *rand.Rand) agents.Learner {
	return &meanVariance{meanVarianceKind: k, random: random}
}

// meanVariance is the learner behind the rule. The groups of rounds.go plan its verdicts.
type meanVariance struct {
	*meanVarianceKind
	serving
	random *rand.Rand
	frozen bool
	stores [meanvariance.MaxPayoffs + 1]store // by the number of sensors
}

// store is the rounds of one number of sensors.
type store struct {
	samples   []sample
	classes   []int
	searchers []*dtw.Searcher // for each sensor
	k         int
	sums      []float64
	found     []dtw.Neighbour
}

func (r *meanVariance) Act(m *agents.Moment) (int, error) {
	r.frozen = !m.Learning
	return int(r.stream.planned), nil
}

// Learn does nothing, as the rule learns from whole rounds.
func (*meanVariance) Learn(*agents.Step) error { return nil }

func (r *meanVariance) keep(s *sample) {
	if st := &r.stores[len(s.Windows)]; !r.frozen && len(st.samples) < r.Rounds && len(s.Paid) == r.History {
		*st = store{samples: append(st.samples, sample{cloneRows(s.Windows), cloneRows(s.Paid), s.Attacked})}
	}
}

func cloneRows(rows [][]float64) [][]float64 {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i] = slices.Clone(rows[i])
	}
	return rows
}

// history returns the payoffs that end at the similar sample, or the round's own past while there is none.
func (r *meanVariance) history(now *sample, band int) [][]float64 {
	st := &r.stores[len(now.Windows)]
	if len(st.samples) < 2 || len(st.samples) < r.Rounds && !r.frozen {
		return now.Paid
	}
	if st.searchers == nil {
		st.arrange(band)
		st.k = r.Neighbours
		if st.k == 0 {
			st.k = dtw.ChooseK(st.classes, func(i, k int) []dtw.Neighbour {
				return st.nearest(st.samples[i].Windows, k)
			}, r.random).K
		}
	}
	return st.samples[dtw.Vote(st.nearest(now.Windows, st.k), st.classes).Index].Paid
}

func (st *store) arrange(band int) {
	column := make([][]float64, len(st.samples))
	for place := range st.samples[0].Windows {
		for i := range st.samples {
			column[i] = st.samples[i].Windows[place]
		}
		st.searchers = append(st.searchers, dtw.NewLibrary(column, band).Searcher())
	}
	for i := range st.samples {
		st.classes = append(st.classes, bit.Of(st.samples[i].Attacked))
	}
	st.sums = make([]float64, len(st.samples))
}

// nearest ranks the stored rounds by the sum of the sensors' distances.
func (st *store) nearest(round [][]float64, k int) []dtw.Neighbour {
	if len(round) == 1 {
		return st.searchers[0].Nearest(round[0], k) // which can prune
	}
	clear(st.sums)
	for place, window := range round {
		st.searchers[place].AddDistances(st.sums, window)
	}
	st.found = st.found[:0]
	for i, sum := range st.sums {
		st.found = dtw.Keep(st.found, k, dtw.Neighbour{Index: i, Distance: sum})
	}
	return st.found
}

func (r *meanVariance) Save() any {
	var all []sample
	for i := range r.stores {
		all = append(all, r.stores[i].samples...)
	}
	return all
}

func (r *meanVariance) Load(decode func(into any) error) error {
	var all []sample
	if err := decode(&all); err != nil {
		return err
	}
	for _, s := range all {
		if !s.valid() || len(s.Paid) != r.History {
			return errors.New("a stored round is damaged, or was learned with another history")
		}
		st := &r.stores[len(s.Windows)]
		st.samples = append(st.samples, s)
	}
	return nil
}
