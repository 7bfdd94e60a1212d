package aodv

import (
	"encoding/binary"
	"net"
	"slices"

	"fogwar/engine"
	"fogwar/internal/octets"
	"fogwar/nodes"
)

const (
	aodvPort    = 654
	discardPort = 9

	etherIPv4   = 0x0800
	protocolUDP = 17
	udpBytes    = 8
)

// The types of message (section 5). A hello is a reply about its sender.
const (
	requestType = 1
	replyType   = 2
	errorType   = 3
)

// EncodePacket implements nodes.PacketEncoder.
func (r *Router) EncodePacket(f *nodes.Frame, format nodes.FrameFormat) (nodes.Payload, error) {
	ttl := f.TimeToLive()
	port := discardPort
	if m := MessageIn(f); m != nil {
		ttl, port = max(m.TTL, 1), aodvPort
	}
	if r.Header() != udpIPBytes || !format.EtherType {
		return f.CompactPayload(format, r.Header(), ttl)
	}
	body, err := f.AppendBody(nil, int(f.Length)-format.Overhead-udpIPBytes)
	if err != nil {
		return nodes.Payload{}, err
	}
	addresses := slices.Concat(address(f.Source), address(f.Destination))
	const versionAndLength = 0x4500
	ip := octets.Big(versionAndLength, udpIPBytes+len(body), int(f.Number), 0, int(ttl)<<8|protocolUDP)
	ip = slices.Concat(ip, octets.Big(octets.Checksum(ip, addresses)), addresses)
	return nodes.Payload{EtherType: etherIPv4, Bytes: append(ip, datagram(addresses, port, body)...)}, nil
}

// datagram follows RFC 768.
func datagram(addresses []byte, port int, body []byte) []byte {
	length := udpBytes + len(body)
	header := octets.Big(port, port, length)
	sum := octets.UDPChecksum(addresses, octets.Big(protocolUDP, length), header, body)
	return slices.Concat(header, octets.Big(sum), body)
}

// address gives node N the address 10.0.0.1 plus N.
func address(node nodes.ID) net.IP {
	if node == nodes.Broadcast {
		return net.IPv4bcast.To4()
	}
	return binary.BigEndian.AppendUint32(nil, 10<<24+1+uint32(node))
}

// AppendBinary implements encoding.BinaryAppender, with the layouts of section 5.
func (m *Message) AppendBinary(data []byte) ([]byte, error) {
	switch m.Class {
	case nodes.RouteRequest:
		flags := flag(m.Gratuitous, 5) | flag(m.DestinationOnly, 4) | flag(m.UnknownSequence, 3)
		data = append(data, requestType, flags, 0, m.Hops)
		data = binary.BigEndian.AppendUint32(data, m.RequestID)
		data = appendAddress(data, m.Destination, m.Sequence)
		data = appendAddress(data, m.Origin, m.OriginSequence)
	case nodes.RouteError:
		data = append(data, errorType, flag(m.NoDelete, 7), 0, byte(len(m.Unreachable)))
		for _, lost := range m.Unreachable {
			data = appendAddress(data, lost.Destination, lost.Sequence)
		}
	default:
		data = append(data, replyType, 0, 0, m.Hops)
		data = appendAddress(data, m.Destination, m.Sequence)
		data = appendAddress(data, m.Origin, uint32(m.Lifetime/engine.Millisecond))
	}
	return data, nil
}

// appendAddress adds a node's address, and the number that follows it.
func appendAddress(data []byte, node nodes.ID, number uint32) []byte {
	return binary.BigEndian.AppendUint32(append(data, address(node)...), number)
}

func flag(on bool, place int) byte {
	if on {
		return 1 << place
	}
	return 0
}
