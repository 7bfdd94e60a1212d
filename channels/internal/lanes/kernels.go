package lanes

import (
	"slices"
	"unsafe"
)

// The assembly checks no bounds. These functions size what it writes, and the caller sees to it that each
// Links.Block is an index of the blocks that it passes.

// reserve makes room for a report on that many blocks. The vector kernels write whole blocks, even past a list's end.
func (a *Air) reserve(blocks int) {
	if blocks*Width >= len(a.slots) {
		a.grow(2 * Width * (blocks + 1))
	}
}

func (a *Air) grow(room int) {
	a.slots = make([]int32, room)
	a.signals = make([]float32, room)
	a.released = make([]int32, room)
	a.shortlist = make([]shortlisted, room/Width)
}

// Noticed returns the slots and the signals of the radios that the last kernel has reported, given their number.
func (a *Air) Noticed(n int) (slots []int32, signals []float32) { return a.slots[:n], a.signals[:n] }

// Add adds signals to the totals. It reports the radios whose total is then above the alarm, those of the weak
// blocks first, and returns how many they are.
func (a *Air) Add(s *Sorted) (noticed int) {
	a.reserve(len(s.Weak) + len(s.Strong))
	if vectors {
		return addVectors(a, s.Weak, s.Strong)
	}
	return addPortable(a, s.Weak, s.Strong)
}

// Begin is Add for the start of a frame. It locks the receivers that are free and can take the frame. It also
// reports those that could decode it and are listening, if they are not free or the signal is near the clip.
func (a *Air) Begin(s *Sorted, f *Frame) (noticed int) {
	a.reserve(len(s.Weak) + len(s.Strong))
	if vectors {
		return beginVectors(a, s.Weak, s.Strong, f)
	}
	return beginPortable(a, s.Weak, s.Strong, f)
}

// End undoes Add or Begin, and if the frame is Timed notes when the channel was last busy. It releases the receivers
// that Begin locked and nothing has disturbed, and returns them if the frame is Listed. It reports the others that are
// locked on to it, and those whose total was above the alarm.
func (a *Air) End(s *Sorted, f *Frame) (noticed int, released []int32) {
	a.reserve(len(s.Weak) + len(s.Strong))
	var freed int
	if vectors {
		noticed, freed = endVectors(a, s.Weak, s.Strong, f)
	} else {
		noticed, freed = endPortable(a, s.Weak, s.Strong, f)
	}
	return noticed, a.released[:freed]
}

// Exceed changes nothing. It reports the radios whose total the signals would leave above the limit.
func (a *Air) Exceed(links []Links, limit float64) (noticed int) {
	a.reserve(len(links))
	if vectors {
		return exceedVectors(a, links, limit)
	}
	return exceedPortable(a, links, limit)
}

// Busy returns a bit for each radio that is locked on, is deaf, or finds the total above its threshold.
// It looks at the MaskBlocks blocks from that one on, or as many as there are.
func (a *Air) Busy(block int) uint64 {
	end := min(block+MaskBlocks, len(a.Powers))
	if vectors {
		return busyVectors(&a.Powers[block], &a.Receivers[block], end-block)
	}
	return busyPortable(a, block, end)
}

// roomFor returns a row for each block, and one more, since a register may hold two.
func roomFor(rows []row, links []Links) []row {
	if len(rows) > len(links) {
		return rows
	}
	return make([]row, 2*len(links)+1)
}

// Move appends the mean signals at radios that move, given each link's shadowing. It also returns the squared
// distance of the furthest that is decodable.
func (m *Motion) Move(to, shadows []Links, s *Sender) (_ []Links, furthest float32) {
	first := len(to)
	to = slices.Grow(to, len(shadows))[:first+len(shadows)]
	if !vectors {
		return to, movePortable(to[first:], shadows, m, s)
	}
	m.reserve(shadows)
	return to, moveVectors(to[first:], shadows, m, s)
}

func (m *Motion) reserve(shadows []Links) {
	m.squares, m.gains = roomFor(m.squares, shadows), roomFor(m.gains, shadows)
}

// MoveAndSort is Sort of what Move returns.
func (m *Motion) MoveAndSort(to *Sorted, shadows []Links, s *Sender, limits *Limits) (furthest float32) {
	if !vectors {
		to.Weak, furthest = m.Move(to.Weak[:0], shadows, s)
		to.Sort(to.Weak, limits)
		return furthest
	}
	m.reserve(shadows)
	to.reserve(shadows)
	strongBytes, weakBytes, furthest := moveAndSortVectors(to.Strong, to.Weak, shadows, m, s, limits)
	to.cut(strongBytes, weakBytes)
	return furthest
}

// Apply returns each signal times its link's gain. It reuses the room of to, which may be the links themselves.
func (f *Fade) Apply(to, links []Links, keys [][Width]uint32) []Links {
	to = slices.Grow(to[:0], len(links))[:len(links)]
	if vectors {
		f.rows = roomFor(f.rows, links)
		fadeVectors(to, links, keys, f)
	} else {
		fadePortable(to, links, keys, f)
	}
	return to
}

// Sort rounds signals to whole numbers, leaves out the faint, and puts the rest in place of those that s has.
// They may be its own weak ones.
func (s *Sorted) Sort(from []Links, limits *Limits) {
	s.reserve(from)
	if vectors {
		s.cut(sortVectors(s.Strong, s.Weak, from, limits))
		return
	}
	strong, weak := sortPortable(s.Strong[:len(from)], s.Weak[:len(from)], from, limits)
	s.Strong, s.Weak = s.Strong[:strong], s.Weak[:weak]
}

func (s *Sorted) reserve(links []Links) {
	if min(cap(s.Strong), cap(s.Weak)) < len(links) {
		s.Strong, s.Weak = slices.Grow(s.Strong[:0], len(links)), slices.Grow(s.Weak[:0], len(links))
	}
}

// cut sets the lengths, from the bytes that a vector kernel has filled.
func (s *Sorted) cut(strongBytes, weakBytes int) {
	const size = unsafe.Sizeof(Links{})
	s.Strong = s.Strong[:uintptr(strongBytes)/size]
	s.Weak = s.Weak[:uintptr(weakBytes)/size]
}
