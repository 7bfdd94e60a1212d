package capture

import (
	"encoding/binary"
	"hash/crc32"

	"fogwar/nodes"
)

// Bits of the frame control field of IEEE 802.15.4.
const (
	wpanData       = 1
	wpanAck        = 2
	wpanAckRequest = 1 << 5
	wpanOnePAN     = 1 << 6
	shortAddress   = 2
	longAddress    = 3

	wpanOverhead     = 11 // header and checksum, with short addresses
	panID            = 0xf06a
	lastShortAddress = 0xfffd
)

func appendWPAN(frame []byte, sender *nodes.Node, f *nodes.Frame) []byte {
	order := binary.LittleEndian
	if f.Class == nodes.Ack {
		frame = append(order.AppendUint16(frame, wpanAck), byte(f.Sequence))
		return order.AppendUint16(frame, kermitCRC(frame))
	}
	control := uint16(wpanData | wpanOnePAN)
	if f.AckRequest {
		control |= wpanAckRequest
	}
	frame = order.AppendUint16(append(frame, 0, 0, byte(f.Sequence)), panID)
	for i, address := range [...]nodes.ID{f.To, f.From} {
		if modeAt := 10 + 4*i; address <= lastShortAddress {
			frame, control = order.AppendUint16(frame, uint16(address)), control|shortAddress<<modeAt
		} else {
			frame, control = order.AppendUint64(frame, uint64(address)), control|longAddress<<modeAt
		}
	}
	order.PutUint16(frame, control)
	frame = appendCompact(frame, sender, f, int(f.Length)-wpanOverhead)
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

// Fields of IEEE 802.11, and of the radiotap header before it.
const (
	wifiData  = 0x08
	wifiAck   = 0xd4
	wifiRetry = 0x08

	wifiOverhead   = 24 + 8 + 4 // header, LLC and checksum
	ackReservation = 314        // microseconds
	etherIPv4      = 0x0800
	etherLocal     = 0x88b5 // for experiments

	// Version, length 14, flags and channel present; the frame ends with its checksum.
	radiotapHeader = "\x00\x00\x0e\x00\x0a\x00\x00\x00\x10\x00"
	radiotapCCK2G  = 0x00a0
	bssid          = "\x02\xf0\x6a\x00\x00\x00"
	snapHeader     = "\xaa\xaa\x03\x00\x00\x00"
)

func appendWiFi(frame []byte, sender *nodes.Node, f *nodes.Frame, retry bool) []byte {
	order, megahertz := binary.LittleEndian, 2407+5*sender.Radio.Channel()
	if sender.Radio.Channel() == 14 {
		megahertz = 2484
	}
	frame = order.AppendUint16(order.AppendUint16(append(frame, radiotapHeader...), uint16(megahertz)), radiotapCCK2G)
	start := len(frame)
	if f.Class == nodes.Ack {
		frame = appendMAC(append(frame, wifiAck, 0, 0, 0), f.To)
	} else {
		frame = appendWiFiData(frame, sender, f, retry)
	}
	return order.AppendUint32(frame, crc32.ChecksumIEEE(frame[start:]))
}

func appendWiFiData(frame []byte, sender *nodes.Node, f *nodes.Frame, retry bool) []byte {
	var flags byte
	var reservation uint16
	if retry {
		flags = wifiRetry
	}
	if f.AckRequest {
		reservation = ackReservation
	}
	frame = binary.LittleEndian.AppendUint16(append(frame, wifiData, flags), reservation)
	frame = append(appendMAC(appendMAC(frame, f.To), f.From), bssid...)
	frame = append(binary.LittleEndian.AppendUint16(frame, f.Sequence<<4), snapHeader...)
	size := int(f.Length) - wifiOverhead
	if routingHeader(sender, f) == udpIPBytes {
		return appendUDP(binary.BigEndian.AppendUint16(frame, etherIPv4), f, size)
	}
	return appendCompact(binary.BigEndian.AppendUint16(frame, etherLocal), sender, f, size)
}

// appendMAC gives node N the locally administered address 02:00 and N.
func appendMAC(frame []byte, node nodes.ID) []byte {
	if node == nodes.Broadcast {
		return append(frame, "\xff\xff\xff\xff\xff\xff"...)
	}
	return binary.BigEndian.AppendUint32(append(frame, 2, 0), uint32(node))
}
