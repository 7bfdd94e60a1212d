package main

import (
	"slices"

	"fogwar/attackers"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
)

// Sinkhole is the attacker's settings. The tags are all that decoding, checking and `fogwar kinds` need.
type Sinkhole struct {
	attackers.OnRouting
	Victims nodes.Selection `toml:"victims" required:"true" help:"whose requests it answers and whose packets it drops"`
	Lead    int             `toml:"lead" default:"500" min:"1" max:"1000000" help:"how far its sequence numbers are ahead"`
}

// Attack is called for each new world.
func (s *Sinkhole) Attack(a *attackers.Attacker) error {
	victims, err := a.Select("victims", s.Victims)
	if err != nil {
		return err
	}
	targets := func(id nodes.ID) bool { return a.Active() && slices.Contains(victims, a.World.Nodes[id]) }
	for _, n := range a.Nodes {
		router := aodv.Of(n)
		if router == nil {
			return kind.Errorf("kind", "needs AODV")
		}
		router.OnMessage(func(m *aodv.Message, from nodes.ID) bool {
			if m.Class != nodes.RouteRequest || m.Origin == n.ID || m.Hops > 0 || !targets(m.Origin) {
				return true
			}
			a.Act(n, 0)
			router.Send(&aodv.Message{Class: nodes.RouteReply, Hops: 1, Origin: m.Origin, Destination: m.Destination,
				Sequence: m.Sequence + uint32(s.Lead), Lifetime: router.Settings().ActiveRouteTimeout}, from)
			return false
		})
		n.OnForward(func(f *nodes.Frame) nodes.Reason {
			if _, hasRoute := router.Lookup(f.Target); hasRoute && !targets(f.Source) || !a.Active() {
				return nodes.Pass
			}
			a.Act(n, f.Number)
			return nodes.ByAttacker
		})
	}
	return nil
}
