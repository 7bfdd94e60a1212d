package octets_test

import (
	"testing"

	"fogwar/internal/octets"
)

func TestAChecksumOfZeroIsSentAsOnesOnlyByUDP(t *testing.T) {
	data := octets.Big(0xff00, 0x00ff)
	if plain, udp := octets.Checksum(data), octets.UDPChecksum(data); plain != 0 || udp != 0xffff {
		t.Errorf("the checksum is %#x, and UDP's %#x", plain, udp)
	}
}
