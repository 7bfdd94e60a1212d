package lanes

import (
	"math"
	"math/bits"

	"fogwar/internal/bit"
)

func abs(x float32) float32 { return fromWord(word(x) & math.MaxInt32) }

// linked returns a bit for each lane that has a signal. A branch on each lane would often be mispredicted.
func (l *Links) linked() uint {
	has := func(lane uint) uint { return uint(-(math.Float32bits(l.Signal[lane])&math.MaxInt32)>>31) << lane }
	return has(0) | has(1) | has(2) | has(3) | has(4) | has(5) | has(6) | has(7)
}

func lowest(mask uint) uint { return uint(bits.TrailingZeros(mask)) % Width }

func (l *Links) slot(lane uint) int32 { return l.Block*Width + int32(lane) }

// notice adds a radio to a report of that length, and returns the new length.
func (a *Air) notice(noticed int, l *Links, lane uint) int {
	a.slots[noticed], a.signals[noticed] = l.slot(lane), l.Signal[lane]
	return noticed + 1
}

// change adds signals to the totals, or with a sign of -1 takes them off. It extends a report, as notice does.
// In a flood no branch on a lane's alarm can be predicted, so the signs of differences make a mask.
func (a *Air) change(noticed int, links []Links, sign float64) int {
	for i := range links {
		l := &links[i]
		p := &a.Powers[l.Block]
		alarmed := func(lane uint) uint {
			before := p.Total[lane]
			after := before + sign*float64(abs(l.Signal[lane]))
			p.Total[lane] = after
			signs := math.Float64bits(p.Alarm[lane]-before) | math.Float64bits(p.Alarm[lane]-after)
			return uint(signs>>63) << lane
		}
		mask := alarmed(0) | alarmed(1) | alarmed(2) | alarmed(3) | alarmed(4) | alarmed(5) | alarmed(6) | alarmed(7)
		for ; mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			a.notice(noticed, l, lane)
			noticed += bit.Of(l.Signal[lane] != 0) // or the next one takes its place
		}
	}
	return noticed
}

func addPortable(a *Air, weak, strong []Links) (noticed int) {
	return a.change(a.change(0, weak, 1), strong, 1)
}

func beginPortable(a *Air, weak, strong []Links, f *Frame) (noticed int) {
	noticed = a.change(0, weak, 1)
	for i := range strong {
		l := &strong[i]
		p, rx := &a.Powers[l.Block], &a.Receivers[l.Block]
		for mask := l.linked(); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			signal, state := float64(abs(l.Signal[lane])), rx.State[lane]
			p.Total[lane] += signal
			decodable, free := l.Signal[lane] >= rx.Sensitivity[lane], state&f.Heeded == 0
			switch {
			case decodable && free && p.Total[lane] <= float64(signal*f.LockFactor)-f.Noise:
				rx.State[lane] |= f.Lock
				rx.Signal[lane] = l.Signal[lane]
				p.Alarm[lane] = f.LeastAlarm
				if clean := float64(signal*f.CleanFactor) - f.Noise; clean > f.LeastAlarm {
					p.Alarm[lane] = clean
				}
			case p.Total[lane] > p.Alarm[lane],
				decodable && state&(Locked|Deaf) == 0 && (!free || l.Signal[lane] >= NearClip):
				noticed = a.notice(noticed, l, lane)
			}
		}
	}
	return noticed
}

func endPortable(a *Air, weak, strong []Links, f *Frame) (noticed, released int) {
	if f.Timed {
		noticed, released = a.release(0, 0, weak, f)
	} else {
		noticed = a.change(0, weak, -1) // when the channel fell quiet matters to no one
	}
	return a.release(noticed, released, strong, f)
}

// release extends a report, and the list of the released.
func (a *Air) release(noticed, released int, links []Links, f *Frame) (int, int) {
	for i := range links {
		l := &links[i]
		p, rx := &a.Powers[l.Block], &a.Receivers[l.Block]
		for mask := l.linked(); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			before := p.Total[lane]
			p.Total[lane] -= float64(abs(l.Signal[lane]))
			if f.Timed && before > rx.BusyAbove[lane] {
				rx.QuietSince[lane] = max(rx.QuietSince[lane], f.End)
			}
			switch state := rx.State[lane]; {
			case before <= p.Alarm[lane] && state&f.Heeded == f.Whole:
				rx.State[lane] &^= f.Lock
				if f.Timed {
					rx.QuietSince[lane] = max(rx.QuietSince[lane], f.Reserved)
				}
				p.Alarm[lane] = NoAlarm
				if f.Listed {
					a.released[released] = l.slot(lane)
					released++
				}
			case before > p.Alarm[lane] || state>>FlagBits == f.Lock>>FlagBits:
				noticed = a.notice(noticed, l, lane)
			}
		}
	}
	return noticed, released
}

func exceedPortable(a *Air, links []Links, limit float64) (noticed int) {
	for i := range links {
		l := &links[i]
		for lane, total := range &a.Powers[l.Block].Total {
			if signal := l.Signal[lane]; total+float64(abs(signal)) > limit && signal != 0 {
				noticed = a.notice(noticed, l, uint(lane))
			}
		}
	}
	return noticed
}

// BusyBit is one radio's bit of Busy. Floats of 0 or more order as their bits do, so signs stand in for branches.
func (a *Air) BusyBit(slot int32) uint64 {
	block, lane := uint32(slot)/Width, uint32(slot)%Width
	rx := &a.Receivers[block]
	loud := math.Float64bits(rx.BusyAbove[lane]) - math.Float64bits(a.Powers[block].Total[lane])
	return (loud | -uint64(rx.State[lane]&(Locked|Deaf))) >> 63
}

func busyPortable(a *Air, first, end int) (busy uint64) {
	for place := range (end - first) * Width {
		busy |= a.BusyBit(int32(first*Width+place)) << place
	}
	return busy
}
