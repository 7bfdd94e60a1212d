package traces

import (
	"fmt"
	"math/bits"

	"fogwar/engine"
)

// Fingerprint is a Sink that hashes the discrete facts of a run. It tells runs apart; it does not resist forgery.
type Fingerprint struct {
	state uint64
	names []uint64 // of each type, so that the order of declaration does not matter; 0 if left out
}

// Consume implements Sink.
func (f *Fingerprint) Consume(b Block) error {
	for _, t := range b.Types[len(f.names):] {
		name := uint64(engine.Stream(0).Named(t.Owner).Named(t.Name))
		if t.Optional {
			name = 0
		}
		f.names = append(f.names, name)
	}
	state := f.state
	for i := range b.Events {
		e := &b.Events[i]
		name := f.names[e.Type]
		if name == 0 {
			continue
		}
		nodes := uint64(uint32(e.Node))<<32 | uint64(uint32(e.Peer))
		facts := fold(uint64(e.Time)^0xa0761d6478bd642f, name) +
			fold(nodes^0xe7037ed1a0b428db, uint64(e.Packet)^0x8ebc6af09c88c6e3) +
			fold(uint64(e.A)^0x589965cc75374cc3, uint64(e.B)^0x1d8e4e27c47d124f)
		state = bits.RotateLeft64(state^facts, 29) * 0x9e3779b97f4a7c15
	}
	f.state = state
	return nil
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// String returns the hash in hexadecimal.
func (f *Fingerprint) String() string { return fmt.Sprintf("%016x", f.state) }
