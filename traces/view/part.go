package view

import (
	"fogwar/traces"
	"fogwar/traces/roster"
)

// part is what the page does with a type of event. It lists every type in a node's history, and draws these too.
type part string

const (
	listed    part = ""
	placed    part = "placed"
	picked    part = "picked"
	sent      part = "sent"
	resent    part = "resent"
	offered   part = "offered"
	delivered part = "delivered"
	dropped   part = "dropped"
	acted     part = "acted"

	// Those that follow set a state, which holds until the next of them.
	down    part = "down"
	up      part = "up"
	charge  part = "charge"
	moved   part = "moved"
	barred  part = "barred"
	cleared part = "cleared"
	jammed  part = "jammed"
)

// partOf goes by the names of fields where it can, so that a user's own kinds are drawn too.
func partOf(t *traces.Type) part {
	byRole := map[roster.Role]part{roster.Placed: placed, roster.Picked: picked, roster.Sent: sent, roster.Resent: resent,
		roster.Offered: offered, roster.Delivered: delivered, roster.Dropped: dropped, roster.Acted: acted,
		roster.Down: down, roster.Up: up, roster.Charge: charge}[roster.RoleOf(t)]
	switch {
	case byRole != listed || t.Node == "":
		return byRole
	case t.A == "arrival_ns" && t.X == "to_x" && t.Y == "to_y":
		return moved
	case t.Name == "barred" && t.Peer != "":
		return barred
	case t.Name == "readmitted" && t.Peer != "":
		return cleared
	case t.Y == "reach_m" && t.A == "duration_ns":
		return jammed
	}
	return listed
}

func (p part) setsState() bool {
	return p == down || p == up || p == charge || p == moved || p == barred || p == cleared || p == jammed
}
