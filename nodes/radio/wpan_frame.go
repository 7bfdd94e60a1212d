package radio

import (
	"encoding/binary"

	"fogwar/nodes"
	"fogwar/nodes/mac"
)

// wpanLinkType is IEEE 802.15.4 with its checksum.
const wpanLinkType = 195

// Bits of the frame control field.
const (
	WPANBeacon   = 0
	WPANData     = 1
	WPANAck      = 2
	WPANElements = 1 << 9 // the payload starts with information elements
	WPAN2015     = 2 << 12

	wpanSecured    = 1 << 3
	wpanAckRequest = 1 << 5
	wpanOnePAN     = 1 << 6
	wpan2006       = 1 << 12 // the first version with this security header
	shortAddress   = 2
	longAddress    = 3
)

const (
	panID            = 0xf06a
	lastShortAddress = 0xfffd
)

func encodeWPAN(f *nodes.Frame, _, _ int, payload nodes.Payload) []byte {
	if f.Class == nodes.Ack {
		frame := []byte{WPANAck, 0, byte(f.Sequence)}
		return binary.LittleEndian.AppendUint16(frame, kermitCRC(frame))
	}
	return WPANFrame(f, WPANData, payload.Bytes)
}

// WPANFrame returns an IEEE 802.15.4 frame with addresses. Control has its type, and may have its version and
// WPANElements.
func WPANFrame(f *nodes.Frame, control uint16, payload []byte) []byte {
	order := binary.LittleEndian
	frame := []byte{0, 0, byte(f.Sequence)}
	if control&WPAN2015 == 0 || min(f.To, f.From) <= lastShortAddress { // else that version would have no PAN at all
		control |= wpanOnePAN
	}
	if f.AckRequest {
		control |= wpanAckRequest
	}
	frame = order.AppendUint16(frame, panID)
	for i, address := range [...]nodes.ID{f.To, f.From} {
		modeAt := 10 + 4*i
		if address <= lastShortAddress {
			frame = order.AppendUint16(frame, uint16(address))
			control |= shortAddress << modeAt
		} else {
			frame = order.AppendUint64(frame, uint64(address))
			control |= longAddress << modeAt
		}
	}
	level := mac.SecurityLevel(f.Security.Level)
	if level > 0 {
		control |= wpanSecured
		if control&WPAN2015 == 0 {
			control |= wpan2006
		}
		frame = order.AppendUint32(append(frame, byte(level)), f.Security.Counter)
	}
	order.PutUint16(frame, control)
	frame = append(frame, payload...)
	frame = append(frame, make([]byte, level.TagBytes())...) // no cipher is run
	return order.AppendUint16(frame, kermitCRC(frame))
}

// kermitCRC is the ITU-T's 16-bit checksum, least significant bit first, a byte at a time.
func kermitCRC(data []byte) (crc uint16) {
	for _, b := range data {
		x := b ^ byte(crc)
		x ^= x << 4
		crc = (uint16(x)<<8 | crc>>8) ^ uint16(x>>4) ^ uint16(x)<<3
	}
	return crc
}
