package channels

import "math"

// powerLaw is LogDistance by table, within a part in 10^10. A large world has millions of links to work out, and a
// logarithm and an exponential for each would take most of a short run.
type powerLaw struct {
	perSquareMetre float64
	octaves        [lawOctaves]float64 // the gain at each power of two
	steps          [lawSteps]struct{ gain, inverse float64 }
	terms          [4]float64 // of the binomial series, from the first power up
}

const (
	lawOctaves  = 64
	lawStepBits = 8
	lawSteps    = 1 << lawStepBits
	// fewestForTable is the number of radios from which the table takes less time to make than it saves.
	fewestForTable = 64
)

func newPowerLaw(l *LogDistance) *powerLaw {
	p, power := &powerLaw{perSquareMetre: 1 / (l.ReferenceM * l.ReferenceM)}, -l.Exponent/2
	for i := range p.octaves {
		p.octaves[i] = l.Gain(math.Ldexp(l.ReferenceM*l.ReferenceM, i), 0)
	}
	for i := range p.steps {
		middle := 1 + (float64(i)+0.5)/lawSteps
		p.steps[i].gain, p.steps[i].inverse = math.Pow(middle, power), 1/middle
	}
	term := 1.0
	for i := range p.terms {
		term *= (power - float64(i)) / float64(i+1)
		p.terms[i] = term
	}
	return p
}

// gain is not ok beyond the table's last octave.
func (p *powerLaw) gain(distanceSquared float64) (_ float64, ok bool) {
	const mantissaBits, one = 52, 1023 << 52
	bits := max(math.Float64bits(distanceSquared*p.perSquareMetre), one) - one
	octave := bits >> mantissaBits
	if octave >= lawOctaves {
		return 0, false
	}
	step, t := &p.steps[bits>>(mantissaBits-lawStepBits)%lawSteps], &p.terms
	x := float64(math.Float64frombits(bits%(1<<mantissaBits)+one)*step.inverse) - 1
	series := 1 + float64(x*t[0]) + float64(x*x*(t[1]+float64(x*(t[2]+float64(x*t[3])))))
	return p.octaves[octave] * step.gain * series, true
}

// gainTo is the gain on the link to a slot, by path loss alone.
func (r *Radio) gainTo(slot int32, distanceSquared float64) float64 {
	m := r.medium
	if m.law != nil {
		if gain, ok := m.law.gain(distanceSquared); ok {
			return gain
		}
	}
	return m.Settings.PathLoss.Gain(distanceSquared, r.linkStream(slot))
}
