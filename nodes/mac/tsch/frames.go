package tsch

import (
	"encoding/binary"
	"math"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/radio"
)

// beacon is the body of an enhanced beacon.
type beacon struct {
	asn        int64
	joinMetric int
}

// The bytes of the information elements in each kind of frame.
const (
	ackElementBytes    = 4
	beaconElementBytes = 30
)

// The elements' descriptors, which hold their identifiers and lengths.
const (
	timeCorrectionIE    = 0x1e<<7 | 2
	headerTerminationIE = 0x7e << 7
	mlmeIE              = 1<<15 | 1<<11 | (beaconElementBytes - 4)
	synchronisationIE   = 0x1a<<8 | 6
	timeslotIE          = 0x1c<<8 | 1
	channelHoppingIE    = 1<<15 | 0x9<<11 | 1
	slotframeAndLinkIE  = 0x1b<<8 | 10
)

// commonCellOptions are transmit, receive, shared and timekeeping.
const commonCellOptions = 0x0f

// EncodeFrame implements nodes.FrameEncoder.
func (l *link) EncodeFrame(f *nodes.Frame, _ int, payload nodes.Payload) []byte {
	const enhanced = radio.WPAN2015 | radio.WPANElements
	switch {
	case f.Class == nodes.Ack:
		const twelveBits = 1<<12 - 1
		elements := binary.LittleEndian.AppendUint16(nil, timeCorrectionIE)
		elements = binary.LittleEndian.AppendUint16(elements, uint16(l.correction/engine.Microsecond)&twelveBits)
		return radio.WPANFrame(f, radio.WPANAck|enhanced, elements)
	case f.Flow == l.network.beacon:
		return radio.WPANFrame(f, radio.WPANBeacon|enhanced, l.beaconElements())
	}
	return radio.WPANFrame(f, radio.WPANData|radio.WPAN2015, payload.Bytes)
}

// beaconElements are those of RFC 8180, A.1. They announce the common cell.
func (l *link) beaconElements() []byte {
	order := binary.LittleEndian
	b := order.AppendUint16(nil, headerTerminationIE)
	b = order.AppendUint16(b, mlmeIE)
	b = order.AppendUint16(b, synchronisationIE)
	b = order.AppendUint32(b, uint32(l.beacon.asn))
	b = append(b, byte(l.beacon.asn>>32), byte(min(l.beacon.joinMetric, math.MaxUint8)))
	b = append(order.AppendUint16(b, timeslotIE), 0)
	b = append(order.AppendUint16(b, channelHoppingIE), 0)
	b = append(order.AppendUint16(b, slotframeAndLinkIE), 1, 0) // one slotframe, and its handle
	b = order.AppendUint16(b, uint16(l.listening.lengths[common]))
	b = append(b, 1) // one cell
	b = order.AppendUint16(b, uint16(commonCell().slot))
	b = order.AppendUint16(b, commonOffset)
	return append(b, commonCellOptions)
}
