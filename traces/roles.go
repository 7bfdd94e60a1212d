package traces

import (
	"fogwar/engine"
	"fogwar/internal/bit"
)

// Role says what a type of event means to readers that know no model: the viewer and the exported tables.
// A type with a role must use its fields as the role's comment says. One with none is only listed.
type Role string

// The roles of the world's own events. docs/traces.md gives their fields.
const (
	RoleStarted    Role = "started"
	RoleEnded      Role = "ended"
	RolePlaced     Role = "placed"
	RoleMoved      Role = "moved"
	RoleDown       Role = "down"
	RoleUp         Role = "up"
	RolePicked     Role = "picked"
	RoleActed      Role = "acted"
	RoleSent       Role = "sent"
	RoleResent     Role = "resent"
	RoleOffered    Role = "offered"
	RoleDelivered  Role = "delivered"
	RoleDropped    Role = "dropped"
	RoleUnfinished Role = "unfinished"
	RoleDecided    Role = "decided"
	RoleRewarded   Role = "rewarded"
	RoleCharge     Role = "charge"
	RoleSpent      Role = "spent"
	RoleNote       Role = "note"
)

// The roles that any kind may give its events.
const (
	RoleBarred  Role = "barred"  // Node stops using Peer
	RoleCleared Role = "cleared" // Node uses Peer again
	RoleAwake   Role = "awake"   // Node has had its radio on for the share X of the time since its last such event
	RoleJammed  Role = "jammed"  // Node jams for A nanoseconds, out to Y metres
	RoleParent  Role = "parent"  // Node's parent in a routing tree is Peer, or none; its rank is A, or 0 outside the tree
)

// The roles of a defender's verdicts, which also hold the ground truth. They differ in how they store the two.
const (
	RoleScreened Role = "screened" // Node rejects a message unless A is 0; it is an attack unless B is 0
	RoleTested   Role = "tested"   // Node rejects a message if bit 0 of B is set; it is an attack if bit 1 is
	RoleJudged   Role = "judged"   // Node ends a window with an alarm unless B is 0; it held an attack unless A is 0
)

// Verdict is what a defender made of something, beside the truth.
type Verdict struct{ Alarm, Attack bool }

// VerdictOf reads an event, and reports whether its role is that of a verdict.
func VerdictOf(role Role, e *Event) (Verdict, bool) {
	switch role {
	case RoleScreened:
		return Verdict{Alarm: e.A != 0, Attack: e.B != 0}, true
	case RoleTested:
		return Verdict{Alarm: e.B&1 != 0, Attack: e.B&2 != 0}, true
	case RoleJudged:
		return Verdict{Alarm: e.B != 0, Attack: e.A != 0}, true
	}
	return Verdict{}, false
}

// PacketNumber is the name for a type's Packet field that holds the number of an app's packet.
// The viewer then shows the event on that packet's path.
const PacketNumber = "packet"

// PacketEnd reads an event whose role is delivered, dropped or unfinished.
type PacketEnd struct{ *Event }

// Source returns the packet's sender.
func (p PacketEnd) Source() int32 { return p.Peer }

// Age returns the time since the packet was offered.
func (p PacketEnd) Age() engine.Time { return engine.Time(p.A) }

// Offered returns when it was.
func (p PacketEnd) Offered() engine.Time { return p.Time - p.Age() }

// Hops returns the links that a delivered packet crossed.
func (p PacketEnd) Hops() int64 { return p.B }

// Bytes returns a delivered packet's payload.
func (p PacketEnd) Bytes() float64 { return p.X }

// Spending reads an event whose role is spent. Its figures are in joules.
type Spending struct{ *Event }

// Sending returns the energy used while sending.
func (s Spending) Sending() float64 { return s.X }

// Receiving returns that used while taking in wanted frames.
func (s Spending) Receiving() float64 { return s.Y }

// Idle returns that used while listening or asleep.
func (s Spending) Idle() float64 { return s.Z }

// Total returns the sum of the three.
func (s Spending) Total() float64 { return s.X + s.Y + s.Z }

// Bit is how an event's field holds a truth value.
func Bit(b bool) int64 { return int64(bit.Of(b)) }
