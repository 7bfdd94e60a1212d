package rpl

import (
	"encoding/binary"
	"slices"

	"fogwar/engine"
	"fogwar/internal/octets"
	"fogwar/nodes"
)

const (
	etherLoWPAN = 0xa0ed // RFC 7973
	icmpNumber  = 58
	udpNumber   = 17
	rplControl  = 155 // the type in ICMPv6
	udpPort     = 0xf0b1

	linkLocal, global = 0xfe80, 0xfd00 // prefixes; the second is 6LoWPAN's context 0
	allRPLNodes       = 0x1a           // ff02::1a
)

// The first bytes of RFC 6282's compressed headers.
const (
	iphcLocal     = 0x7a // with the next header inline and a hop limit of 64
	iphcRouted    = 0x7c // with the next header compressed and the hop limit inline
	fromMAC       = 0x33 // both addresses are the frame's
	toMulticast   = 0x3b
	inContext     = 0x66 // 16 bits of each address are inline
	nhcHopByHop   = 0xe0
	nhcRouting    = 0xe2
	nhcCompressed = 1 // so is the header after this one
	nhcUDP        = 0xf3
)

// EncodePacket implements nodes.PacketEncoder.
func (r *Router) EncodePacket(f *nodes.Frame, format nodes.FrameFormat) (nodes.Payload, error) {
	length := int(f.Length) - format.Overhead
	m := MessageIn(f)
	switch {
	case m == nil:
		return encodeData(f, length)
	case r.settings.storing || m.Type == DIS || m.Type == DIO:
		data := []byte{iphcLocal, fromMAC, icmpNumber}
		if f.To == nodes.Broadcast {
			data = []byte{iphcLocal, toMulticast, icmpNumber, allRPLNodes}
		}
		return r.appendICMP(data, m, length, address(linkLocal, f.From), address(linkLocal, f.To)), nil
	}
	way := way{source: m.Target, destination: r.dodagID(), next: f.To, hops: int(m.hops), option: m.option}
	if m.Type == DAOAck {
		way.source, way.destination = way.destination, way.source
		way.route, way.option.Flags = m.route, down
	}
	source, destination := address(global, way.source), address(global, way.destination)
	return r.appendICMP(way.headers(false), m, length, source, destination), nil
}

func encodeData(f *nodes.Frame, length int) (nodes.Payload, error) {
	way := way{source: f.Source, destination: f.Destination, next: f.To, hops: int(f.Hops), option: f.Header}
	if f.Header.ExtraBytes > 0 {
		way.route = f.SourceRoute()
	}
	data := append(way.headers(true), nhcUDP, 0x11)
	body, err := f.AppendBody(nil, length-len(data)-2)
	udp := slices.Concat(octets.Big(udpPort, udpPort, 8+len(body), 0), body)
	source, destination := address(global, f.Source), address(global, f.Destination)
	sum := octets.UDPChecksum(pseudoHeader(source, destination, udpNumber, len(udp)), udp)
	return nodes.Payload{EtherType: etherLoWPAN, Bytes: slices.Concat(data, octets.Big(sum), body)}, err
}

// way is what the IPv6 headers of a packet that crosses several links say.
type way struct {
	source, destination, next nodes.ID
	hops                      int
	option                    nodes.RoutingHeader
	route                     []nodes.ID
}

// headers returns IPv6's header, and then the RPL option (RFC 6553) or the source route (RFC 6554).
func (w *way) headers(udp bool) []byte {
	const optionType, routeType, elided = 0x63, 3, 0xee // all but 2 bytes of each address are elided
	to, dispatch := w.destination, byte(nhcHopByHop)
	extension := slices.Concat([]byte{optionType, 4, w.option.Flags, 0}, octets.Big(int(w.option.Rank)))
	if len(w.route) > 1 {
		to, dispatch = w.next, nhcRouting
		at := max(0, slices.Index(w.route, w.next))
		padding := sourceRouteBytes(len(w.route)) - 2*(len(w.route)-1)
		extension = []byte{routeType, byte(len(w.route) - 1 - at), elided, byte(padding << 4), 0, 0}
		for _, hop := range slices.Concat(w.route[:at], w.route[at+1:]) {
			extension = append(extension, octets.Big(int(hop))...)
		}
		extension = append(extension, make([]byte, padding)...)
	}
	chain := []byte{dispatch, icmpNumber}
	if udp {
		chain = []byte{dispatch | nhcCompressed}
	}
	return slices.Concat([]byte{iphcRouted, inContext, byte(max(1, nodes.DefaultHopLimit-w.hops))},
		octets.Big(int(w.source), int(to)), chain, []byte{byte(len(extension))}, extension)
}

// appendICMP fills the length, which a MAC may have padded, with Pad1 options (6.7.2).
func (r *Router) appendICMP(headers []byte, m *Message, length int, source, destination []byte) nodes.Payload {
	icmp := append([]byte{rplControl, byte(m.Type), 0, 0}, r.encodeMessage(m)...)
	icmp = append(icmp, make([]byte, max(0, length-len(headers)-len(icmp)))...)
	sum := octets.Checksum(pseudoHeader(source, destination, icmpNumber, len(icmp)), icmp)
	binary.BigEndian.PutUint16(icmp[2:], uint16(sum))
	return nodes.Payload{EtherType: etherLoWPAN, Bytes: append(headers, icmp...)}
}

// The types of option (6.7). That of a proof is not assigned.
const (
	configurationOption = 4
	targetOption        = 5
	transitOption       = 6
	prefixOption        = 8
	proofOption         = 0x7e
)

func option(code byte, fields ...[]byte) []byte {
	value := slices.Concat(fields...)
	return append([]byte{code, byte(len(value))}, value...)
}

// encodeMessage returns the message's base and options (6.2 to 6.5), in instance 0.
func (r *Router) encodeMessage(m *Message) []byte {
	switch m.Type {
	case DIO:
		return r.encodeDIO(m)
	case DAO:
		return r.encodeDAO(m)
	case DAOAck:
		return []byte{0, 0, byte(m.Sequence), 0}
	}
	return make([]byte, disBytes)
}

// lifetimeUnit is that of the lifetimes of routes.
const lifetimeUnit = 60 * engine.Second

func (r *Router) encodeDIO(m *Message) []byte {
	const autonomous, forever = 0x40, 0xffff
	s := r.settings
	mode, objective := byte(1), 1
	if s.storing {
		mode = 2
	}
	if s.of0 {
		objective = 0
	}
	exponent := byte(0)
	for engine.Millisecond<<(exponent+1) <= s.DIOInterval {
		exponent++
	}
	dodag := address(global, r.dodagID())
	data := slices.Concat([]byte{0, byte(m.Version)}, octets.Big(int(m.Rank)),
		[]byte{mode << 3, byte(m.DTSN), 0, 0}, dodag,
		option(configurationOption, []byte{0, byte(s.DIODoublings), exponent, byte(*s.DIORedundancy)},
			octets.Big(*s.MaxRankIncrease, s.MinHopRankIncrease, objective, int(s.RouteLifetime/lifetimeUnit),
				int(lifetimeUnit/engine.Second))),
		option(prefixOption, []byte{64, autonomous}, octets.Big(forever, forever, forever, forever, 0, 0),
			dodag[:8], make([]byte, 8)))
	if size := r.network.proofBytes; size > 0 {
		data = append(data, option(proofOption, slices.Repeat([]byte{byte(m.Signed)}, size-optionBytes))...)
	}
	return data
}

func (r *Router) encodeDAO(m *Message) []byte {
	const wantsAck, namesDODAG = 0x80, 0x40
	base := []byte{0, namesDODAG, 0, byte(m.Sequence)}
	if m.WantsAck {
		base[1] |= wantsAck
	}
	transit := []byte{0, 0, byte(m.Sequence), byte(r.settings.RouteLifetime / lifetimeUnit)}
	if m.NoPath {
		transit[3] = 0
	}
	if !r.settings.storing {
		transit = append(transit, address(global, m.Parent)...)
	}
	return slices.Concat(base, address(global, r.dodagID()),
		option(targetOption, []byte{0, 8 * addressBytes}, address(global, m.Target)), option(transitOption, transit))
}

// dodagID returns the node whose address names the DODAG.
func (r *Router) dodagID() nodes.ID { return r.network.roots[0].node.ID }

// address returns the IPv6 address that derives from a short one (RFC 6282, 3.2.2).
func address(prefix int, node nodes.ID) []byte {
	if node == nodes.Broadcast {
		return octets.Big(0xff02, 0, 0, 0, 0, 0, 0, allRPLNodes)
	}
	return octets.Big(prefix, 0, 0, 0, 0, 0x00ff, 0xfe00, int(node))
}

// pseudoHeader is what a checksum covers of IPv6's header (RFC 8200, 8.1).
func pseudoHeader(source, destination []byte, protocol, length int) []byte {
	return slices.Concat(source, destination, octets.Big(0, length, 0, protocol))
}
