package aodv

import (
	"slices"

	"fogwar/engine"
	"fogwar/internal/idmap"
	"fogwar/nodes"
)

// multipath is the state of a router that keeps several next hops.
//
// A node's rank for a destination is its sequence number, then its hop count, then its address. A rank only ever
// improves, as losing a route raises the number. Every next hop has offered a better rank than the node's own,
// so ranks improve along any path, and no path can return.
type multipath struct {
	spread  bool
	choices idmap.Map[choices] // by destination
	usable  []nodes.ID
	announcer
}

// choices are the offers of one sequence number of a destination, with the fewest hops first.
type choices struct {
	router      *Router
	destination nodes.ID
	sequence    uint32
	offers      []offer

	// The announcement that is passed on once, when the offers of the nearer neighbours are in.
	relayed bool
	ttl     uint8
	timer   engine.Timer
	relay   func()
}

type offer struct {
	neighbour nodes.ID
	hops      uint8 // from the neighbour
	across    uint8 // from this node
	expires   engine.Time
}

// KeepNextHops makes the router keep several next hops, as multipath = "failover" does, unless it does already.
func (r *Router) KeepNextHops() {
	if r.multipath == nil {
		r.multipath = &multipath{spread: r.settings.Multipath == "spread"}
		r.multipath.announce = r.announced
	}
}

// NextHops returns the neighbours by which a packet can go with no risk of a loop: those nearer to the destination,
// or failing that, some that are as near. The slice is good until the router is next called.
func (r *Router) NextHops(destination nodes.ID) []nodes.ID {
	entry := r.active(destination)
	switch {
	case entry == nil:
		return nil
	case r.multipath == nil:
		return []nodes.ID{entry.next}
	}
	usable := r.alternatives(entry)
	if len(usable) == 0 {
		usable = append(usable, entry.next)
		r.multipath.usable = usable
	}
	return usable
}

// current returns the offers that go with the route as it is now, or nil.
func (r *Router) current(entry *route) *choices {
	if c := r.multipath.choices.Get(entry.destination); c != nil && entry.learned && c.sequence == entry.sequence {
		return c
	}
	return nil
}

func (r *Router) alternatives(entry *route) []nodes.ID {
	usable, c := r.multipath.usable[:0], r.current(entry)
	if c == nil || entry.next == entry.destination && entry.hops == 1 {
		return usable
	}
	nearer := false
	for _, o := range c.offers {
		if o.expires <= r.engine.Now() && o.neighbour != entry.next {
			continue
		}
		if o.hops < entry.hops || !nearer && o.hops == entry.hops && o.neighbour < r.node.ID {
			usable = append(usable, o.neighbour)
			nearer = o.hops < entry.hops
		}
	}
	r.multipath.usable = usable
	return usable
}

// consider notes a reply's offer, after the route has been updated by it. It returns nil if the offer is stale.
func (r *Router) consider(entry *route, m *Message, from nodes.ID) *choices {
	if !entry.learned || m.Sequence != entry.sequence {
		return nil
	}
	c := r.multipath.choices.Get(entry.destination)
	if c == nil {
		c = &choices{
			router:      r,
			destination: entry.destination,
			sequence:    m.Sequence,
			offers:      make([]offer, 0, nodes.MaxNextHops+1),
		}
		c.relay = c.passOn
		r.multipath.choices.Add(entry.destination, c)
	}
	if c.sequence != m.Sequence {
		c.sequence = m.Sequence
		c.offers = c.offers[:0]
		c.relayed = false
	}
	if m.Hops < entry.hops || m.Hops == entry.hops && from < r.node.ID {
		c.withdraw(from)
		at, across := 0, r.across(from, m.Hops)
		for at < len(c.offers) && c.offers[at].across <= across {
			at++
		}
		c.offers = slices.Insert(c.offers, at, offer{from, m.Hops, across, r.engine.Now() + m.Lifetime})
		c.offers = c.offers[:min(len(c.offers), nodes.MaxNextHops)]
	}
	return c
}

func (c *choices) withdraw(neighbour nodes.ID) {
	c.offers = slices.DeleteFunc(c.offers, func(o offer) bool { return o.neighbour == neighbour })
}

// withdrawAll withdraws a neighbour's offers for all valid routes.
func (r *Router) withdrawAll(neighbour nodes.ID) {
	for c := range r.multipath.choices.Values {
		if entry := r.active(c.destination); entry != nil && r.current(entry) != nil {
			c.withdraw(neighbour)
		}
	}
}

// bypass withdraws a neighbour's offer for a valid route, and reports whether the route stands without it.
func (r *Router) bypass(entry *route, neighbour nodes.ID) bool {
	if r.multipath == nil {
		return entry.next != neighbour
	}
	if c := r.current(entry); c != nil {
		c.withdraw(neighbour)
	}
	if entry.next != neighbour {
		return true
	}
	entry.next = nobody
	usable := r.alternatives(entry)
	entry.next = neighbour
	if len(usable) > 0 {
		entry.next = usable[0]
	}
	return len(usable) > 0
}

// pick returns the next hop for one packet.
func (r *Router) pick(entry *route) nodes.ID {
	if r.multipath.spread {
		if usable := r.alternatives(entry); len(usable) > 1 {
			return usable[r.upTo(engine.Time(len(usable)-1))]
		}
	}
	return entry.next
}

// used makes a neighbour the route's own next hop, and keeps its offer alive as the packet will keep its route.
func (r *Router) used(entry *route, neighbour nodes.ID, until engine.Time) {
	c := r.current(entry)
	for i := 0; c != nil && i < len(c.offers); i++ {
		if o := &c.offers[i]; o.neighbour == neighbour {
			entry.next, o.expires = neighbour, max(o.expires, until)
		}
	}
}
