package lanes

import (
	"math"
	"slices"

	"fogwar/internal/bit"
)

// Minimax polynomials on [0, 1), from the first power up: of log2(1+x) to 1.5e-5, and of 2^x - 1 to 3e-6 of 2^x.
var (
	logTerms = [5]float32{1.44196561, -0.70966276, 0.41759558, -0.196269375, 0.0463852451}
	expTerms = [4]float32{0.693044844, 0.241280209, 0.0522424652, 0.0134266898}
)

// horner is one step of a polynomial, rounded as the vector kernels round it.
func horner(sum, term, x float32) float32 { return float32((sum + term) * x) }

func log2(x float32) float32 {
	t := &logTerms
	f := fromWord(word(x)&(1<<mantissaBits-1)|bias<<mantissaBits) - 1
	sum := horner(horner(horner(horner(float32(t[4]*f), t[3], f), t[2], f), t[1], f), t[0], f)
	return sum + float32(word(x)>>mantissaBits-bias)
}

// exp2 takes a value of 0 or more.
func exp2(x float32) float32 {
	t, whole := &expTerms, int32(x)
	f := x - float32(whole)
	sum := horner(horner(horner(float32(t[3]*f), t[2], f), t[1], f), t[0], f) + 1
	return fromWord(word(sum) + (whole-LogOffset)<<mantissaBits)
}

// word returns a float's bits. Those of 0 or more order as the floats do, and whole numbers compare with no branch.
func word(x float32) int32 { return int32(math.Float32bits(x)) }

func fromWord(w int32) float32 { return math.Float32frombits(uint32(w)) }

// reach lists the radios in reach, so that the others in their blocks cost no logarithm.
func (m *Motion) reach(shadows []Links, s *Sender) []reached {
	room := Width * len(shadows)
	list, n := slices.Grow(m.reached[:0], room)[:room], 0
	x, y := s.X, s.Y
	z, seconds := s.Z, s.Seconds
	level, most := s.Level, s.ReachSquared
	for i := range shadows {
		leg := &m.Legs[shadows[i].Block]
		for lane := range Width {
			dx := float64(leg.VX[lane]*seconds) + leg.X[lane] - x
			dy := float64(leg.VY[lane]*seconds) + leg.Y[lane] - y
			square := float64(dx*dx) + float64(dy*dy)
			if !level {
				dz := float64(leg.VZ[lane]*seconds) + leg.Z[lane] - z
				square += float64(dz * dz)
			}
			list[n].place, list[n].square = uint32(i*Width+lane), float32(square)
			n += bit.Of(float32(square) <= most)
		}
	}
	m.reached = list
	return list[:n]
}

func (s *Sender) alongLines(list []reached) {
	for i := range list {
		list[i].log = log2(list[i].square)
	}
	for i := range list {
		log := list[i].log
		least := min(word(float32(log*s.NearSlope)+s.Near), word(float32(log*s.FarSlope)+s.Far), word(s.Most))
		list[i].log = fromWord(max(least, 0))
	}
}

func (s *Sender) onDisk(list []reached) {
	for i, r := range list {
		list[i].log = s.Ring
		if r.square <= s.RangeSquared {
			list[i].log = float32(float32(math.Sqrt(float64(r.square)))*s.Slope) + s.Centre
		}
	}
}

// movePortable has several short loops, so that the processor can overlap the radios.
func movePortable(to, shadows []Links, m *Motion, s *Sender) (furthest float32) {
	list := m.reach(shadows, s)
	if s.Disk {
		s.onDisk(list)
	} else {
		s.alongLines(list)
	}
	for i := range shadows {
		to[i] = Links{Block: shadows[i].Block}
	}
	var furthestWord int32
	for _, r := range list {
		i, lane := r.place/Width, r.place%Width
		signal := exp2(r.log) * shadows[i].Signal[lane]
		to[i].Signal[lane] = signal
		furthestWord = max(furthestWord, word(r.square)&^((word(signal)-word(s.Decodable))>>31))
	}
	return fromWord(furthestWord)
}

// draw returns the random bits of the link with that key, in its present coherence time.
func (f *Fade) draw(key uint32) uint32 {
	turned := uint32((int64(f.Turned) - int64(int32(key))) >> 63)
	hash := key ^ f.Present&^turned ^ f.Next&turned
	hash = (hash ^ hash>>16) * firstMultiplier
	hash = (hash ^ hash>>15) * secondMultiplier
	return hash ^ hash>>16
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
		keys := &keys[l.Block]
		for mask := l.linked(); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			l.Signal[lane] *= f.Gains[FadeIndex(f.draw(f.Key+keys[lane]))]
		}
	}
}

// roundAndClip makes a signal's size a whole number. It takes and returns a float's word.
func roundAndClip(size int32) int32 {
	const rounder = 1 << mantissaBits // from which a float32 has no fraction
	if rounded := word(fromWord(size) + rounder - rounder); size < word(rounder) {
		size = rounded
	}
	return min(size, word(MaxSignal))
}

func sortPortable(strong, weak, from []Links, limits *Limits) (strongCount, weakCount int) {
	floor := word(limits.Floor)
	for i := range from {
		l := &from[i]
		size := func(lane int) int32 { return word(l.Signal[lane]) & math.MaxInt32 }
		greatest := roundAndClip(max(size(0), size(1), size(2), size(3), size(4), size(5), size(6), size(7)))
		var to *Links
		switch {
		case greatest < floor:
			continue
		case greatest >= word(limits.Strong):
			to = &strong[strongCount]
			strongCount++
		default:
			to = &weak[weakCount]
			weakCount++
		}
		to.Block = l.Block
		for lane, signal := range &l.Signal {
			rounded := roundAndClip(size(lane))
			faint := (rounded - floor) >> 31
			to.Signal[lane] = fromWord((rounded | word(signal)&math.MinInt32) &^ faint)
		}
	}
	return strongCount, weakCount
}
