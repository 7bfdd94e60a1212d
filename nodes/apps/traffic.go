// Package apps has the plain traffic sources: periodic, Poisson and saturated.
package apps

import (
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/traces"
)

// Kinds returns the traffic kinds.
func Kinds() []kind.Kind {
	return []kind.Kind{
		kind.Of[Periodic](nodes.AppFamily, "periodic", "Each sender offers a packet once an interval."),
		kind.Of[Poisson](nodes.AppFamily, "poisson", "Each sender offers packets at exponentially distributed intervals."),
		kind.Of[Saturated](nodes.AppFamily, "saturated", "Each sender offers a packet as soon as its last one has left."),
	}
}

// Traffic holds the keys that say who sends what to whom, and when.
type Traffic struct {
	From         nodes.Selection `toml:"from" required:"true" help:"the senders"`
	To           nodes.Selection `toml:"to" help:"the destinations, of which each sender takes the nearest; with pairs, by default the senders"`
	Pairs        *int            `toml:"pairs" min:"1" help:"in place of that, this many random senders, each with a random destination"`
	PayloadBytes int             `toml:"payload_bytes" default:"32" min:"0" max:"100000000" help:"of each packet"`
	nodes.Window
	Deadline engine.Time `toml:"deadline" default:"1s" help:"for on_time_ratio"`
}

// Measure implements traces.Measured.
func (t *Traffic) Measure(m traces.Meter) { nodes.MeasureDelivery(m, t.Deadline) }

func (t *Traffic) pairs(p *nodes.Part) (pairs []nodes.Pair, err error) {
	switch {
	case t.Pairs != nil:
		pairs, err = t.randomPairs(p)
	case t.To == nil:
		err = kind.Errorf("to", "missing (the destinations)")
	default:
		pairs, err = p.Pairs(t.From, t.To)
	}
	for i := 0; err == nil && i < len(pairs); i++ {
		err = nodes.CheckPayload("payload_bytes", t.PayloadBytes, pairs[i].From)
	}
	return pairs, err
}

func (t *Traffic) randomPairs(p *nodes.Part) ([]nodes.Pair, error) {
	senders, err := p.Select("from", t.From)
	destinations := senders
	if err == nil && t.To != nil {
		destinations, err = p.Select("to", t.To)
	}
	if err != nil {
		return nil, err
	}
	var pairs []nodes.Pair
	random := p.Random.Named("pairs").Rand()
	for _, i := range random.Perm(len(senders)) {
		pair := nodes.Pair{From: senders[i], To: senders[i]}
		if len(pairs) == *t.Pairs || len(destinations) == 1 && destinations[0] == pair.From {
			continue
		}
		for pair.To == pair.From {
			pair.To = destinations[random.IntN(len(destinations))]
		}
		pairs = append(pairs, pair)
	}
	if len(pairs) < *t.Pairs {
		return nil, kind.Errorf("pairs", "is %d, but only %d nodes can send", *t.Pairs, len(pairs))
	}
	p.Expect(pairs)
	return pairs, nil
}

// repeat offers a packet at first, and again after each gap, until the traffic stops.
func (t *Traffic) repeat(p *nodes.Part, flow *nodes.Flow, pair nodes.Pair, first engine.Time, gap func() engine.Time) {
	var offer func()
	offer = func() {
		if t.Covers(p.Engine.Now()) {
			flow.Send(pair.From, pair.To.ID, t.PayloadBytes, nil)
			p.Engine.After(gap(), offer)
		}
	}
	p.Engine.At(first, offer)
}

// Periodic is the settings of the periodic app.
type Periodic struct {
	Traffic
	Interval engine.Time  `toml:"interval" default:"1s" min:"1us" help:"between a sender's packets"`
	Stagger  *engine.Time `toml:"stagger" help:"between the senders' first packets; without it, each starts at a random phase"`
}

// Build implements nodes.Component.
func (s *Periodic) Build(p *nodes.Part) error {
	pairs, err := s.pairs(p)
	if err != nil {
		return err
	}
	flow, gap := p.Flow(nodes.Data, nil), func() engine.Time { return s.Interval }
	for i, pair := range pairs {
		phase := engine.Time(p.StreamAt(pair.From, "phase").Uniform() * float64(s.Interval))
		if s.Stagger != nil {
			phase = engine.Seconds(float64(i) * s.Stagger.Seconds())
		}
		s.repeat(p, flow, pair, s.Start+phase, gap)
	}
	return nil
}

// Poisson is the settings of the Poisson app.
type Poisson struct {
	Traffic
	Interval engine.Time `toml:"interval" default:"1s" min:"1us" help:"mean time between a sender's packets"`
}

// Build implements nodes.Component.
func (s *Poisson) Build(p *nodes.Part) error {
	pairs, err := s.pairs(p)
	if err != nil {
		return err
	}
	flow := p.Flow(nodes.Data, nil)
	for _, pair := range pairs {
		random := p.Rand(pair.From, "gaps")
		gap := func() engine.Time { return engine.Seconds(random.ExpFloat64() * s.Interval.Seconds()) }
		s.repeat(p, flow, pair, s.Start+gap(), gap)
	}
	return nil
}
