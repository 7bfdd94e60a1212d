package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

// A flood reaches each node dozens of times, and a duplicate only renews the route to its sender (6.5).

// Most requests that a node hears are duplicates of the last few, and so cost no look at its table.
const recentRequests = 4

type seenRequest struct {
	origin nodes.ID
	id     uint32
	until  engine.Time
}

func (s *seenRequest) matches(m *Message, now engine.Time) bool {
	return s.origin == m.Origin && s.id == m.RequestID && now < s.until
}

// sieve is what a duplicate touches, laid out by flood and by sender, and not by receiver.
type sieve struct {
	recent [recentRequests][]seenRequest // by origin, and then by the node that has seen it
	ledger

	sifting []*Router
	read    nodes.ID // keeps the compiler from leaving out the reads of preload
}

func (net *network) add(r *Router) {
	for len(net.routers) <= int(r.node.ID) {
		net.routers = append(net.routers, nil)
		net.requests = append(net.requests, 0)
		for way := range net.recent {
			net.recent[way] = append(net.recent[way], seenRequest{})
		}
	}
	net.routers[r.node.ID] = r
	net.life = r.settings.ActiveRouteTimeout
}

func (net *network) recentFrom(origin nodes.ID) []seenRequest {
	return net.recent[uint(origin)%recentRequests]
}

// siftRequest implements nodes.Flow.Sift.
func (net *network) siftRequest(f *nodes.Frame, receivers []nodes.ID) []nodes.ID {
	m, from := MessageIn(f), f.From
	now := net.world.Engine.Now()
	if expiries := net.openLedger(from); expiries != nil {
		receivers = net.renew(expiries, m, receivers)
	}
	left := receivers[:0]
	for i, r := range net.preload(m, from, receivers) {
		if r == nil || !r.takesRequestsAsSent() || !r.hasSeen(m, now) || from == r.node.ID ||
			r.blacklists(from, now) || r.searchFor(from) != nil {
			left = append(left, receivers[i])
			continue
		}
		r.renewNeighbour(from)
	}
	return left
}

func (r *Router) takesRequestsAsSent() bool {
	return r.hooks == nil && r.hello == nil && r.node.TakesBroadcastsAsSent()
}

// renew sees to the receivers that have seen the request, and whose route to its sender stands in the ledger.
// It returns the others.
func (net *network) renew(expiries []engine.Time, m *Message, receivers []nodes.ID) []nodes.ID {
	recent, now := net.recentFrom(m.Origin), net.world.Engine.Now()
	left, until := receivers[:0], now+net.life
	for _, id := range receivers {
		if int(id) < len(expiries) && expiries[id] > now && recent[id].matches(m, now) {
			expiries[id] = max(expiries[id], until)
		} else {
			left = append(left, id)
		}
	}
	return left
}

// preload returns the receivers' routers, having read the routes that they will look up first. In a large network
// those are not in the processor's cache, and short loops let it wait for many at once.
func (net *network) preload(m *Message, sender nodes.ID, receivers []nodes.ID) []*Router {
	routers, read := net.sifting[:0], nodes.ID(0)
	for _, id := range receivers {
		var r *Router
		if int(id) < len(net.routers) {
			r = net.routers[id]
		}
		if r != nil {
			read += r.table.home(sender).destination + r.table.home(m.Origin).destination + r.node.ID
		}
		routers = append(routers, r)
	}
	for _, r := range routers {
		if r == nil {
			continue
		}
		if index := r.table.home(sender).route; index != noRoute {
			read += net.route(index).next
		}
	}
	net.sifting, net.read = routers, read
	return routers
}
