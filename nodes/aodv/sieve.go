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

	read nodes.ID // keeps the compiler from leaving out the reads of preload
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
	} else if len(net.routers) > mostInCache {
		net.preload(m, from, receivers)
	}
	left := receivers[:0]
	for _, id := range receivers {
		r := net.router(id)
		if r == nil || !r.takesRequestsAsSent() || !r.hasSeen(m, now) || from == r.node.ID ||
			r.blacklists(from, now) || r.searchFor(from) != nil {
			left = append(left, id)
			continue
		}
		r.renewNeighbour(from)
	}
	return left
}

func (r *Router) takesRequestsAsSent() bool {
	return r.hooks == nil && r.hello == nil && r.node.TakesBroadcastsAsSent()
}

// renew sees to the receivers that have seen the request, and whose route to its sender is in the ledger.
// It returns the others.
func (net *network) renew(expiries []expiry, m *Message, receivers []nodes.ID) []nodes.ID {
	recent, now := net.recentFrom(m.Origin), net.world.Engine.Now()
	left, life := receivers[:0], net.life
	for _, id := range receivers {
		if int(id) < len(expiries) && expiries[id] != 0 && recent[id].matches(m, now) {
			expiries[id].renew(now, life)
		} else {
			left = append(left, id)
		}
	}
	return left
}

// router returns nil if the address is no AODV router's.
func (net *network) router(id nodes.ID) *Router {
	if int(id) < len(net.routers) {
		return net.routers[id]
	}
	return nil
}

// mostInCache is about how many nodes' routes the processor's cache holds.
const mostInCache = 256

// preload reads the routes that the receivers will look up first. Short loops let the processor wait for many at once.
func (net *network) preload(m *Message, sender nodes.ID, receivers []nodes.ID) {
	var read nodes.ID
	for _, id := range receivers {
		if r := net.router(id); r != nil {
			read += r.table.home(sender).destination + r.table.home(m.Origin).destination + r.node.ID
		}
	}
	for _, id := range receivers {
		if r := net.router(id); r != nil && r.table.home(sender).route != noRoute {
			read += net.route(r.table.home(sender).route).next
		}
	}
	net.read = read
}
