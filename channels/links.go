package channels

import (
	"fmt"
	"math"
	"slices"

	"fogwar/engine"
)

// MaxLinks bounds the pairs of radios that hear each other, and so the memory of a dense world.
const MaxLinks = 200_000_000

// links is who a transmission reaches, and how strongly. It must not change while one is using it.
type links struct {
	powerDBm float64
	strong   []strongLink
	weak     []weakLink
	flight   engine.Time // of light to the furthest receiver that can decode
}

// strongLink reaches a receiver at or above its sensitivity.
type strongLink struct {
	signal level
	simple level // the modem's simpleTotal
	slot   int32
}

// weakLink only interferes. There are ten times as many, so it is small.
type weakLink struct {
	signal uint32
	slot   int32
}

// keptPowers is how many transmit powers a radio keeps links for.
const keptPowers = 8

// LinkStream returns the stream of a pair of sites, the same in both directions.
func (m *Medium) LinkStream(a, b *Site) engine.Stream {
	return m.stream.Index(int(a.Stream + b.Stream))
}

// Gain returns the mean of received over sent power.
func (m *Medium) Gain(from, to *Site) float64 {
	return m.Settings.PathLoss.Gain(from.Position.DistanceSquared(to.Position), m.LinkStream(from, to))
}

// linksAt returns the radio's links at a transmit power, computing them on first use.
func (r *Radio) linksAt(powerDBm float64) *links {
	for _, l := range r.links {
		if l.powerDBm == powerDBm {
			return l
		}
	}
	m := r.medium
	if len(r.links) == keptPowers {
		m.linkCount -= len(r.links[0].strong) + len(r.links[0].weak)
		r.links = slices.Delete(r.links, 0, 1)
	}
	b := &m.building
	r.build(b, powerDBm)
	if m.linkCount += len(b.strong) + len(b.weak); m.linkCount > MaxLinks {
		m.engine.Fail(fmt.Errorf("more than %d pairs of radios hear each other: spread the nodes or raise channel.ignore_below_dbm", MaxLinks))
	}
	l := &links{powerDBm, slices.Clone(b.strong), slices.Clone(b.weak), b.flight}
	r.links = append(r.links, l)
	return l
}

func (r *Radio) build(l *links, powerDBm float64) {
	m := r.medium
	l.strong, l.weak = l.strong[:0], l.weak[:0]
	milliwatts, floorMW := FromDB(powerDBm), FromDB(m.Settings.Floor())
	floor, furthest := max(1, m.level(floorMW)), 0.0
	m.grid.Within(r.site.Position, reachMargin*m.Settings.PathLoss.Reach(floorMW/milliwatts), func(slot int32, squared float64) {
		other := &m.ears[slot]
		signal := m.level(milliwatts * m.Settings.PathLoss.Gain(squared, m.stream.Index(int(r.luck+other.stream))))
		if slot != r.slot && signal >= floor && l.add(r, slot, signal) {
			furthest = max(furthest, squared)
		}
	})
	l.flight = flightTime(furthest)
}

// reachMargin keeps a node that stands exactly at the edge of range from being lost to rounding.
const reachMargin = 1 + 1e-6

// add files a link as strong or weak, and reports whether the receiver can decode it.
func (l *links) add(from *Radio, slot int32, signal level) bool {
	decodable := signal >= from.medium.ears[slot].sensitivity
	if !decodable && signal <= math.MaxUint32 {
		l.weak = append(l.weak, weakLink{uint32(signal), slot})
		return false
	}
	link := strongLink{signal: signal, slot: slot}
	if decodable {
		link.simple = from.modem.simpleTotal(signal)
	}
	l.strong = append(l.strong, link)
	return decodable
}

func flightTime(distanceSquared float64) engine.Time {
	return engine.Seconds(math.Sqrt(distanceSquared) / LightSpeed)
}

// Reaches reports whether, on average and with nothing else on the air, the other radio can lock on to this one.
func (r *Radio) Reaches(other *Radio) bool {
	m := r.medium
	signal := m.level(FromDB(r.powerDBm) * m.Gain(r.site, other.site))
	return signal >= other.sensitivity && signal >= m.level(FromDB(m.Settings.Floor())) &&
		signal <= other.modem.lockTotal(signal) && r.channel == other.channel
}

// Reach returns a distance beyond which no radio can be heard by this one, if it sends at the same power.
// Two radios that hear each other are within the reach of at least one of them.
func (r *Radio) Reach() float64 { return r.ReachAt(r.powerDBm) }

// ReachAt returns how far a signal of that power stays above the radio's own sensitivity.
func (r *Radio) ReachAt(powerDBm float64) float64 {
	m := r.medium
	return reachMargin * m.Settings.PathLoss.Reach(float64(r.sensitivity)/m.levelsPerMW/FromDB(powerDBm))
}
