package aodv

import (
	"slices"

	"fogwar/engine"
	"fogwar/nodes"
)

// Message is a route request, reply, error or hello. Hooks borrow it: to keep one, use Clone.
type Message struct {
	Class                    nodes.Class // RouteRequest, RouteReply, RouteError or Hello
	Hops, TTL                uint8
	UnknownSequence          bool // the U flag
	DestinationOnly          bool // the D flag
	Gratuitous               bool // the G flag
	NoDelete                 bool // an error's N flag: the route was repaired
	Multipath                bool // a request's origin keeps several next hops, and asks for the reply to be flooded
	Guided                   bool // a request may follow old routes
	RequestID                uint32
	Origin, Destination      nodes.ID // the Origin of a flooded reply is nodes.Broadcast
	OriginSequence, Sequence uint32   // Sequence is the destination's
	Lifetime                 engine.Time
	Unreachable              []Unreachable
}

// Unreachable is one entry of a route error.
type Unreachable struct {
	Destination nodes.ID
	Sequence    uint32
}

// Clone returns a copy that may be kept.
func (m *Message) Clone() *Message {
	clone := *m
	clone.Unreachable = append([]Unreachable(nil), m.Unreachable...)
	return &clone
}

// OffersRoute implements nodes.RoutingMessage.
func (m *Message) OffersRoute(sender nodes.ID) bool {
	return m.Class != nodes.RouteError && (m.Class != nodes.RouteReply || m.Destination != sender)
}

// StartsFlood implements nodes.RoutingMessage.
func (m *Message) StartsFlood(sender nodes.ID) bool {
	return m.Class == nodes.RouteRequest && m.Origin == sender
}

// LacksRoute implements nodes.RoutingMessage.
func (m *Message) LacksRoute(sender, target nodes.ID) bool {
	return m.StartsFlood(sender) && m.Destination == target ||
		slices.ContainsFunc(m.Unreachable, func(u Unreachable) bool { return u.Destination == target })
}

const (
	requestBytes     = 24
	replyBytes       = 20
	errorBytes       = 4
	unreachableBytes = 8
)

func (m *Message) bytes() int {
	switch m.Class {
	case nodes.RouteRequest:
		return requestBytes
	case nodes.RouteError:
		return errorBytes + unreachableBytes*len(m.Unreachable)
	default:
		return replyBytes
	}
}

// Newer compares sequence numbers, which roll over.
func Newer(a, b uint32) bool { return int32(a-b) > 0 }

// network is what the routers of one world share: their flows, and things to reuse.
type network struct {
	flows    [nodes.Hello + 1]*nodes.Flow
	messages engine.FreeList[Message]
	searches engine.FreeList[search]
	outgoing Message   // being composed
	routers  []*Router // by address
	world    *nodes.World
	store
	sieve
}

func networkOf(w *nodes.World) *network {
	net, err := nodes.Find[*network](w, "", nodes.RoutingOwner)
	if err == nil {
		return net
	}
	net = &network{world: w}
	for class := nodes.RouteRequest; class <= nodes.Hello; class++ {
		net.flows[class] = w.RoutingFlow(nodes.ClassNames()[class], func(at *nodes.Node, f *nodes.Frame) {
			if r, ok := at.Router.(*Router); ok {
				r.receive(MessageIn(f), f.From)
			}
		})
		net.flows[class].Recycle = net.messages.Recycle
	}
	net.flows[nodes.RouteRequest].Sift = net.siftRequest
	w.Part(nodes.RoutingOwner).Offer(net)
	return net
}

// MessageIn returns the routing message that a frame carries, or nil.
func MessageIn(f *nodes.Frame) *Message {
	m, _ := f.Body.(*Message)
	return m
}
