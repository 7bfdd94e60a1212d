package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

// FloodRequest implements nodes.RouteSearcher.
func (r *Router) FloodRequest(destination nodes.ID) {
	r.request(destination, r.settings.NetDiameter, true, false)
}

func (r *Router) request(destination nodes.ID, ttl int, destinationOnly, guided bool) {
	r.sequence++
	r.requestID++
	m := Message{
		Class:           nodes.RouteRequest,
		TTL:             uint8(ttl),
		RequestID:       r.requestID,
		UnknownSequence: true,
		DestinationOnly: destinationOnly,
		Gratuitous:      r.settings.GratuitousReplies,
		Multipath:       r.multipath != nil,
		Guided:          guided,
		Origin:          r.node.ID,
		OriginSequence:  r.sequence,
		Destination:     destination,
	}
	if entry := r.find(destination); entry != nil && entry.known {
		m.Sequence, m.UnknownSequence = entry.sequence, false
	}
	r.Send(&m, nodes.Broadcast)
}

// hasSeen reports whether a request is the node's own, or one that it has handled.
func (r *Router) hasSeen(m *Message, now engine.Time) bool {
	if r.network.recentFrom(m.Origin)[r.node.ID].matches(m, now) || m.Origin == r.node.ID {
		return true
	}
	back := r.table.slot(m.Origin).route
	return back != noRoute && r.network.route(back).hasSeen(m.RequestID, now)
}

func (r *Router) blacklists(neighbour nodes.ID, now engine.Time) bool {
	for _, b := range r.blacklist {
		if b.neighbour == neighbour && b.until > now {
			return true
		}
	}
	return false
}

// handleRequest follows section 6.5.
func (r *Router) handleRequest(m *Message, from nodes.ID) {
	now, settings := r.engine.Now(), r.settings
	if r.blacklists(from, now) {
		return
	}
	r.renewNeighbour(from)
	if r.hasSeen(m, now) || m.Hops == 255 {
		return
	}
	back, recent := r.entry(m.Origin), &r.network.recentFrom(m.Origin)[r.node.ID]
	*recent = seenRequest{m.Origin, m.RequestID, now + settings.pathDiscovery()}
	back.markSeen(m.RequestID, now, recent.until)
	life := max(settings.pathDiscovery()-2*engine.Time(m.Hops+1)*settings.NodeTraversalTime, settings.NodeTraversalTime)
	back.offer(from, m.OriginSequence, m.Hops+1, now+life)
	r.found(back)
	if !back.valid {
		return
	}
	if m.Destination == r.node.ID {
		if !m.UnknownSequence && Newer(m.Sequence, r.sequence) {
			r.sequence = m.Sequence
		}
		if m.Multipath && r.multipath != nil && r.announceFor(m) {
			return
		}
		r.Send(&Message{Class: nodes.RouteReply, Origin: m.Origin, Destination: m.Destination, Sequence: r.sequence,
			Lifetime: settings.myRouteTimeout()}, back.next)
		return
	}
	if !r.node.Group.Intruder {
		r.answerOrRelay(m, from, back)
	}
}

func (r *Router) answerOrRelay(m *Message, from nodes.ID, back *route) {
	onward := r.find(m.Destination)
	fresh := onward != nil && onward.known && (m.UnknownSequence || !Newer(m.Sequence, onward.sequence))
	if fresh && onward.learned && !m.DestinationOnly && onward.next != from {
		r.advertise(onward, back)
		if m.Gratuitous && back.learned {
			r.advertise(back, onward)
		}
		return
	}
	if m.TTL > 1 {
		relayed := *m
		relayed.TTL, relayed.Hops = m.TTL-1, m.Hops+1
		if fresh {
			relayed.Sequence = onward.sequence
			relayed.UnknownSequence = false
		}
		r.Send(&relayed, r.guide(m, onward, from))
	}
}

// advertise sends a reply that offers one route along another.
func (r *Router) advertise(offered, along *route) {
	offered.addPrecursor(along.next)
	along.addPrecursor(offered.next)
	along.answered = offered.destination
	r.Send(&Message{
		Class:       nodes.RouteReply,
		Hops:        offered.hops,
		Origin:      along.destination,
		Destination: offered.destination,
		Sequence:    offered.sequence,
		Lifetime:    offered.expires - r.engine.Now(),
	}, along.next)
}

// handleReply follows section 6.7. The RFC relays a reply only if it improved the route, which
// strands a second source behind the same relay; here the first reply to each request always goes on.
func (r *Router) handleReply(m *Message, from nodes.ID) {
	now := r.engine.Now()
	r.updateNeighbour(from, r.settings.ActiveRouteTimeout)
	if m.Destination == r.node.ID || m.Hops == 255 {
		return
	}
	onward := r.entry(m.Destination)
	improved := onward.offer(from, m.Sequence, r.across(from, m.Hops), now+m.Lifetime)
	if r.multipath != nil {
		if c := r.consider(onward, m, from); c != nil && m.Origin == nodes.Broadcast && !r.node.Group.Intruder {
			c.heard(m)
		}
	}
	r.found(onward)
	if m.Origin == r.node.ID || !onward.learned || r.node.Group.Intruder {
		return
	}
	if back := r.active(m.Origin); back != nil && back.next != onward.next &&
		(improved || back.answered != m.Destination) {
		back.extend(now + r.settings.ActiveRouteTimeout)
		r.advertise(onward, back)
	}
}
