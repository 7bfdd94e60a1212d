package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

const (
	mostInLedger    = 1024 // nodes, up to which a time for each pair is worth its memory
	nodesPerRequest = 64   // whose times cost as much to make as they save on one request
)

// inLedger is the expiry of a route that is lent. It looks overdue, so that find reviews the route.
const inLedger engine.Time = -1

// ledger holds when direct routes to neighbours expire, so that one request renews them in one row of memory.
// A route is lent to it only while nothing else has to know that the neighbour was heard. Any look at the route
// takes it back.
type ledger struct {
	expiries    [][]expiry // by neighbour and node
	requests    []int      // sent by each
	hookedNodes int
	life        engine.Time // the active route timeout of the nodes that lend
}

// expiry is 0 unless the route is lent. It is negative if the route has lapsed since, and has been renewed.
type expiry engine.Time

func (e *expiry) renew(now, life engine.Time) {
	if until := expiry(now + life); *e > expiry(now) {
		*e = max(*e, until)
	} else {
		*e = -until
	}
}

func (e expiry) time() engine.Time { return engine.Time(max(e, -e)) }

// openLedger counts a request, and returns the row for its sender. That is nil if the network is too large, the address
// is no router's, or it has sent too few requests to be worth the memory. A node's first hook starts the ledger afresh.
func (net *network) openLedger(sender nodes.ID) []expiry {
	size := len(net.routers)
	if size > mostInLedger || uint(sender) >= uint(size) {
		return nil
	}
	if hooked := net.world.HookedNodes(); hooked != net.hookedNodes || len(net.expiries) != size {
		net.closeLedger()
		net.hookedNodes, net.expiries = hooked, make([][]expiry, size)
	}
	net.requests[sender]++
	if net.expiries[sender] == nil && net.requests[sender]*nodesPerRequest >= size {
		net.expiries[sender] = make([]expiry, size)
		clear(net.expiries[sender]) // as in newRoute
	}
	return net.expiries[sender]
}

// closeLedger gives all routes back.
func (net *network) closeLedger() {
	for neighbour, row := range net.expiries {
		for id, lent := range row {
			if lent != 0 {
				net.routers[id].find(nodes.ID(neighbour))
			}
		}
	}
	net.expiries = nil
}

// expires returns when any route does, and leaves it where it is.
func (r *Router) expires(entry *route) engine.Time {
	if entry.expires == inLedger {
		return r.network.expiries[entry.destination][r.node.ID].time()
	}
	return entry.expires
}

// takeBack is for a route that is lent.
func (r *Router) takeBack(entry *route) {
	lent := &r.network.expiries[entry.destination][r.node.ID]
	if *lent < 0 { // it has lapsed in the meantime
		entry.invalidate(0)
		entry.valid = true
	}
	entry.expires, *lent = lent.time(), 0
}

// renewNeighbour is updateNeighbour for the sender of a request.
func (r *Router) renewNeighbour(neighbour nodes.ID) {
	net, life := r.network, r.settings.ActiveRouteTimeout
	if uint(neighbour) >= uint(len(net.expiries)) || net.expiries[neighbour] == nil ||
		r.node.Hooked() || !r.takesRequestsAsSent() || life != net.life {
		r.updateNeighbour(neighbour, life)
		return
	}
	lent := &net.expiries[neighbour][r.node.ID]
	if *lent != 0 {
		lent.renew(r.engine.Now(), life)
		return
	}
	searching := r.searchFor(neighbour) != nil // sending its packets may call anything
	if entry := r.updateNeighbour(neighbour, life); !searching {
		*lent, entry.expires = expiry(entry.expires), inLedger
	}
}
