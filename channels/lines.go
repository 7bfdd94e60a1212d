package channels

import (
	"math"

	"fogwar/channels/internal/lanes"
	"fogwar/engine/portable"
)

// lines is a law of path loss whose gain is the least of most, near * d^(2 * nearSlope) and far * d^(2 * farSlope).
type lines struct{ most, near, nearSlope, far, farSlope float64 }

// linesOf returns the law in that form, if it has one.
func linesOf(law PathLoss) (lines, bool) {
	switch l := law.(type) {
	case *LogDistance:
		most := FromDB(-l.ReferenceLossDB)
		atOneMetre := most * portable.Exp(l.Exponent*portable.Log(l.ReferenceM))
		return lines{most, atOneMetre, -l.Exponent / 2, atOneMetre, -l.Exponent / 2}, true
	case *FreeSpace:
		atOneMetre := l.unitDistance() * l.unitDistance()
		return lines{1, atOneMetre, -1, atOneMetre, -1}, true
	case *TwoRay:
		heights := l.AntennaHeightM * l.AntennaHeightM
		return lines{1, l.unitDistance() * l.unitDistance(), -1, heights * heights, -2}, true
	}
	return lines{}, false
}

// logOf returns the logarithm of a signal, as the kernel takes it.
func logOf(signal level) float32 {
	return float32(float64(portable.Log(signal)*math.Log2E) + lanes.LogOffset)
}

// sender returns the law for a transmit power, as the kernel takes it.
func (l lines) sender(sent level, reach float64) lanes.Sender {
	log := func(gain float64) float32 { return logOf(sent * gain) }
	return lanes.Sender{
		Most:         min(log(l.most), 100), // far above the clip, and short of overflow
		Near:         log(l.near),
		NearSlope:    float32(l.nearSlope),
		Far:          log(l.far),
		FarSlope:     float32(l.farSlope),
		ReachSquared: float32(reach * reach),
	}
}
