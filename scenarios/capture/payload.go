package capture

import (
	"encoding/binary"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
)

const (
	udpIPBytes  = 28
	aodvPort    = 654
	discardPort = 9
	initialTTL  = 255
	// notLoWPAN opens a payload that no decoder of 6LoWPAN or ZigBee takes for its own (RFC 4944, 5.1).
	notLoWPAN = 0x3f
)

// routingHeader returns the bytes of the frame's routing header, which one-hop packets lack.
func routingHeader(sender *nodes.Node, f *nodes.Frame) int {
	if sender.Router == nil || !f.Routed && aodv.MessageIn(f) == nil {
		return 0
	}
	return sender.Router.Header()
}

func timeToLive(f *nodes.Frame) byte {
	if m := aodv.MessageIn(f); m != nil {
		return max(m.TTL, 1)
	}
	return byte(max(1, initialTTL-f.Hops))
}

// resize cuts the frame to that length, or pads it with zeros.
func resize(frame []byte, length int) []byte {
	return append(frame, make([]byte, max(0, length-len(frame)))...)[:length]
}

// appendCompact adds a payload of that size: any routing header in fogwar's own form, and then the body.
func appendCompact(frame []byte, sender *nodes.Node, f *nodes.Frame, size int) []byte {
	start := len(frame)
	frame = append(frame, notLoWPAN)
	if header := routingHeader(sender, f); header > 0 {
		addresses := uint64(f.Source&0xffffff)<<24 | uint64(f.Destination&0xffffff)
		frame = resize(binary.BigEndian.AppendUint64(frame[:start], notLoWPAN<<56|uint64(timeToLive(f))<<48|addresses), start+header)
	}
	return resize(appendBody(frame, f), start+size)
}

// appendUDP adds an IPv4 packet of that size. Its UDP checksum is 0, which means none.
func appendUDP(frame []byte, f *nodes.Frame, size int) []byte {
	order, start, port := binary.BigEndian, len(frame), uint16(discardPort)
	if aodv.MessageIn(f) != nil {
		port = aodvPort
	}
	frame = order.AppendUint16(order.AppendUint16(append(frame, 0x45, 0), uint16(size)), uint16(f.Number))
	frame = appendIP(appendIP(append(frame, 0, 0, timeToLive(f), 17, 0, 0), f.Source), f.Destination)
	var sum uint32
	for i := start; i < len(frame); i += 2 {
		sum += uint32(order.Uint16(frame[i:]))
	}
	sum = sum&0xffff + sum>>16
	order.PutUint16(frame[start+10:], ^uint16(sum+sum>>16))
	frame = order.AppendUint16(order.AppendUint16(order.AppendUint16(frame, port), port), uint16(size-20))
	return resize(appendBody(append(frame, 0, 0), f), start+size)
}

// appendIP gives node N the address 10.0.0.1 plus N.
func appendIP(frame []byte, node nodes.ID) []byte {
	if node == nodes.Broadcast {
		return append(frame, 255, 255, 255, 255)
	}
	return binary.BigEndian.AppendUint32(frame, 10<<24+1+uint32(node))
}

// appendBody adds an AODV message, or else the packet's number and a digest that changes if it is altered.
func appendBody(frame []byte, f *nodes.Frame) []byte {
	order, m := binary.BigEndian, aodv.MessageIn(f)
	if m == nil {
		return order.AppendUint32(order.AppendUint32(frame, uint32(f.Number)), f.Digest)
	}
	switch m.Class {
	case nodes.RouteRequest:
		frame = append(frame, 1, bit(m.Gratuitous, 5)|bit(m.DestinationOnly, 4)|bit(m.UnknownSequence, 3), 0, m.Hops)
		frame = order.AppendUint32(appendIP(order.AppendUint32(frame, m.RequestID), m.Destination), m.Sequence)
		return order.AppendUint32(appendIP(frame, m.Origin), m.OriginSequence)
	case nodes.RouteError:
		frame = append(frame, 3, bit(m.NoDelete, 7), 0, byte(len(m.Unreachable)))
		for _, lost := range m.Unreachable {
			frame = order.AppendUint32(appendIP(frame, lost.Destination), lost.Sequence)
		}
		return frame
	default: // a hello is a reply about its sender
		frame = order.AppendUint32(appendIP(append(frame, 2, 0, 0, m.Hops), m.Destination), m.Sequence)
		return order.AppendUint32(appendIP(frame, m.Origin), uint32(m.Lifetime/engine.Millisecond))
	}
}

func bit(on bool, place int) byte {
	if on {
		return 1 << place
	}
	return 0
}
