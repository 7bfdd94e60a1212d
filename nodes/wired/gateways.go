package wired

import (
	"cmp"
	"slices"

	"fogwar/channels"
	"fogwar/nodes"
)

// gateways is the live nodes with radios that wires join to one node.
type gateways struct {
	nodes []*nodes.Node  // in order of ID, which settles ties
	grid  *channels.Grid // nil if any of them moves, or if they are few
}

// fewGateways is how many are quicker to look through than to look up.
const fewGateways = 16

// gateway returns, of the nodes with radios that wires join to one node, the nearest now to another. It may be nil.
func (net *Network) gateway(wired, wireless *nodes.Node) *nodes.Node {
	g := net.gateways[wired]
	if g == nil {
		g = gatewaysIn(net.tree(wired))
		net.gateways[wired] = g
	}
	here := wireless.Position()
	switch {
	case len(g.nodes) == 0:
		return nil
	case g.grid != nil:
		return g.nodes[g.grid.Nearest(here, -1)]
	}
	return slices.MinFunc(g.nodes, func(a, b *nodes.Node) int {
		return cmp.Compare(here.DistanceSquared(a.Position()), here.DistanceSquared(b.Position()))
	})
}

func gatewaysIn(tree map[*nodes.Node]*Link) *gateways {
	g := new(gateways)
	for n := range tree {
		if n.Link != nil {
			g.nodes = append(g.nodes, n)
		}
	}
	slices.SortFunc(g.nodes, nodes.ByID)
	if len(g.nodes) > fewGateways && !slices.ContainsFunc(g.nodes, (*nodes.Node).Moves) {
		g.grid = channels.NewGrid(nodes.Positions(g.nodes))
	}
	return g
}
