package channels

import (
	"fogwar/engine"
)

// Site is where an antenna stands.
type Site struct {
	Position Point         // at the start; see At
	Stream   engine.Stream // the node's own, from which its links' streams derive

	leg    *Leg    // nil if it never moves
	survey *survey // nil unless its links were measured
	radio  *Radio  // if it moves, once the medium is sealed
}

// At returns the position, given the present time.
func (s *Site) At(now engine.Time) Point {
	if s.leg == nil {
		return s.Position
	}
	return s.leg.At(now)
}

// Moves reports whether the site has been given a path.
func (s *Site) Moves() bool { return s.leg != nil }

// LinkStream returns the stream of a pair of sites, the same in both directions.
func (m *Medium) LinkStream(a, b *Site) engine.Stream {
	return m.stream.Index(int(a.Stream + b.Stream))
}

// linkStream is LinkStream to the radio in a slot, without the cache miss of looking at its site.
func (r *Radio) linkStream(slot int32) engine.Stream {
	return r.medium.stream.Index(int(r.stream + r.medium.streams[slot]))
}

func (r *Radio) shadowTo(slot int32) float64 {
	if r.medium.Settings.ShadowingDB == 0 {
		return 1
	}
	return r.medium.shadow(r.linkStream(slot))
}

// Gain returns received over sent power where the sites are now, with shadowing and without multipath or fading.
func (m *Medium) Gain(from, to *Site) float64 {
	now := m.engine.Now()
	if from.measuredWith(to) {
		return from.survey.gain(to.survey, now)
	}
	here, there := from.At(now), to.At(now)
	return m.gain(here.DistanceSquared(there), m.LinkStream(from, to)) * m.terrain.shadow(here, there)
}

// Reach returns a distance beyond which no link has that gain, even with its shadowing.
func (m *Medium) Reach(gain float64) float64 {
	return reachMargin * m.Settings.PathLoss.Reach(gain/m.shadowAt(deepestShadow))
}

func (m *Medium) gain(distanceSquared float64, link engine.Stream) float64 {
	return m.Settings.PathLoss.Gain(distanceSquared, link) * m.shadow(link)
}

// Shadowing is clipped at deepestShadow standard deviations, which bounds the search for receivers.
// Links that could only interfere are looked for out to interferingShadow of them.
const (
	deepestShadow     = 4
	interferingShadow = 2
)

// shadow returns a link's own shadowing. The terrain has that which is correlated.
func (m *Medium) shadow(link engine.Stream) float64 {
	if m.Settings.ShadowingDB == 0 || m.Settings.ShadowingDistanceM != nil {
		return 1
	}
	return m.shadowAt(min(max(link.Index(0).Normal(), -deepestShadow), deepestShadow))
}

func (m *Medium) shadowAt(deviations float64) float64 {
	return FromDB(deviations * m.Settings.ShadowingDB)
}
