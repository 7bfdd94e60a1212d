package aodv

import (
	"slices"

	"fogwar/engine"
	"fogwar/nodes"
)

// deadline is a time that concerns a neighbour.
type deadline struct {
	neighbour nodes.ID
	until     engine.Time
}

// Finished implements nodes.Router.
func (r *Router) Finished(f *nodes.Frame, outcome nodes.Reason) {
	gaveUp := outcome == nodes.NoAck || outcome == nodes.ChannelBusy
	if !gaveUp || !r.settings.LinkFeedback || !f.Routed && f.Class != nodes.RouteReply {
		return
	}
	switch {
	case f.Routed && r.node.KeeperResends():
	case int(f.Tries)+1 < r.settings.LinkFailures:
		r.tryAgain(f)
	case outcome == nodes.ChannelBusy: // the frame was never sent, so it says nothing of the neighbour
	case f.Routed:
		r.linkFailed(f)
	default:
		r.addToBlacklist(f.To)
	}
}

// tryAgain sends the packet again after a growing pause, which outlasts a passing flood but not a dead relay.
func (r *Router) tryAgain(f *nodes.Frame) {
	again := r.node.World.Hold(&f.Packet)
	again.From, again.To = f.From, f.To
	again.Tries++
	pause := r.settings.NodeTraversalTime << f.Tries
	again.After(pause/2+r.upTo(pause), r.retry)
}

// addToBlacklist ignores for a time the requests of a neighbour that replies do not reach (6.8).
func (r *Router) addToBlacklist(neighbour nodes.ID) {
	now := r.engine.Now()
	until := now + engine.Time(r.settings.RequestRetries)*r.settings.netTraversal()
	r.blacklist = slices.DeleteFunc(r.blacklist, func(b deadline) bool { return b.until <= now })
	r.blacklist = append(r.blacklist, deadline{neighbour, until})
	r.find(neighbour) // takes the route back from the ledger, which knows no blacklist
}

// linkFailed breaks the frame's link. Its packet is lost, unless it is salvaged.
func (r *Router) linkFailed(f *nodes.Frame) {
	p := f.Packet
	p.Tries = 0
	r.repair(&p, f.To)
	r.BreakLink(f.To)
	if r.settings.Salvage {
		r.salvage(&p)
	}
}

func (r *Router) retried(f *nodes.Frame) {
	entry := r.active(f.Target)
	if !f.Routed || !r.node.Up() || entry != nil && (entry.next == f.To || r.multipath != nil || r.node.HasChooser()) {
		r.node.Submit(f)
		return
	}
	f.Tries = 0
	r.salvage(&f.Packet)
	f.Release()
}

// salvage sends on a packet whose next hop has failed, if there is a route or a search for one, or it started here.
func (r *Router) salvage(p *nodes.Packet) {
	if p.Source == r.node.ID || r.multipath != nil || r.active(p.Target) != nil || r.searchFor(p.Target) != nil {
		held := r.node.World.Hold(p)
		r.Route(&held.Packet, r.node.ID)
		held.Release()
	}
}

// repair starts a local repair (6.12), if the packet's route goes by the lost neighbour and its end is near.
func (r *Router) repair(p *nodes.Packet, neighbour nodes.ID) {
	entry := r.active(p.Target)
	if !r.settings.LocalRepair || r.multipath != nil || p.Source == r.node.ID || entry == nil || entry.next != neighbour ||
		10*int(entry.hops) > 3*r.settings.NetDiameter {
		return
	}
	entry.invalidate(r.engine.Now())
	s := r.startSearch(p.Target, max(int(entry.hops), int(p.Hops)/2)+localAddTTL)
	s.repairing, s.oldHops = true, entry.hops
	s.send()
}

// giveUpRepair reports the route as broken. The node's own packets start a full search.
func (r *Router) giveUpRepair(s *search) {
	m := r.composeError()
	r.sendError(m, m.list(r.entry(s.destination), nobody))
	for packets := r.end(s); packets.Len() > 0; {
		f := packets.Pop()
		r.node.Drop(&f.Packet, nodes.NoRoute)
		if f.Source == r.node.ID {
			r.await(&f.Packet)
		}
		f.Release()
	}
}

// BreakLink invalidates every route through a neighbour, and tells those who used them (6.11).
func (r *Router) BreakLink(neighbour nodes.ID) {
	m, to := r.composeError(), nobody
	if r.multipath != nil {
		r.withdrawAll(neighbour)
	}
	r.each(neighbour, func(entry *route) {
		if !r.bypass(entry, neighbour) {
			entry.invalidate(r.engine.Now())
			to = m.list(entry, to)
		}
	})
	r.sendError(m, to)
}

// refuse tells a neighbour that sent a packet that there is no route for it.
func (r *Router) refuse(destination, neighbour nodes.ID) {
	entry := r.entry(destination)
	m := r.composeError()
	entry.expires = r.engine.Now()
	entry.addPrecursor(neighbour)
	r.sendError(m, m.list(entry, nobody))
}

func (r *Router) handleError(received *Message, from nodes.ID) {
	m, to := r.composeError(), nobody
	m.NoDelete = received.NoDelete
	for _, lost := range received.Unreachable {
		entry := r.active(lost.Destination)
		if entry == nil || m.NoDelete && entry.next != from || !m.NoDelete && r.bypass(entry, from) {
			continue
		}
		if !m.NoDelete {
			entry.invalidate(r.engine.Now())
			if Newer(lost.Sequence, entry.sequence) {
				entry.sequence = lost.Sequence
			}
		} else if received.Hops >= uint8(r.settings.NetDiameter) {
			continue // forged routes can form a loop, round which it would go for ever
		}
		m.Hops = received.Hops + 1
		to = m.list(entry, to)
	}
	r.sendError(m, to)
}

func (r *Router) composeError() *Message {
	m := &r.network.outgoing
	*m = Message{Class: nodes.RouteError, TTL: 1, Unreachable: m.Unreachable[:0]}
	return m
}

// list adds a route to an error if any neighbour uses it, and returns whom the error must now go to.
func (m *Message) list(entry *route, to nodes.ID) nodes.ID {
	precursor := entry.precursor
	if precursor == nobody {
		return to
	}
	m.Unreachable = append(m.Unreachable, Unreachable{entry.destination, entry.sequence})
	if !m.NoDelete {
		entry.precursor = nobody
	}
	if to != nobody && to != precursor {
		return nodes.Broadcast
	}
	return precursor
}

// sendError sends the error in as many frames as it takes, within the rate limit.
func (r *Router) sendError(m *Message, to nodes.ID) {
	perFrame := min(255, (r.node.MaxPayload()-errorBytes)/unreachableBytes)
	part := *m
	for rest := m.Unreachable; len(rest) > 0 && r.errors.wait(r.engine.Now(), r.settings.ErrorRateLimit) == 0; {
		n := min(len(rest), perFrame)
		part.Unreachable, rest = rest[:n], rest[n:]
		r.Send(&part, to)
	}
}
