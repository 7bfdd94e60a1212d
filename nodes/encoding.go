package nodes

import (
	"encoding"
	"encoding/binary"
)

// FrameEncoder is a Link whose frames have a standard form, and so can be written to a packet capture.
type FrameEncoder interface {
	FrameFormat() FrameFormat
	// EncodeFrame returns the frame as it is on the air, around its payload. Retries count from 1.
	EncodeFrame(f *Frame, retry int, payload Payload) []byte
}

// FrameFormat describes a link's frames.
type FrameFormat struct {
	LinkType  uint16 // as tcpdump.org numbers them
	Overhead  int    // bytes of a data frame that are not payload
	EtherType bool   // whether a frame says which protocol its payload is
}

// Payload is what a frame carries.
type Payload struct {
	EtherType uint16
	Bytes     []byte
}

// PacketEncoder is a Router whose packets and messages have a standard form. Without it they get CompactPayload.
type PacketEncoder interface {
	// EncodePacket returns the payload of a routed packet or of a routing message, which must fill the frame.
	EncodePacket(f *Frame, format FrameFormat) (Payload, error)
}

const (
	etherLocal = 0x88b5 // for experiments
	// notLoWPAN opens a payload that no decoder of 6LoWPAN or ZigBee takes for its own (RFC 4944, 5.1).
	notLoWPAN = 0x3f
)

// TimeToLive returns what is left of 255 hops.
func (p *Packet) TimeToLive() byte { return byte(max(1, 255-p.Hops)) }

// CompactPayload returns a payload in fogwar's own form: a routing header of that size, if any, and then the body.
func (f *Frame) CompactPayload(format FrameFormat, headerBytes int, ttl byte) (Payload, error) {
	data := []byte{notLoWPAN}
	if headerBytes > 0 {
		addresses := uint64(f.Source&0xffffff)<<24 | uint64(f.Destination&0xffffff)
		data = binary.BigEndian.AppendUint64(nil, notLoWPAN<<56|uint64(ttl)<<48|addresses)
		data = resize(data, headerBytes)
	}
	data, err := f.AppendBody(data, int(f.Length)-format.Overhead)
	return Payload{etherLocal, data}, err
}

// AppendBody adds the frame's body, and then cuts the data to that length or pads it with zeros. A body that is no
// encoding.BinaryAppender is written as the packet's number, and a digest that changes if it is altered.
func (f *Frame) AppendBody(data []byte, length int) ([]byte, error) {
	if body, ok := f.Body.(encoding.BinaryAppender); ok {
		data, err := body.AppendBinary(data)
		return resize(data, length), err
	}
	data = binary.BigEndian.AppendUint32(data, uint32(f.Number))
	data = binary.BigEndian.AppendUint32(data, f.Digest)
	return resize(data, length), nil
}

func resize(data []byte, length int) []byte {
	return append(data, make([]byte, max(0, length-len(data)))...)[:length]
}
