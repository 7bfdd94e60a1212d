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
	choose   func(*nodes.Packet, nodes.ID) nodes.ID
}

func (r *Router) hooked() *hooks {
	if r.hooks == nil {
		r.hooks = new(hooks)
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

// ChooseNextHop lets fn replace the next hop of each packet that has a route. Any of NextHops is free of loops.
// A router has one such function at most, and HasChooser tells whether it is taken.
func (r *Router) ChooseNextHop(fn func(p *nodes.Packet, usual nodes.ID) nodes.ID) {
	r.hooked().choose = fn
}

// HasChooser reports whether ChooseNextHop has been called.
func (r *Router) HasChooser() bool { return r.hooks != nil && r.hooks.choose != nil }

// Divert shows fn each packet and message that the router sends, before the link has it.
// If fn returns true it has taken over the frame, and must release it.
func (r *Router) Divert(fn func(f *nodes.Frame) bool) {
	submit := r.submit
	r.submit = func(f *nodes.Frame) {
		if !fn(f) {
			submit(f)
		}
	}
}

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
	r.each(func(entry *route) { routes = append(routes, entry.public()) })
	return routes
}

// Purge is BreakLink for a neighbour that may have lied: the sequence numbers learned from it are forgotten too.
// Those numbers are what rules out loops, so one can form while others still route through this node.
func (r *Router) Purge(neighbour nodes.ID) {
	r.BreakLink(neighbour)
	for _, s := range r.table.slots {
		if s.route != nil && s.route.next == neighbour {
			s.route.known, s.route.sequence, s.route.hops = false, 0, 0
		}
	}
}

// Settings returns the router's settings, to be read only.
func (r *Router) Settings() *Settings { return r.settings }
