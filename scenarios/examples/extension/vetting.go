package main

import (
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
	"fogwar/traces"
)

// ReplyVetting is the defender's settings.
type ReplyVetting struct {
	On     nodes.Selection `toml:"on" required:"true" help:"the nodes that run it"`
	Hold   engine.Time     `toml:"hold" default:"100ms" help:"how long a node gathers the replies to its own request"`
	Margin int             `toml:"margin" default:"100" min:"0" max:"1000000" help:"how far a sequence number may lead the others"`
}

func rejected() traces.Type { return traces.Type{Name: "rejected", Node: "node", Peer: "replier"} }

// Measure declares the metrics, as a fold over the events.
func (*ReplyVetting) Measure(m traces.Meter) {
	m.Count("rejected", "replies that it threw away", rejected())
}

// Build is called for each new world.
func (s *ReplyVetting) Build(p *nodes.Part) error {
	guarded, err := p.Select("on", s.On)
	for _, n := range guarded {
		if aodv.Of(n) == nil {
			return kind.Errorf("on", "needs AODV")
		}
		s.guard(p, n, aodv.Of(n))
	}
	return err
}

type reply struct {
	*aodv.Message
	from nodes.ID
}

func (s *ReplyVetting) guard(p *nodes.Part, n *nodes.Node, router *aodv.Router) {
	held, believed := map[nodes.ID][]reply{}, map[nodes.ID]uint32{}
	rejections := p.Events.Declare(rejected())
	judge := func(destination nodes.ID) {
		replies, usual := held[destination], believed[destination]
		delete(held, destination)
		// Two neighbours that agree vouch for each other. A lone reply is set against the last number believed.
		for _, a := range replies {
			for _, b := range replies {
				if a.from != b.from && a.Hops != b.Hops && a.Sequence == b.Sequence {
					usual = a.Sequence
				}
			}
		}
		for _, r := range replies {
			if aodv.Newer(r.Sequence, usual+uint32(s.Margin)) {
				rejections.Emit(traces.Event{Node: n.ID, Peer: r.from})
				continue
			}
			believed[destination] = r.Sequence
			router.Handle(r.Message, r.from)
		}
	}
	router.OnMessage(func(m *aodv.Message, from nodes.ID) bool {
		if m.Class != nodes.RouteReply || m.Origin != n.ID {
			return true
		}
		destination := m.Destination
		if held[destination] == nil {
			p.Engine.After(s.Hold, func() { judge(destination) })
		}
		held[destination] = append(held[destination], reply{m.Clone(), from})
		return false
	})
}
