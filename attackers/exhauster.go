package attackers

import (
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
)

// Exhauster is the settings of an attack on batteries.
type Exhauster struct {
	OnRouting
	To           nodes.Selection `toml:"to" required:"true" help:"each node sends to, or asks for a route to, the nearest of these"`
	By           string          `toml:"by" default:"data" oneof:"data,requests" help:"requests flood the network, past the rate limit, and only the destination may answer"`
	Interval     engine.Time     `toml:"interval" default:"1s" min:"1us" help:"between each node's packets or requests"`
	PayloadBytes *int            `toml:"payload_bytes" min:"0" help:"of data; by default it fills the frame"`
}

// fullFrame is the payload on a link with no limit of its own.
const fullFrame = 2304

// Attack implements Kind.
func (s *Exhauster) Attack(a *Attacker) error {
	victims, err := a.Select("to", s.To)
	if err != nil {
		return err
	}
	flow, strikes := a.Flow(nodes.Attack, nil), map[*nodes.Node]func(){}
	for _, pair := range nodes.Nearest(a.Nodes, victims) {
		if strikes[pair.From], err = s.strike(a, flow, pair); err != nil {
			return err
		}
	}
	a.repeat(s.Interval, func(n *nodes.Node) {
		if strike := strikes[n]; strike != nil {
			strike()
		}
	})
	return nil
}

// repeat calls act for each node that is up, once an interval, from a random phase.
func (a *Attacker) repeat(interval engine.Time, act func(*nodes.Node)) {
	a.Process(func(p *engine.Process, n *nodes.Node) {
		for wait := engine.Time(a.StreamAt(n, "phase").Uniform() * float64(interval)); p.Sleep(wait) == nil; wait = interval {
			if n.Up() {
				act(n)
			}
		}
	})
}

func (s *Exhauster) strike(a *Attacker, flow *nodes.Flow, pair nodes.Pair) (func(), error) {
	n, router := pair.From, aodv.Of(pair.From)
	switch {
	case s.By == "requests" && router == nil:
		return nil, kind.Errorf("by", "requests need AODV: add [routing]")
	case s.By == "requests" && s.PayloadBytes != nil:
		return nil, kind.Errorf("payload_bytes", "has no use with requests")
	case s.By == "requests":
		return func() {
			a.Act(n, 0)
			router.Request(pair.To.ID, router.Settings().NetDiameter, true)
		}, nil
	}
	bytes := min(n.MaxPayload(), fullFrame)
	if s.PayloadBytes != nil {
		bytes = *s.PayloadBytes
	}
	return func() { a.Act(n, flow.Send(n, pair.To.ID, bytes, nil)) }, nodes.CheckPayload("payload_bytes", bytes, n)
}
