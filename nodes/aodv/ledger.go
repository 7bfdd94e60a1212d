package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

const (
	mostInLedger    = 1024 // nodes, up to which a time for each pair is worth its memory
	nodesPerRequest = 64   // whose times cost as much to make as they save on one request
)

// inLedger is the expiry of a route that is lent.
const inLedger engine.Time = -1

// ledger holds when direct routes to neighbours expire, so that one request renews them in one row of memory.
// A route is lent to it only while nothing else has to know that the neighbour was heard. Any look at the route
// takes it back.
type ledger struct {
	expiries    [][]engine.Time // by neighbour and node, or 0 unless the route is lent
	requests    []int           // sent by each
	hookedNodes int
	life        engine.Time // the active route timeout of the nodes that lend
}

// openLedger returns the row for the sender of a request. That is nil if the network is too large, the address is no
// router's, or it has sent too few requests to be worth the memory.
func (net *network) openLedger(sender nodes.ID) []engine.Time {
	size := len(net.routers)
	if size > mostInLedger || uint(sender) >= uint(size) {
		return nil
	}
	if hooked := net.world.HookedNodes(); hooked != net.hookedNodes || len(net.expiries) != size {
		net.closeLedger()
		net.hookedNodes, net.expiries = hooked, make([][]engine.Time, size)
	}
	net.requests[sender]++
	if net.expiries[sender] == nil && net.requests[sender]*nodesPerRequest >= size {
		net.expiries[sender] = make([]engine.Time, size)
	}
	return net.expiries[sender]
}

// closeLedger gives all routes back.
func (net *network) closeLedger() {
	for neighbour, row := range net.expiries {
		for id, expiry := range row {
			if expiry != 0 {
				net.routers[id].find(nodes.ID(neighbour))
			}
		}
	}
	net.expiries = nil
}

// takeBack is for a route that is lent.
func (r *Router) takeBack(entry *route) {
	expiry := &r.network.expiries[entry.destination][r.node.ID]
	entry.expires, *expiry = *expiry, 0
}

// renewNeighbour is updateNeighbour for the sender of a request.
func (r *Router) renewNeighbour(neighbour nodes.ID) {
	net, life := r.network, r.settings.ActiveRouteTimeout
	if uint(neighbour) >= uint(len(net.expiries)) || net.expiries[neighbour] == nil ||
		r.node.Hooked() || !r.takesRequestsAsSent() || life != net.life {
		r.updateNeighbour(neighbour, life)
		return
	}
	expiry, now := &net.expiries[neighbour][r.node.ID], r.engine.Now()
	if *expiry > now {
		*expiry = max(*expiry, now+life)
		return
	}
	searching := r.searchFor(neighbour) != nil // sending its packets may call anything
	if entry := r.updateNeighbour(neighbour, life); !searching {
		*expiry, entry.expires = entry.expires, inLedger
	}
}
