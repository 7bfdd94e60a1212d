// Package octets helps to lay out the headers of frames and packets, for captures.
package octets

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/gopacket/gopacket"
)

// Big returns the low 16 bits of each value, in network order.
func Big(values ...int) []byte { return words(binary.BigEndian, values) }

// Little is Big with the low byte first.
func Little(values ...int) []byte { return words(binary.LittleEndian, values) }

func words(order binary.AppendByteOrder, values []int) (data []byte) {
	for _, value := range values {
		data = order.AppendUint16(data, uint16(value))
	}
	return data
}

// Checksum is the Internet checksum (RFC 1071) of the parts, one after another.
func Checksum(parts ...[]byte) int {
	return int(gopacket.FoldChecksum(gopacket.ComputeChecksum(slices.Concat(parts...), 0)))
}

// UDPChecksum is Checksum for a datagram and its pseudo-header. It is never 0, which stands for none (RFC 768).
func UDPChecksum(parts ...[]byte) int { return cmp.Or(Checksum(parts...), 0xffff) }
