package aodv

import (
	"fogwar/engine"
	"fogwar/nodes"
)

// route is all that a node knows about one other.
type route struct {
	expires  engine.Time // if valid; otherwise when it was last needed. Or it is inLedger
	next     nodes.ID
	sequence uint32
	hops     uint8
	valid    bool
	known    bool // whether sequence means anything
	// learned is set while the route is the one that came with its sequence number. Only such a route is
	// offered to others, and only its loss raises the number. A neighbour that is merely heard has none.
	learned bool
	// precursor is the neighbour that forwards through this node, nobody, or Broadcast for several.
	precursor   nodes.ID
	destination nodes.ID

	// The requests that it originated: the latest id, a bit for each of the 32 up to that which was
	// seen, when to forget them, and the destination for which a reply to the latest has been relayed.
	requestID, requestsSeen uint32
	answered                nodes.ID
	requestsExpire          engine.Time
}

const nobody nodes.ID = -2

// table is a hash table of routes with open addressing: Go's map costs three times as much for each packet.
type table struct {
	slots []tableSlot // a power of two
	used  int
}

type tableSlot struct {
	destination nodes.ID
	route       routeIndex
}

const firstSlots = 32

func hash(destination nodes.ID) uint32 { return uint32(destination) * 0x9e3779b1 >> 12 }

// home returns the first slot in which a destination is looked for.
func (t *table) home(destination nodes.ID) *tableSlot {
	return &t.slots[hash(destination)&uint32(len(t.slots)-1)]
}

func (t *table) slot(destination nodes.ID) *tableSlot {
	mask := uint32(len(t.slots) - 1)
	for i := hash(destination); ; i++ {
		if s := &t.slots[i&mask]; s.route == noRoute || s.destination == destination {
			return s
		}
	}
}

// find returns the entry for a destination, or nil. Routes have no timers: they lapse when next looked at.
func (r *Router) find(destination nodes.ID) *route {
	index := r.table.slot(destination).route
	if index == noRoute {
		return nil
	}
	entry := r.network.route(index)
	if entry.valid && entry.expires <= r.engine.Now() {
		r.review(entry)
	}
	return entry
}

// review takes a route back from the ledger, and lets it lapse if it is due to.
func (r *Router) review(entry *route) {
	if entry.expires == inLedger {
		r.takeBack(entry)
	}
	if entry.valid && entry.expires <= r.engine.Now() {
		entry.invalidate(entry.expires)
	}
}

// active returns the valid route to a destination, or nil.
func (r *Router) active(destination nodes.ID) *route {
	if entry := r.find(destination); entry != nil && entry.valid {
		return entry
	}
	return nil
}

// entry returns the entry for a destination, adding an empty one if need be.
func (r *Router) entry(destination nodes.ID) *route {
	if entry := r.find(destination); entry != nil {
		return entry
	}
	r.table.used++
	if 4*r.table.used > 3*len(r.table.slots) {
		r.rebuild()
	}
	index := r.network.newRoute()
	*r.table.slot(destination) = tableSlot{destination, index}
	entry := r.network.route(index)
	*entry = route{destination: destination, precursor: nobody, answered: nobody, expires: r.engine.Now()}
	return entry
}

// entries yields each entry as it is stored, with its slot.
func (r *Router) entries(yield func(tableSlot, *route) bool) {
	for _, s := range r.table.slots {
		if s.route != noRoute && !yield(s, r.network.route(s.route)) {
			return
		}
	}
}

// rebuild makes room, and deletes the entries that have been invalid for the delete period.
func (r *Router) rebuild() {
	net, stale := r.network, r.engine.Now()-r.settings.deletePeriod()
	kept := net.kept[:0]
	for s, entry := range r.entries {
		if max(r.expires(entry), entry.requestsExpire) < stale {
			r.review(entry) // takes it out of the ledger
			net.freeRoutes = append(net.freeRoutes, s.route)
			r.table.used--
		} else {
			kept = append(kept, s)
		}
	}
	if size := len(r.table.slots); 2*r.table.used > size {
		r.table.slots = make([]tableSlot, 2*size)
	}
	clear(r.table.slots)
	for _, s := range kept {
		*r.table.slot(s.destination) = s
	}
	net.kept = kept
}

// each visits the valid routes by a neighbour, or with nodes.Broadcast all. It may change them, and must add none.
func (r *Router) each(by nodes.ID, visit func(*route)) {
	for _, entry := range r.entries {
		if by != nodes.Broadcast && entry.next != by {
			continue
		}
		if r.review(entry); entry.valid {
			visit(entry)
		}
	}
}

// invalidate raises the sequence number, so that no node that routes through this one can offer the old route back.
func (e *route) invalidate(now engine.Time) {
	if e.learned {
		e.sequence++
	}
	e.valid = false
	e.learned = false
	e.expires = now
}

func (e *route) extend(until engine.Time) { e.expires = max(e.expires, until) }

func (e *route) addPrecursor(neighbour nodes.ID) {
	if e.precursor != nobody && e.precursor != neighbour {
		neighbour = nodes.Broadcast
	}
	e.precursor = neighbour
}

// offer applies the RFC's rule for updating a route (6.2), and reports whether it did.
func (e *route) offer(next nodes.ID, sequence uint32, hops uint8, until engine.Time) bool {
	same := sequence == e.sequence
	if e.known && !Newer(sequence, e.sequence) && (!same || e.learned && hops >= e.hops) {
		if same && next == e.next {
			e.extend(until)
		}
		return false
	}
	// The life is never cut short: those who route through this node count on what they were told.
	e.next = next
	e.sequence = sequence
	e.hops = hops
	e.valid = true
	e.known = true
	e.learned = true
	e.extend(until)
	return true
}

// hasSeen reports whether the request was handled before. One too old to tell counts as seen.
func (e *route) hasSeen(id uint32, now engine.Time) bool {
	age := e.requestID - id
	return now < e.requestsExpire && !Newer(id, e.requestID) && (age >= 32 || e.requestsSeen>>age&1 != 0)
}

func (e *route) markSeen(id uint32, now, until engine.Time) {
	if now >= e.requestsExpire {
		e.requestID, e.requestsSeen = id, 0
	} else if Newer(id, e.requestID) {
		e.requestID, e.requestsSeen = id, e.requestsSeen<<(id-e.requestID)
	}
	e.requestsSeen |= 1 << (e.requestID - id)
	e.requestsExpire, e.answered = until, nobody
}
