package radio

import (
	"encoding/binary"
	"hash/crc32"
	"net"
	"slices"

	"fogwar/engine"
	"fogwar/internal/octets"
	"fogwar/nodes"
	"fogwar/nodes/mac"
)

const (
	radiotapLinkType = 127
	bssid            = "\x02\xf0\x6a\x00\x00\x00"
	snapHeader       = "\xaa\xaa\x03\x00\x00\x00" // up to its EtherType (RFC 1042)
)

// Values of the frame control field.
const (
	wifiData  = 0x0008
	wifiAck   = 0x00d4
	wifiRetry = 0x0800
)

func encodeWiFi(f *nodes.Frame, retry, channel int, payload nodes.Payload) []byte {
	frame := wifiFrame(f, retry, payload)
	return binary.LittleEndian.AppendUint32(append(radiotap(channel), frame...), crc32.ChecksumIEEE(frame))
}

// radiotap returns a header with two fields: the flags, and the channel.
func radiotap(channel int) []byte {
	const (
		length, present = 14, 1<<1 | 1<<3
		endsInChecksum  = 0x10
		cckAt2GHz       = 0x00a0
	)
	megahertz := 2407 + 5*channel
	if channel == 14 {
		megahertz = 2484
	}
	return octets.Little(0, length, present, 0, endsInChecksum, megahertz, cckAt2GHz)
}

func wifiFrame(f *nodes.Frame, retry int, payload nodes.Payload) []byte {
	if f.Class == nodes.Ack {
		return append(octets.Little(wifiAck, 0), hardwareAddress(f.To)...)
	}
	control, duration := wifiData, 0
	if retry > 0 {
		control |= wifiRetry
	}
	if f.AckRequest {
		duration = int((mac.SIFS + ackAirtime) / engine.Microsecond)
	}
	return slices.Concat(
		octets.Little(control, duration),
		hardwareAddress(f.To),
		hardwareAddress(f.From),
		[]byte(bssid),
		octets.Little(int(f.Sequence)<<4),
		[]byte(snapHeader),
		octets.Big(int(payload.EtherType)),
		payload.Bytes,
	)
}

// hardwareAddress gives node N the locally administered address 02:00 and N.
func hardwareAddress(node nodes.ID) net.HardwareAddr {
	if node == nodes.Broadcast {
		return net.HardwareAddr{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}
	}
	return binary.BigEndian.AppendUint32([]byte{2, 0}, uint32(node))
}
