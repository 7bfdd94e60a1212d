package attackers

import (
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
)

// BlackHole is the settings of a black hole.
type BlackHole struct {
	OnRouting
	ForgeRoutes bool `toml:"forge_routes" default:"true" help:"answers every route request with a fresh route of one hop"`
}

// Attack implements Kind.
func (s *BlackHole) Attack(a *Attacker) error {
	return a.corruptRelays(s.ForgeRoutes, 1, drop)
}

// GreyHole is the settings of a grey hole.
type GreyHole struct {
	OnRouting
	DropChance  float64 `toml:"drop_chance" default:"0.5" min:"0" max:"1" help:"for each packet"`
	ForgeRoutes bool    `toml:"forge_routes" default:"false" help:"as a black hole does; it drops what it then has no route for"`
}

// Attack implements Kind.
func (s *GreyHole) Attack(a *Attacker) error {
	return a.corruptRelays(s.ForgeRoutes, s.DropChance, drop)
}

// Modifier is the settings of a node that tampers with payloads.
type Modifier struct {
	OnRouting
	ModifyChance float64 `toml:"modify_chance" default:"1" min:"0" max:"1" help:"for each packet"`
}

// Attack implements Kind.
func (s *Modifier) Attack(a *Attacker) error {
	return a.corruptRelays(false, s.ModifyChance, func(f *nodes.Frame) nodes.Reason {
		f.Digest++
		return nodes.Pass
	})
}

func drop(*nodes.Frame) nodes.Reason { return nodes.ByAttacker }

// corruptRelays does harm to each packet that the attacker's nodes should relay, with that chance.
func (a *Attacker) corruptRelays(forge bool, chance float64, harm nodes.Filter) error {
	return a.corruptRelaysWhile(forge, chance, harm, func(*nodes.Node) func() bool { return a.Active })
}

// corruptRelaysWhile does so whenever the node's own schedule says that it is active.
func (a *Attacker) corruptRelaysWhile(forge bool, chance float64, harm nodes.Filter, schedule func(*nodes.Node) func() bool) error {
	if !a.Captured && len(a.Nodes) > 0 && !forge {
		return kind.Errorf("among", "missing: nodes that an attacker brings never relay, so without forged routes no packet would come to it")
	}
	for _, n := range a.Nodes {
		if n.Router == nil && a.Wires == nil || forge && aodv.Of(n) == nil {
			return kind.Errorf("kind", "attacks routing, and its nodes run no AODV: add [routing]")
		}
		random, active := a.Rand(n, "harm"), schedule(n)
		n.OnForward(func(f *nodes.Frame) nodes.Reason {
			if !active() || chance < 1 && random.Float64() >= chance {
				return nodes.Pass
			}
			a.Act(n, f.Number)
			return harm(f)
		})
		if forge {
			a.ForgeRoutes(n, active)
		}
	}
	return nil
}

// sequenceLead is how far a forged sequence number is ahead of the one asked for.
const sequenceLead = 1000

// ForgeRoutes makes a node that runs AODV answer each request for another with a fresh route, whenever active says so.
func (a *Attacker) ForgeRoutes(n *nodes.Node, active func() bool) {
	router, answered := aodv.Of(n), map[nodes.ID]uint32{}
	router.OnMessage(func(m *aodv.Message, from nodes.ID) bool {
		if m.Class != nodes.RouteRequest || m.Destination == n.ID || m.Origin == n.ID || !active() {
			return true
		}
		if last, seen := answered[m.Origin]; !seen || aodv.Newer(m.RequestID, last) {
			answered[m.Origin] = m.RequestID
			a.Act(n, 0)
			router.Send(&aodv.Message{Class: nodes.RouteReply, Hops: 1, Origin: m.Origin, Destination: m.Destination,
				Sequence: m.Sequence + sequenceLead, Lifetime: 2 * router.Settings().ActiveRouteTimeout}, from)
		}
		return false
	})
}
