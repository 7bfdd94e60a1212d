package nodes

import "fogwar/traces"

// FramesOwner owns the events of frames on the air.
const FramesOwner = "frames"

// Placed describes each node at the start of an episode. Its labels are the groups' names.
func Placed() traces.Type {
	return traces.Type{Name: "placed", Node: "node", A: "index", B: "group", X: "x", Y: "y", Z: "z"}
}

// WentDown is the world's event of a node failing or running out of charge.
func WentDown() traces.Type {
	return traces.Type{Name: "down", Node: "node", B: "cause", Labels: []string{"failure", "battery"}}
}

// CameUp is the world's event of a failed node working again.
func CameUp() traces.Type { return traces.Type{Name: "up", Node: "node"} }

// Picked is an attacker's event, at time 0, for each node that it has. A is 0 if the attacker is disabled.
// B is 1 for a routing attacker's nodes, which the apps' metrics leave out.
func Picked() traces.Type {
	return traces.Type{Name: "picked", Node: "node", A: "enabled", B: "uncounted"}
}

// FrameSent is the first transmission of a frame. Packet is 0 for one that carries no app's packet.
func FrameSent() traces.Type {
	return traces.Type{Name: "sent", Node: "transmitter", Peer: "to", Packet: "packet", A: "bytes", B: "class", Labels: ClassNames()}
}

// FrameResent is each retry by the MAC.
func FrameResent() traces.Type {
	t := FrameSent()
	t.Name = "resent"
	return t
}

// FrameFailed is a MAC giving up on a frame. Its addressee may have it all the same, if only the ACKs were lost.
func FrameFailed() traces.Type {
	return traces.Type{Name: "failed", Node: "transmitter", Peer: "to", Packet: "packet", B: "reason", Labels: ReasonNames()}
}

// FrameObserved is a frame as one receiver decoded it. It is recorded only on request.
func FrameObserved() traces.Type {
	return traces.Type{Name: "observed", Node: "observer", Peer: "from", Packet: "packet", A: "to", B: "class",
		X: "signal_dbm", Labels: ClassNames(), Optional: true}
}

// PacketSent is a flow's event of a packet being offered.
func PacketSent() traces.Type {
	return traces.Type{Name: "offered", Node: "source", Peer: "destination", Packet: "packet", A: "bytes"}
}

// PacketDelivered is its first intact arrival.
func PacketDelivered() traces.Type {
	return traces.Type{Name: "delivered", Node: "destination", Peer: "source", Packet: "packet", A: "age_ns", B: "hops", X: "bytes"}
}

// PacketDropped is the end of its last copy, and names where and why the furthest one stopped.
func PacketDropped() traces.Type {
	return traces.Type{Name: "dropped", Node: "at", Peer: "source", Packet: "packet", A: "age_ns", B: "reason", Labels: ReasonNames()}
}

// PacketUnfinished is a packet still on its way when the episode ends.
func PacketUnfinished() traces.Type {
	return traces.Type{Name: "unfinished", Node: "source", Peer: "source", Packet: "packet", A: "age_ns"}
}
