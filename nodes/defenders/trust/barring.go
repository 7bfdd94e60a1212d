package trust

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"fogwar/agents"
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/internal/bit"
)

// Barring holds the keys by which an agent, and not the threshold, decides whom to bar.
type Barring struct {
	BarringAgent    *agents.Ref  `toml:"barring_agent" help:"the agent that decides whether to bar a neighbour; without it, one is barred while its score is under the threshold"`
	BarringInterval *engine.Time `toml:"barring_interval" min:"100ms" help:"time between that agent's choices; by default 20s"`
	BarringCost     *float64     `toml:"barring_cost" min:"0" max:"1" help:"what barring a neighbour for that long costs the agent, as a share of packets lost; by default 0.1"`
}

const (
	defaultBarringInterval = 20 * engine.Second
	defaultBarringCost     = 0.1

	barringHelp   = "whether to use a neighbour or bar it until the next choice, for each node and neighbour"
	thresholdRule = "threshold"
)

// The barring actions.
const (
	use = iota
	bar
)

// scoreBins is how many states the score has, at each level of confidence.
const scoreBins = 10

// barring is the decision in one world.
type barring struct {
	seat     *agents.Seat
	cost     float64
	guards   []*guard
	turns    []*agents.Turn
	subjects []subject // of the turns
	parts    [2]float64
}

type subject struct {
	*guard
	*neighbour
}

// standing is one neighbour's part in the decision.
type standing struct {
	turn         agents.Turn
	handed, lost int // since the last choice
}

func (d *defence) barringDecision() *agents.Decision {
	values := kind.Table{"discount": 0.0, "averaging": true, "learning_rate": 0.01, "exploration": 0.05}
	return &agents.Decision{
		Name: d.Name + ".barring", Help: barringHelp, InRounds: true, Local: true, Neighbours: 1,
		Features: []string{"score", "relaying", "integrity", "intensity", "volume", "indirect", "confidence", "barred",
			"in_use"},
		FeatureHigh: 1, States: 2 * scoreBins, Actions: 2, Labels: []string{"use", "bar"},
		RewardLow: -1, RewardParts: []string{"lost", "barring"},
		Rules: map[string]agents.Rule{thresholdRule: func(o *agents.Observation, _ *rand.Rand) int {
			return bit.Of(o.Features[0] < float32(d.Threshold))
		}},
		Defaults: map[string]kind.Table{"q-learning": values, "sarsa": values},
	}
}

// seatBarring leaves barring to the threshold, unless the scenario or an external agent asks for the decision.
func (d *defence) seatBarring() (err error) {
	if d.BarringAgent == nil && !d.Agents.Takes(d.Name+".barring") {
		if d.BarringInterval != nil || d.BarringCost != nil {
			return kind.Errorf("barring_agent", "missing: barring_interval and barring_cost have no use without it")
		}
		return nil
	}
	d.barring = &barring{cost: *cmp.Or(d.BarringCost, new(defaultBarringCost))}
	d.barring.seat, err = d.Agents.Seat(*cmp.Or(d.BarringAgent, &agents.Ref{Name: thresholdRule}), d.barringDecision())
	interval := *cmp.Or(d.BarringInterval, new(defaultBarringInterval))
	d.Engine.Every(interval, interval, func() bool {
		d.barring.settle()
		d.barring.decide()
		return true
	})
	d.OnEnd(d.barring.settle)
	return kind.Under(err, "barring_agent")
}

// settle charges each choice with the share of packets that the watchdog has since held against the neighbour, or else
// with the cost of doing without it. A count would make it pay to bar every busy neighbour, as some relays always go
// unheard. Spare copies are no loss.
func (b *barring) settle() {
	for _, s := range b.subjects {
		b.parts = [2]float64{use: -float64(s.lost) / float64(max(1, s.handed))}
		if s.turn.Choice.Action == bar {
			b.parts = [2]float64{bar: -b.cost}
		}
		s.turn.Agent.Report(s.turn.Choice, agents.Outcome{Reward: b.parts[use] + b.parts[bar], Parts: b.parts[:]})
	}
	b.subjects, b.turns = b.subjects[:0], b.turns[:0]
}

func (b *barring) decide() {
	for _, g := range b.guards {
		for _, n := range g.neighbours {
			inQuestion := n.barred || n.handed > 0 || n.quality < 1
			if inQuestion && g.node.Up() && g.node.Defends() {
				b.add(subject{g, n})
			}
			n.handed, n.lost = 0, 0
		}
	}
	b.seat.DecideRound(b.turns)
	for _, s := range b.subjects {
		s.setBarred(s.neighbour, s.turn.Choice.Action == bar)
	}
}

func (b *barring) add(s subject) {
	g, n := s.guard, s.neighbour
	if n.turn.Agent == nil {
		n.turn.Agent = b.seat.Agent(g.node.ID, n.id)
	}
	seen := g.indicators(n)
	confidence := g.confidence(n.relayed.count)
	n.turn.Features = append(n.turn.Features[:0], float32(n.quality), float32(seen[relaying]), float32(seen[integrity]),
		float32(seen[intensity]), float32(seen[volume]), float32(g.indirect(n)), float32(confidence),
		float32(bit.Of(n.barred)), float32(bit.Of(n.handed > 0)))
	n.turn.State = scoreBins*bit.Of(confidence >= 0.5) + min(int(scoreBins*slices.Min(seen[:])), scoreBins-1)
	b.subjects = append(b.subjects, s)
	b.turns = append(b.turns, &n.turn)
}

func (g *guard) setBarred(n *neighbour, barred bool) {
	if barred == n.barred {
		return
	}
	n.barred = barred
	g.recordVerdict(n, g.indicators(n))
	if barred {
		g.node.Bar(n.id)
	} else {
		g.node.Readmit(n.id)
	}
}
