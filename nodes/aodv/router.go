package aodv

import (
	"fmt"
	"math"
	"math/rand/v2"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/mac"
)

// Router is one node's AODV.
type Router struct {
	node      *nodes.Node
	engine    *engine.Engine
	settings  *Settings
	network   *network
	table     table
	searches  []*search
	hooks     *hooks
	hello     *helloState // nil without hellos
	multipath *multipath  // nil with one next hop
	blacklist []deadline  // neighbours whose requests are ignored, because replies do not reach them (6.8)

	sequence, requestID uint32
	waiting             int // packets in all searches
	requests, errors    rateLimit
	random              rand.PCG
	submit, retry       func(*nodes.Frame)
}

// Attach implements nodes.RoutingKind.
func (s *Settings) Attach(n *nodes.Node) (nodes.Router, error) {
	r := &Router{
		node:     n,
		engine:   n.World.Engine,
		settings: s,
		network:  networkOf(n.World),
		random:   n.Stream.Named("aodv").Source(),
		table:    table{slots: make([]tableSlot, firstSlots)},
	}
	r.network.add(r)
	r.submit, r.retry = n.Submit, r.retried
	if s.Hellos {
		r.hello = newHelloState(r)
	}
	if s.Multipath != "off" {
		r.KeepNextHops()
	}
	if n.Index == 0 {
		r.engine.After(0, r.noteSlowHops)
	}
	return r, nil
}

// noteSlowHops runs once the defenders are built, as one may hold frames back.
func (r *Router) noteSlowHops() {
	w := r.node.World
	wait, cause := mac.WakeUpInterval(r.node.Link)+w.Postponement(), "a radio to wake"
	if w.Postponement() > 0 {
		cause = "a defender's verdict"
	}
	if usual := r.settings.NodeTraversalTime; wait > usual {
		w.Log.Scope("radio").Note(fmt.Sprintf("a hop may wait %v for %s, so AODV repeats searches that are still "+
			"under way: raise routing.node_traversal_time from %v", wait, cause, usual))
	}
}

// Header implements nodes.Router.
func (r *Router) Header() int { return r.settings.header() }

// HopLimit implements nodes.HopLimiter.
func (r *Router) HopLimit() int { return max(nodes.DefaultHopLimit, 2*r.settings.NetDiameter) }

// Route implements nodes.Router.
func (r *Router) Route(p *nodes.Packet, from nodes.ID) {
	own := from == r.node.ID
	if !own {
		r.Arrived(p, from)
	}
	entry := r.active(p.Target)
	switch {
	case entry != nil:
		if !own {
			entry.addPrecursor(from)
		}
		r.forward(p, entry)
	case own || r.searchFor(p.Target) != nil:
		r.await(p)
	case r.multipath != nil:
		r.refuse(p.Target, from)
		r.await(p)
	default:
		r.node.Drop(p, nodes.NoRoute)
		r.refuse(p.Target, from)
	}
}

func (r *Router) forward(p *nodes.Packet, entry *route) {
	until := r.engine.Now() + r.settings.ActiveRouteTimeout
	entry.extend(until)
	next := entry.next
	if r.multipath != nil {
		next = r.pick(entry)
	}
	next = r.node.NextHop(p, next)
	if r.multipath != nil {
		r.used(entry, next, until)
	}
	if next != entry.destination {
		r.keepAlive(next, next, until)
	}
	if r.hello != nil {
		r.hello.activate()
	}
	r.node.Transmit(p, next)
}

// Arrived implements nodes.Router. It keeps the way back alive (6.2).
func (r *Router) Arrived(p *nodes.Packet, from nodes.ID) {
	until := r.engine.Now() + r.settings.ActiveRouteTimeout
	r.keepAlive(p.Source, from, until)
	if from != p.Source {
		r.keepAlive(from, from, until)
	}
	if r.hello != nil {
		r.hello.activate()
		r.hello.heard(from, false)
	}
}

// keepAlive extends a route only if it goes by the neighbour just used: otherwise the packet says nothing about it.
func (r *Router) keepAlive(destination, by nodes.ID, until engine.Time) {
	if entry := r.active(destination); entry != nil && entry.next == by {
		entry.extend(until)
	}
}

// Halt implements nodes.Router. Sequence numbers survive, as if in flash, so that coming back forms no loop.
func (r *Router) Halt() {
	for len(r.searches) > 0 {
		r.abandon(r.searches[0], nodes.NodeDown)
	}
	r.each(nodes.Broadcast, func(entry *route) { entry.invalidate(r.engine.Now()) })
}

func (r *Router) receive(m *Message, from nodes.ID) {
	if r.hooks == nil || r.hooks.admit(m, from) {
		r.Handle(m, from)
	}
}

// Handle acts on a message from a neighbour, without the hooks. A hook that held one releases it here.
func (r *Router) Handle(m *Message, from nodes.ID) {
	if !r.node.Up() || from == r.node.ID {
		return
	}
	if r.hello != nil {
		r.hello.heard(from, m.Class == nodes.Hello)
	}
	switch m.Class {
	case nodes.RouteRequest:
		r.handleRequest(m, from)
	case nodes.RouteReply:
		r.handleReply(m, from)
	case nodes.RouteError:
		r.handleError(m, from)
	default:
		r.entry(from).offer(from, m.Sequence, 1, r.engine.Now()+m.Lifetime)
		r.updateNeighbour(from, m.Lifetime)
	}
}

// updateNeighbour makes a route to a neighbour that has just been heard, and returns it.
func (r *Router) updateNeighbour(neighbour nodes.ID, life engine.Time) *route {
	entry := r.entry(neighbour)
	hops := r.across(neighbour, 0)
	if hops > 1 && entry.valid && entry.hops <= hops { // the link is too weak to improve on the route
		return entry
	}
	entry.next = neighbour
	entry.hops = hops
	entry.valid = true
	entry.extend(r.engine.Now() + life)
	if len(r.searches) > 0 {
		r.found(entry)
	}
	return entry
}

// across returns the length of a route that a neighbour offers. A defender may count a weak link as several hops.
func (r *Router) across(neighbour nodes.ID, offered uint8) uint8 {
	penalty, _ := r.node.LinkPenalty(neighbour)
	return uint8(min(int(offered)+1+penalty, math.MaxUint8))
}

// Send sends a copy of a message to a neighbour, or to nodes.Broadcast after a jitter.
func (r *Router) Send(m *Message, to nodes.ID) {
	sent := r.network.messages.Get()
	room := sent.Unreachable[:0]
	*sent = *m
	room = append(room, m.Unreachable...)
	sent.Unreachable = room
	f := r.network.flows[m.Class].Compose(r.node, to, r.settings.header()+m.bytes(), sent)
	if to != nodes.Broadcast || r.rushes(m) {
		r.submit(f)
		return
	}
	if r.hello != nil {
		r.hello.lastBroadcast = r.engine.Now()
	}
	f.After(r.upTo(r.settings.Jitter), r.submit)
}

func (r *Router) upTo(limit engine.Time) engine.Time {
	return engine.Time(rand.New(&r.random).Int64N(int64(limit) + 1))
}

// rateLimit remembers when the latest messages were sent.
type rateLimit struct {
	times  []engine.Time
	oldest int
}

// wait returns how long until one more message keeps within the limit for a second. If that is 0 it counts one.
func (l *rateLimit) wait(now engine.Time, limit int) engine.Time {
	if len(l.times) < limit {
		l.times = append(l.times, now)
		return 0
	}
	if wait := l.times[l.oldest] + engine.Second - now; wait > 0 {
		return wait
	}
	l.times[l.oldest], l.oldest = now, (l.oldest+1)%limit
	return 0
}
