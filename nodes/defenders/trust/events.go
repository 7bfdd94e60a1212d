package trust

import (
	"slices"

	"fogwar/traces"
)

// Met is the event of a node first scoring a neighbour.
func Met() traces.Type { return traces.Type{Name: "met", Node: "node", Peer: "neighbour"} }

// Barred is the event of a neighbour's score falling below the threshold. The cause is its worst indicator.
func Barred() traces.Type {
	return traces.Type{Name: "barred", Role: traces.RoleBarred, Node: "node", Peer: "neighbour", B: "cause", X: "score",
		Labels: []string{"relaying", "integrity", "intensity", "volume", "reports"}}
}

// Readmitted is the event of its score coming back.
func Readmitted() traces.Type {
	return traces.Type{Name: "readmitted", Role: traces.RoleCleared, Node: "node", Peer: "neighbour", X: "score"}
}

// Watched is what the watchdog made of one packet handed to a neighbour.
func Watched() traces.Type {
	return traces.Type{Name: "watched", Node: "node", Peer: "neighbour", Packet: traces.PacketNumber, B: "verdict",
		Labels: []string{"relayed", "altered", "unheard", "excused", "unsent"}}
}

func verdictOf(watched *traces.Event) verdict { return verdict(watched.B) }

// Reported is the event of a report being sent.
func Reported() traces.Type { return traces.Type{Name: "reported", Node: "node", A: "bytes"} }

// Resent is the event of a packet being sent again, after that neighbour was not heard to relay it intact.
func Resent() traces.Type { return packetEvent("sent_again") }

// Probed is the event of a barred neighbour being given a spare copy of a packet.
func Probed() traces.Type { return packetEvent("probed") }

// Refused is the event of a packet being dropped because of the neighbour that originated it.
func Refused() traces.Type { return packetEvent("refused") }

func packetEvent(name string) traces.Type {
	return traces.Type{Name: name, Node: "node", Peer: "neighbour", Packet: traces.PacketNumber}
}

type events struct {
	met, barred, readmitted, watched, reported, resent, probed, refused traces.Emitter
}

func declare(s traces.Scope) events {
	return events{s.Declare(Met()), s.Declare(Barred()), s.Declare(Readmitted()), s.Declare(Watched()),
		s.Declare(Reported()), s.Declare(Resent()), s.Declare(Probed()), s.Declare(Refused())}
}

func (g *guard) recordVerdict(n *neighbour, seen indicators) {
	event := traces.Event{Node: g.node.ID, Peer: n.id, X: n.quality}
	if !n.barred {
		g.readmitted.Emit(event)
		return
	}
	event.B = int64(len(seen))
	if g.directs[n.place] < g.Threshold {
		event.B = int64(slices.Index(seen[:], slices.Min(seen[:])))
	}
	g.barred.Emit(event)
}
