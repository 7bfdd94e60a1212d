package traces

import (
	"iter"
	"math"
	"slices"

	"fogwar/engine"
)

// Measured is a kind's settings with metrics to report. Measure subscribes to events and declares metrics.
// It sees no world, so that replay can call it too.
type Measured interface {
	Measure(m Meter)
}

// AnyOwner subscribes to a type whoever declared it.
const AnyOwner = "*"

// Folds is the Sink that turns a run's events into its metrics.
type Folds struct {
	from, duration engine.Time
	subscriptions  []subscription
	byTopic        map[topic][]int32 // indices into subscriptions
	handlers       [][]int32         // the same, by type index
	metrics        []Metric
	series         []string
	labels         []label
	benchmarks     map[string][]string
	reports        []func(*Summary)
	notes          []string
	captures       Captures
	byLabel        map[topic]*LabelCounts

	types           []Type
	finished        engine.Time // measured time of the episodes that have ended
	clock           engine.Time // in an episode that has not
	episodes, ended int
}

type topic struct{ owner, name string }

type label struct{ owner, name, text string }

type subscription struct {
	from   engine.Time
	handle func(*Event)
}

// Metric documents one reported number.
type Metric struct {
	Name string `json:"name"`
	Help string `json:"help"`
}

// NewFolds returns the folds of a run whose episodes last duration, and are measured from the given time on.
func NewFolds(from, duration engine.Time) *Folds {
	f := &Folds{from: from, duration: duration, byTopic: map[topic][]int32{}, captures: Captures{}}
	f.benchmarks, f.byLabel = map[string][]string{}, map[topic]*LabelCounts{}
	world := f.Meter(WorldOwner)
	follow := func(e *Event) { f.captures.Follow(world.TypeOf(e), e) }
	world.OnAlways(EpisodeStarted(), follow)
	world.Of(AnyOwner).OnAlways(Picked(), follow)
	world.OnAlways(EpisodeStarted(), func(*Event) { f.episodes++ })
	world.OnAlways(EpisodeEnded(), func(e *Event) {
		f.finished += max(0, e.Time-from)
		f.ended++
	})
	return f
}

// Consume implements Sink.
func (f *Folds) Consume(b Block) error {
	f.types = b.Types
	for _, t := range b.Types[len(f.handlers):] {
		f.handlers = append(f.handlers, f.subscribers(&t))
		if t.Role == RoleNote {
			f.notes = append(f.notes, t.Owner+": "+t.Help)
		}
	}
	for i := range b.Events {
		e := &b.Events[i]
		for _, j := range f.handlers[e.Type] {
			if s := &f.subscriptions[j]; e.Time >= s.from {
				s.handle(e)
			}
		}
	}
	if len(b.Events) > 0 {
		last := b.Events[len(b.Events)-1]
		f.clock = last.Time
		if b.Types[last.Type].Role == RoleEnded {
			f.clock = 0
		}
	}
	return nil
}

// subscribers returns those who follow a type, in the order in which they subscribed.
func (f *Folds) subscribers(t *Type) []int32 {
	own := f.byTopic[topic{t.Owner, t.Name}]
	general := f.byTopic[topic{AnyOwner, t.Name}]
	switch {
	case t.Optional:
		return nil
	case own == nil:
		return general
	}
	both := slices.Concat(own, general)
	slices.Sort(both)
	return slices.Compact(both)
}

// Declared lists the metrics, in the order of declaration.
func (f *Folds) Declared() []Metric { return f.metrics }

// DeclaredSeries lists the names of the series. OWNER.NAME stands for those whose names depend on the run.
func (f *Folds) DeclaredSeries() []string { return f.series }

// Labels yields the names of the metrics and series that have a label, with that label.
func (f *Folds) Labels() iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for _, l := range f.labels {
			if !yield(l.owner+"."+l.name, l.text) {
				return
			}
		}
	}
}

// Benchmarks returns, by owner, the names of the metrics that set its learners against the optimum.
func (f *Folds) Benchmarks() map[string][]string { return f.benchmarks }

// Summary returns the metrics, series and notes of the events so far.
func (f *Folds) Summary() *Summary {
	s := &Summary{Metrics: Metrics{}, Series: map[string]Series{}, Notes: f.notes}
	for _, report := range f.reports {
		report(s)
	}
	return s
}

// Meter returns the view for one owner, whose name prefixes its metrics.
func (f *Folds) Meter(owner string) Meter { return Meter{f, owner} }

// Meter is one owner's view of the folds. Episodes are pooled: their events follow one another, each from time 0.
type Meter struct {
	folds *Folds
	owner string
}

// Owner returns the name that prefixes the metrics.
func (m Meter) Owner() string { return m.owner }

// Of returns another owner's view, to follow its events.
func (m Meter) Of(owner string) Meter { return Meter{m.folds, owner} }

// On follows the owner's events of a type, leaving out the warm-up.
func (m Meter) On(t Type, handle func(*Event)) { m.subscribe(t, m.folds.from, handle) }

// OnAlways follows them from time 0.
func (m Meter) OnAlways(t Type, handle func(*Event)) { m.subscribe(t, 0, handle) }

func (m Meter) subscribe(t Type, from engine.Time, handle func(*Event)) {
	f, followed := m.folds, topic{m.owner, t.Name}
	f.byTopic[followed] = append(f.byTopic[followed], int32(len(f.subscriptions)))
	f.subscriptions = append(f.subscriptions, subscription{from, handle})
}

// TypeOf returns the type of an event that is being handled, and so its owner.
func (m Meter) TypeOf(e *Event) *Type { return &m.folds.types[e.Type] }

// Captures returns which attacker has each node. It keeps up with the events.
func (m Meter) Captures() Captures { return m.folds.captures }

// Counts reports whether the owner's metrics cover the packets of a sender. See Captures.Counts.
func (m Meter) Counts(sender int32) bool { return m.folds.captures.Counts(m.owner, sender) }

// From returns the end of the warm-up.
func (m Meter) From() engine.Time { return m.folds.from }

// Duration returns the planned length of an episode.
func (m Meter) Duration() engine.Time { return m.folds.duration }

// Seconds returns the time measured, over all episodes. Call it when reporting.
func (m Meter) Seconds() float64 {
	return (m.folds.finished + max(0, m.folds.clock-m.folds.from)).Seconds()
}

// Ended reports whether the events reach the end of an episode. They do not in a trace that is cut off.
func (m Meter) Ended() bool { return m.folds.ended == m.folds.episodes }

// Episodes returns how many episodes have started.
func (m Meter) Episodes() int { return m.folds.episodes }

// Metric declares a number. NaN and infinities are reported as null.
func (m Meter) Metric(name, help string, value func() float64) {
	m.Metrics(name, help, func(set func(string, float64)) { set(name, value()) })
}

// Metrics declares numbers whose names depend on the run, under a pattern such as "by_group.GROUP".
func (m Meter) Metrics(pattern, help string, report func(set func(name string, value float64))) {
	m.folds.metrics = append(m.folds.metrics, Metric{m.owner + "." + pattern, help})
	m.folds.reports = append(m.folds.reports, func(s *Summary) {
		report(func(name string, value float64) {
			if math.IsInf(value, 0) {
				value = math.NaN()
			}
			s.Metrics[m.owner+"."+name] = value
		})
	})
}

// Label gives a metric, and any series of that name, its words on a chart, such as "Mean delay (s)". The unit is that
// of the values, except that "(%)" or "(ratio)" marks a share from 0 to 1. Without a label, the name gives the words
// and the unit.
func (m Meter) Label(name, text string) {
	m.folds.labels = append(m.folds.labels, label{m.owner, name, text})
}

// Benchmark names the owner's metrics, such as a regret, that set its learners against the optimum.
// The viewer shows them on the owner's learning curves.
func (m Meter) Benchmark(names ...string) { m.BenchmarkBy(m.owner, names...) }

// BenchmarkBy is Benchmark with another owner's metrics, such as those of a game in which the learner is one side.
func (m Meter) BenchmarkBy(owner string, names ...string) {
	for _, name := range names {
		m.folds.benchmarks[m.owner] = append(m.folds.benchmarks[m.owner], owner+"."+name)
	}
}

// Count declares the number of the owner's events of a type.
func (m Meter) Count(name, help string, t Type) {
	n := 0.0
	m.On(t, func(*Event) { n++ })
	m.Metric(name, help, func() float64 { return n })
}

// LabelCounts is how many events of a type have had each value of B, which names one of its labels.
type LabelCounts struct {
	Of   [math.MaxUint8 + 1]float64
	Type *Type // of the latest, or nil
}

// CountLabels follows the owner's events as On does. All who ask share one count, and so one call an event.
func (m Meter) CountLabels(t Type) *LabelCounts {
	followed := topic{m.owner, t.Name}
	if shared := m.folds.byLabel[followed]; shared != nil {
		return shared
	}
	counts := new(LabelCounts)
	m.folds.byLabel[followed] = counts
	m.On(t, func(e *Event) {
		counts.Of[uint8(e.B)]++
		counts.Type = m.TypeOf(e)
	})
	return counts
}

// Series declares a curve. One with no points is left out.
func (m Meter) Series(name string, curve func() Series) {
	m.seriesUnder(name, func(set func(string, Series)) { set(name, curve()) })
}

// SeriesSet declares curves whose names depend on the run.
func (m Meter) SeriesSet(report func(set func(name string, curve Series))) {
	m.seriesUnder("NAME", report)
}

func (m Meter) seriesUnder(pattern string, report func(set func(name string, curve Series))) {
	m.folds.series = append(m.folds.series, m.owner+"."+pattern)
	m.folds.reports = append(m.folds.reports, func(s *Summary) {
		report(func(name string, curve Series) {
			if len(curve.X) > 0 {
				s.Series[m.owner+"."+name] = curve
			}
		})
	})
}
