// Package roster follows who is who in a trace: the episode, its nodes and attackers, and the role of each type
// of event. It works from the trace's own table of types, so exports and the viewer need no simulator.
package roster

import (
	"strings"

	"fogwar/engine"
	"fogwar/traces"
)

// Role is what a type of event means to every reader. A model's own types are Other.
type Role uint8

// The roles. docs/traces.md gives their fields.
const (
	Other Role = iota
	Started
	Ended
	Placed
	Down
	Up
	Picked
	Acted
	Sent
	Resent
	Offered
	Delivered
	Dropped
	Unfinished
	Decided
	Rewarded
	Charge
	Spent
	Note
)

// RoleOf recognises a type by its name and by a field or an owner, since models may reuse a name.
func RoleOf(t *traces.Type) Role {
	world, frames, attacker := t.Owner == traces.WorldOwner, t.Owner == "frames", strings.HasPrefix(t.Owner, "attackers.")
	aged, chosen := t.A == "age_ns", t.Packet == "choice"
	known := map[string]struct {
		role Role
		fits bool
	}{
		"started": {Started, world}, "ended": {Ended, world}, "placed": {Placed, world}, "down": {Down, world}, "up": {Up, world},
		"picked": {Picked, attacker}, "acted": {Acted, attacker}, "sent": {Sent, frames}, "resent": {Resent, frames},
		"offered": {Offered, t.Peer == "destination"}, "delivered": {Delivered, aged}, "dropped": {Dropped, aged},
		"unfinished": {Unfinished, aged}, "decided": {Decided, chosen}, "rewarded": {Rewarded, chosen},
		"charge": {Charge, t.X == "share_left"}, "spent": {Spent, t.X == "sending_j"}, "note": {Note, true},
	}[t.Name]
	if known.fits {
		return known.role
	}
	return Other
}

// Node is what the start of an episode says of one node.
type Node struct {
	Group    string
	Index    int64
	X, Y, Z  float64
	Attacker string // the enabled one that has it, such as "attackers.black"

	pickedBy string // a routing attacker, even a disabled one
}

// Roster is the state of a trace so far.
type Roster struct {
	MeasureFrom engine.Time // the end of the warm-up
	Episode     int64       // the latest to have started, if Open or Nodes say that one has
	Open        bool        // whether that episode is under way
	Nodes       []Node      // by number
	Types       []traces.Type

	roles []Role
}

// Walk follows a block, and calls visit after each event has been taken into account.
func (r *Roster) Walk(b traces.Block, visit func(Role, *traces.Event)) {
	for r.Types = b.Types; len(r.roles) < len(b.Types); {
		r.roles = append(r.roles, RoleOf(&b.Types[len(r.roles)]))
	}
	for i := range b.Events {
		e := &b.Events[i]
		role := r.roles[e.Type]
		switch role {
		case Started:
			r.Episode, r.Open, r.Nodes = e.A, true, r.Nodes[:0]
		case Placed:
			if int(e.Node) == len(r.Nodes) {
				r.Nodes = append(r.Nodes, Node{Group: r.Types[e.Type].Label(e.B), Index: e.A, X: e.X, Y: e.Y, Z: e.Z})
			}
		case Picked:
			r.pick(e)
		}
		if visit(role, e); role == Ended {
			r.Open = false
		}
	}
}

func (r *Roster) pick(e *traces.Event) {
	if r.Has(e.Node) && e.A == 1 {
		r.Nodes[e.Node].Attacker = r.Types[e.Type].Owner
	}
	if r.Has(e.Node) && e.B == 1 {
		r.Nodes[e.Node].pickedBy = r.Types[e.Type].Owner
	}
}

// Has reports whether the number is that of a node.
func (r *Roster) Has(node int32) bool { return node >= 0 && int(node) < len(r.Nodes) }

// Counted reports whether a flow's metrics cover a packet. They leave out the warm-up, and the packets of
// nodes that a routing attacker picked.
func (r *Roster) Counted(flow string, source int32, offered engine.Time) bool {
	if offered < r.MeasureFrom || !r.Has(source) {
		return false
	}
	by := r.Nodes[source].pickedBy
	return by == "" || by == flow
}
