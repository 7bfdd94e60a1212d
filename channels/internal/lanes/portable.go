package lanes

import (
	"math"
	"math/bits"
)

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// linked returns a bit for each lane that has a signal. A branch on each lane would often be mispredicted.
func (l *Links) linked() uint {
	bit := func(lane uint) uint { return uint(-(math.Float32bits(l.Signal[lane])&math.MaxInt32)>>31) << lane }
	return bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7)
}

func lowest(mask uint) uint { return uint(bits.TrailingZeros(mask)) % Width }

func (l *Links) slot(lane uint) int32 { return l.Block*Width + int32(lane) }

// notice adds a radio to a report of that length, and returns the new length.
func (a *Air) notice(noticed int, l *Links, lane uint) int {
	a.slots[noticed], a.signals[noticed] = l.slot(lane), l.Signal[lane]
	return noticed + 1
}

// change adds signals to the totals, or with a sign of -1 takes them off. It extends a report, as notice does.
func (a *Air) change(noticed int, links []Links, sign float64) int {
	for i := range links {
		l := &links[i]
		p := &a.Powers[l.Block]
		for lane := range uint(Width) {
			before := p.Total[lane]
			after := before + sign*float64(abs(l.Signal[lane]))
			p.Total[lane] = after
			if alarm := p.Alarm[lane]; (before > alarm || after > alarm) && after != before {
				noticed = a.notice(noticed, l, lane)
			}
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

// Minimax polynomials on [0, 1), from the first power up: of log2(1+x) to 1.5e-5, and of 2^x - 1 to 3e-6 of 2^x.
var (
	logTerms = [5]float32{1.44196561, -0.70966276, 0.41759558, -0.196269375, 0.0463852451}
	expTerms = [4]float32{0.693044844, 0.241280209, 0.0522424652, 0.0134266898}
)

// horner is one step of a polynomial, rounded as the vector kernels round it.
func horner(sum, term, x float32) float32 { return float32((sum + term) * x) }

// log2 and exp2 take a whole block, so that the processor can overlap the lanes.
func log2(block *[Width]float32) {
	t := logTerms
	for lane, x := range block {
		f := math.Float32frombits(math.Float32bits(x)&(1<<mantissaBits-1)|bias<<mantissaBits) - 1
		sum := horner(horner(horner(horner(float32(t[4]*f), t[3], f), t[2], f), t[1], f), t[0], f)
		block[lane] = sum + float32(word(x)>>mantissaBits-bias)
	}
}

// exp2 takes values of 0 or more.
func exp2(block *[Width]float32) {
	t := expTerms
	for lane, x := range block {
		whole := int32(x)
		f := x - float32(whole)
		sum := horner(horner(horner(float32(t[3]*f), t[2], f), t[1], f), t[0], f) + 1
		block[lane] = math.Float32frombits(math.Float32bits(sum) + uint32((whole-LogOffset)<<mantissaBits))
	}
}

// word returns a float's bits. Those of 0 or more order as the floats do, and whole numbers compare with no branch.
func word(x float32) int32 { return int32(math.Float32bits(x)) }

func movePortable(to, shadows []Links, legs []Legs, s *Sender) (furthest float32) {
	var furthestWord int32
	for i := range shadows {
		leg := &legs[shadows[i].Block]
		var squares [Width]float32
		nearest := int32(math.MaxInt32)
		for lane := range Width {
			dx := float64(leg.VX[lane]*s.Seconds) + leg.X[lane] - s.X
			dy := float64(leg.VY[lane]*s.Seconds) + leg.Y[lane] - s.Y
			dz := float64(leg.VZ[lane]*s.Seconds) + leg.Z[lane] - s.Z
			squares[lane] = float32(float64(dx*dx) + float64(dy*dy) + float64(dz*dz))
			nearest = min(nearest, word(squares[lane]))
		}
		to[i] = Links{Block: shadows[i].Block}
		if nearest > word(s.ReachSquared) {
			continue
		}
		logs := squares
		log2(&logs)
		for lane, log := range &logs {
			least := min(word(float32(log*s.NearSlope)+s.Near), word(float32(log*s.FarSlope)+s.Far), word(s.Most))
			logs[lane] = math.Float32frombits(uint32(max(least, 0)))
		}
		exp2(&logs)
		for lane, gain := range &logs {
			square := word(squares[lane])
			signal := word(gain*shadows[i].Signal[lane]) &^ ((word(s.ReachSquared) - square) >> 31)
			to[i].Signal[lane] = math.Float32frombits(uint32(signal))
			furthestWord = max(furthestWord, square&^((signal-word(s.Decodable))>>31))
		}
	}
	return math.Float32frombits(uint32(furthestWord))
}

// Gain returns the gain of a link with that key.
func (f *Fade) Gain(key uint32) float32 {
	turned := uint32((int64(f.Turned) - int64(int32(key))) >> 63)
	hash := key ^ f.Present&^turned ^ f.Next&turned
	hash = (hash ^ hash>>16) * firstMultiplier
	hash = (hash ^ hash>>15) * secondMultiplier
	return f.Gains[FadeIndex(hash^hash>>16)]
}

// FadeIndex returns the place in a table of gains of 32 random bits. The lowest picks the half.
func FadeIndex(draw uint32) uint32 {
	const dropped = mantissaBits - FadeStepBits
	step := math.Float32bits(float32(int32(max(draw>>1, leastDraw))))>>dropped - math.Float32bits(leastDraw)>>dropped
	return min(step, FadeHalf-1) + draw&1*FadeHalf
}

func fadePortable(to, links []Links, keys [][Width]uint32, f *Fade) {
	copy(to, links)
	for i := range to {
		l := &to[i]
		for mask := l.linked(); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			l.Signal[lane] *= f.Gain(f.Key + keys[l.Block][lane])
		}
	}
}

func sortPortable(strong, weak, from []Links, limits *Limits) (strongCount, weakCount int) {
	for _, l := range from {
		var greatest int32
		for lane, signal := range &l.Signal {
			const rounder = 1 << 52 // adding it leaves a float64 no fraction
			size := min(word(float32(float64(abs(signal))+rounder-rounder)), word(MaxSignal))
			kept := ^((size - word(limits.Floor)) >> 31)
			l.Signal[lane] = math.Float32frombits(uint32((size | word(signal)&math.MinInt32) & kept))
			greatest = max(greatest, size&kept)
		}
		switch {
		case greatest >= word(limits.Strong):
			strong[strongCount] = l
			strongCount++
		case greatest > 0:
			weak[weakCount] = l
			weakCount++
		}
	}
	return strongCount, weakCount
}
