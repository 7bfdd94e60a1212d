package lanes

import (
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"
	"unsafe"
)

// fenced returns a copy that ends where a forbidden page begins.
func fenced[T any](t *testing.T, from []T) []T {
	page, size := os.Getpagesize(), len(from)*int(unsafe.Sizeof(from[0]))
	end := (size/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, end+2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	if err := syscall.Mprotect(memory[end:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	to := unsafe.Slice((*T)(unsafe.Pointer(&memory[end-size])), len(from))
	copy(to, from)
	return to
}

// Lists grow by one block at a time, so that each room is also used at its tightest.
func TestKernelsStayWithinTheirRoom(t *testing.T) {
	withEachSet(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 3))
		air, motion := &Air{}, &Motion{}
		fade := &Fade{Gains: (*[2 * FadeHalf]float32)(fenced(t, make([]float32, 2*FadeHalf)))}
		for n := range 70 {
			links, keys := fenced(t, make([]Links, n)), fenced(t, make([][Width]uint32, n))
			air.Powers, air.Receivers = fenced(t, make([]Powers, n)), fenced(t, make([]Receivers, n))
			for i := range links {
				links[i] = Links{[Width]float32(slices.Repeat([]float32{5}, Width)), int32(i)}
				for lane := range Width {
					keys[i][lane] = random.Uint32()
				}
			}
			air.reserve(n)
			air.slots, air.signals = fenced(t, air.slots), fenced(t, air.signals)
			air.released, air.shortlist = fenced(t, air.released), fenced(t, air.shortlist)
			f := &Frame{LockFactor: 2, CleanFactor: 2, Timed: true, Listed: true, Lock: Locked, Whole: Locked, Heeded: ^State(0)}
			strong, both := &Sorted{Strong: links}, &Sorted{Weak: links[:n/2], Strong: links[n/2:]}
			exceeding, added := air.Exceed(links, 0), air.Add(both)
			air.End(both, f)
			untimed := &Frame{Whole: ^State(0), Heeded: ^State(0)}
			if begun := air.Begin(&Sorted{Weak: links}, untimed); begun != n*Width {
				t.Fatalf("%d blocks: %d weak signals reported", n, begun)
			}
			air.End(&Sorted{Weak: links}, untimed)
			air.Begin(strong, f)
			if _, released := air.End(strong, f); exceeding != n*Width || added != n*Width || len(released) != n*Width {
				t.Fatalf("%d blocks: %d exceed, %d added, %d released", n, exceeding, added, len(released))
			}
			for block := range n {
				air.Busy(block)
			}

			motion.Legs = fenced(t, make([]Legs, n))
			motion.squares, motion.gains = fenced(t, roomFor(motion.squares, links)), fenced(t, roomFor(motion.gains, links))
			motion.Move(fenced(t, links)[:0], links, &Sender{})
			fade.rows = fenced(t, roomFor(fade.rows, links))
			fade.Apply(fenced(t, links), links, keys)
			for _, limits := range []Limits{{1, 2}, {1, 9}, {9, 9}} {
				(&Sorted{fenced(t, links), fenced(t, links)}).Sort(links, &limits)
				everywhere := &Sender{Most: LogOffset, Near: LogOffset, Far: LogOffset}
				motion.MoveAndSort(&Sorted{fenced(t, links), fenced(t, links)}, links, everywhere, &limits)
			}
		}
	})
}
