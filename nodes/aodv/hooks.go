package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

// Of returns the node's AODV router, or nil if it runs none.
func Of(n *nodes.Node) *Router {
	r, _ := n.Router.(*Router)
	return r
}

type hooks struct {
	messages []func(*Message, nodes.ID) bool
	rushes   func() bool
	forged   map[nodes.ID]uint32 // by destination, one above the latest sequence number that it forged
}

func (r *Router) hooked() *hooks {
	if r.hooks == nil {
		r.hooks = new(hooks)
		r.network.closeLedger()
	}
	return r.hooks
}

// OnMessage sees each message received, duplicates too, and must not change it. It returns true to accept it.
// To hold one, keep its Clone, return false and later call Handle. To answer one, call Send.
func (r *Router) OnMessage(fn func(m *Message, from nodes.ID) bool) {
	r.hooked().messages = append(r.hooked().messages, fn)
}

func (h *hooks) admit(m *Message, from nodes.ID) bool {
	for _, accept := range h.messages {
		if !accept(m, from) {
			return false
		}
	}
	return true
}

// ChooseNextHop is Node.ChooseNextHop for the router's node.
func (r *Router) ChooseNextHop(fn func(p *nodes.Packet, usual nodes.ID) nodes.ID) {
	r.node.ChooseNextHop(fn)
}

// Divert is Node.Divert for the router's node.
func (r *Router) Divert(fn func(f *nodes.Frame) bool) { r.node.Divert(fn) }

// Route is a valid route, as others may read it.
type Route struct {
	Destination, NextHop nodes.ID
	Hops                 int
	Sequence             uint32
	Expires              engine.Time
}

func (e *route) public() Route {
	return Route{e.destination, e.next, int(e.hops), e.sequence, e.expires}
}

// Lookup returns the valid route to a destination, if there is one.
func (r *Router) Lookup(destination nodes.ID) (Route, bool) {
	if entry := r.active(destination); entry != nil {
		return entry.public(), true
	}
	return Route{}, false
}

// Routes returns every valid route.
func (r *Router) Routes() []Route {
	var routes []Route
	r.each(nodes.Broadcast, func(entry *route) { routes = append(routes, entry.public()) })
	return routes
}

// Purge is BreakLink for a neighbour that may have lied: the sequence numbers learned from it are forgotten too.
// Those numbers are what rules out loops, so one can form while others still route through this node.
func (r *Router) Purge(neighbour nodes.ID) {
	r.BreakLink(neighbour)
	for _, entry := range r.entries {
		if entry.next == neighbour {
			entry.known = false
			entry.sequence = 0
			entry.hops = 0
		}
	}
}

// Settings returns the router's settings, to be read only.
func (r *Router) Settings() *Settings { return r.settings }
