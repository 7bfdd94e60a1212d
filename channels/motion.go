package channels

import (
	"math"
	"slices"

	"fogwar/engine"
)

// motion is what the medium keeps once any site moves. Each sender has a list of the radios that are nearly
// within its reach, which holds until some site may have travelled far enough to matter.
type motion struct {
	// No site has travelled further than odometer + topSpeed * (now - since).
	odometer, topSpeed float64
	since              engine.Time

	movers    []candidate
	rests     []Leg // by slot; endless for a radio that does not move, and empty for one that does
	grid      *Grid // of the movers, as they were at gridded on the odometer
	gridded   float64
	positions []Point
	decay     *decay // nil unless the path loss is log-distance
}

// candidate is a receiver whose distance changes.
type candidate struct {
	leg    *Leg
	shadow float64
	slot   int32
}

// A list of candidates reaches further than the signal by this share, within these limits in metres.
const (
	marginShare = 0.25
	leastMargin = 1
	mostMargin  = 1e6
)

// Move starts a site on a leg, which must start now. A site's first leg must come before Seal.
func (m *Medium) Move(s *Site, leg Leg) {
	if m.motion == nil {
		m.motion = new(motion)
	}
	v := m.motion
	v.odometer, v.since, v.topSpeed = v.travelled(leg.Start), leg.Start, max(v.topSpeed, leg.Speed())
	if s.leg == nil {
		s.Position, s.leg = leg.From, new(Leg)
	} else {
		v.odometer += s.leg.At(leg.Start).Distance(leg.From) // a jump
	}
	*s.leg = leg
}

func (v *motion) travelled(now engine.Time) float64 {
	return v.odometer + v.topSpeed*float64(now-v.since)*1e-9
}

func (m *Medium) sealMotion() {
	v := m.motion
	v.rests = make([]Leg, len(m.radios))
	for slot, r := range m.radios {
		if r.site.leg != nil {
			v.movers = append(v.movers, candidate{r.site.leg, 1, r.slot})
		} else {
			v.rests[slot] = Leg{From: r.site.Position, End: engine.Never}
		}
	}
	v.positions = make([]Point, len(v.movers))
	if law, ok := m.Settings.PathLoss.(*LogDistance); ok {
		v.decay = newDecay(law)
	}
	v.regrid(m.engine.Now())
}

func (v *motion) regrid(now engine.Time) {
	// A reading far past every margin expires all lists, and a greater one would only cost precision.
	v.odometer, v.since, v.topSpeed = min(v.travelled(now), v.gridded+10*mostMargin), now, 0
	for i, c := range v.movers {
		v.positions[i], v.topSpeed = c.leg.At(now), max(v.topSpeed, c.leg.Speed())
	}
	v.grid, v.gridded = NewGrid(v.positions), v.odometer
}

// findCandidates brings the list up to date, if it is not.
func (r *Radio) findCandidates(l *links, now engine.Time) {
	m, v := r.medium, r.medium.motion
	if v.travelled(now) < l.expiry {
		return
	}
	margin := min(max(marginShare*l.reach, leastMargin), mostMargin)
	if v.travelled(now)-v.gridded > margin/2 {
		v.regrid(now)
	}
	here, radius, found := r.site.At(now), l.reach+margin, m.candidates[:0]
	v.grid.Within(here, radius+v.travelled(now)-v.gridded, func(place int32, _ float64) {
		found = append(found, v.movers[v.grid.Order[place]])
	})
	if r.site.leg != nil && len(v.movers) < len(m.radios) {
		m.grid.Within(here, radius, func(slot int32, _ float64) {
			if leg := &v.rests[slot]; leg.End == engine.Never {
				found = append(found, candidate{leg, 1, slot})
			}
		})
	}
	n := 0
	for _, c := range found {
		found[n] = c
		if here.DistanceSquared(c.leg.At(now)) <= radius*radius && c.slot != r.slot {
			n++
		}
	}
	kept := found[:n]
	if m.Settings.ShadowingDB > 0 {
		kept = r.shade(kept, l.sent, margin, now)
	}
	m.countLinks(candidateSize * (len(kept) - len(l.candidates)))
	// Two sites close in on each other at up to twice the top speed.
	m.candidates, l.candidates, l.expiry = kept, append(l.candidates[:0], kept...), v.travelled(now)+margin/2
}

// shade gives the candidates their shadowing, and leaves out those that it hides even a margin nearer.
func (r *Radio) shade(candidates []candidate, sent, margin float64, now engine.Time) []candidate {
	m, here, kept := r.medium, r.site.At(now), candidates[:0]
	for _, c := range candidates {
		link, nearest := r.linkStream(c.slot), max(0, here.Distance(c.leg.At(now))-margin)
		if c.shadow = m.shadow(link); round(sent*m.Settings.PathLoss.Gain(nearest*nearest, link)*c.shadow) >= m.faintest {
			kept = append(kept, c)
		}
	}
	return kept
}

// candidateSize is how many links' memory a candidate takes.
const candidateSize = 3

// appendMoving adds the mean signals at the candidates that are now within reach.
// It works in short passes, as a branch on each distance would often be mispredicted.
func (r *Radio) appendMoving(signals []arrival, mean *links, now engine.Time) []arrival {
	m, first := r.medium, len(signals)
	signals = slices.Grow(signals, len(mean.candidates))
	near, n := signals[first:first+len(mean.candidates)], 0
	here, reachSquared := r.site.At(now), mean.reach*mean.reach
	for i := range mean.candidates {
		c := &mean.candidates[i]
		squared := here.DistanceSquared(c.leg.At(now))
		near[n] = arrival{c.shadow, squared, c.slot}
		if squared <= reachSquared {
			n++
		}
	}
	near = near[:n]
	if decay := m.motion.decay; decay != nil {
		for i := range near {
			near[i].signal *= mean.sent * decay.gain(near[i].distanceSquared)
		}
		return signals[:first+n]
	}
	for i := range near {
		a := &near[i]
		a.signal *= mean.sent * m.Settings.PathLoss.Gain(a.distanceSquared, r.linkStream(a.slot))
	}
	return signals[:first+n]
}

// decay is the log-distance law as two tables, over the exponent and the mantissa of the squared distance.
// It is within 0.001 dB of the law, at a tenth of the cost.
type decay struct {
	perSquareMetre float64
	octaves        [128]float64
	steps          [1<<stepBits + 1]float64
}

const stepBits = 8

func newDecay(law *LogDistance) *decay {
	unit := law.ReferenceM * law.ReferenceM
	d := &decay{perSquareMetre: 1 / unit}
	for i := range d.octaves {
		d.octaves[i] = law.Gain(math.Ldexp(unit, i), 0)
	}
	for i := range d.steps {
		d.steps[i] = law.Gain(unit*(1+float64(i)/(1<<stepBits)), 0) / d.octaves[0]
	}
	return d
}

func (d *decay) gain(distanceSquared float64) float64 {
	const mantissaBits, bias, restBits = 52, 1023, 52 - stepBits
	bits := max(math.Float64bits(distanceSquared*d.perSquareMetre), bias<<mantissaBits)
	octave, step := min(bits>>mantissaBits-bias, uint64(len(d.octaves)-1)), bits>>restBits&(1<<stepBits-1)
	rest := float64(int64(bits&(1<<restBits-1))) / (1 << restBits)
	return d.octaves[octave] * (d.steps[step] + float64(rest*(d.steps[step+1]-d.steps[step])))
}
