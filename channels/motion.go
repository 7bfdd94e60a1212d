package channels

import (
	"math"
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// motion is what the medium keeps once any site moves.
type motion struct {
	// No site has travelled further than odometer + topSpeed * (now - since).
	odometer, topSpeed float64
	since              engine.Time

	lanes.Motion
	still     int32 // the slots from this one on move
	grid      *Grid // of the movers, as they were at gridded on the odometer
	gridded   float64
	positions []Point
	level     bool // whether every radio has always been at the one height
	height    float64

	unshadowed map[int32][]lanes.Links // the shadows that all senders share if there are none, by their first slot
	hidden     *float32                // the last sender's shadow to itself, which is 0 until the next

	// Room for work in progress.
	found   []int32
	shadows []lanes.Links
}

// movingLinks is a sender's links whose length changes.
type movingLinks struct {
	sender  lanes.Sender
	byLines bool // whether the kernel knows the law of path loss
	alone   bool // whether it does, the sender has no other links, and nothing else changes these

	// With few radios to look at, it has the shadowing to them all.
	shadows []lanes.Links
	// With more, it lists those nearly within its reach, until some site may have travelled far enough to matter.
	candidates []candidate
	expiry     float64 // on the odometer
}

// fewRadios is up to how many the kernel looks at faster than a list of candidates can be kept.
const fewRadios = 1024

type candidate struct {
	shadow float32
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
	v.odometer = v.travelled(leg.Start)
	v.since = leg.Start
	v.topSpeed = max(v.topSpeed, leg.Speed())
	if s.leg == nil {
		s.Position, s.leg = leg.From, new(Leg)
	} else {
		v.odometer += s.leg.At(leg.Start).Distance(leg.From) // a jump
	}
	*s.leg = leg
	if s.radio != nil {
		v.setLeg(s.radio.slot, &leg)
	}
}

func (v *motion) setLeg(slot int32, leg *Leg) {
	block, lane := &v.Legs[blockOf(slot)], laneOf(slot)
	origin := leg.At(0)
	v.level = v.level && origin.Z == v.height && leg.Velocity.Z == 0
	block.X[lane], block.VX[lane] = origin.X, leg.Velocity.X
	block.Y[lane], block.VY[lane] = origin.Y, leg.Velocity.Y
	block.Z[lane], block.VZ[lane] = origin.Z, leg.Velocity.Z
}

func (v *motion) at(slot int32, seconds float64) Point {
	block, lane := &v.Legs[blockOf(slot)], laneOf(slot)
	return Point{
		block.X[lane] + float64(block.VX[lane]*seconds),
		block.Y[lane] + float64(block.VY[lane]*seconds),
		block.Z[lane] + float64(block.VZ[lane]*seconds),
	}
}

func (v *motion) travelled(now engine.Time) float64 {
	return v.odometer + v.topSpeed*float64(now-v.since)*1e-9
}

func (m *Medium) sealMotion(still int) {
	v := m.motion
	v.still = int32(still)
	v.hidden = new(float32)
	v.unshadowed = map[int32][]lanes.Links{}
	v.Legs = make([]lanes.Legs, m.blocks())
	v.level, v.height = true, m.radios[0].site.Position.Z
	for _, r := range m.radios[:still] {
		v.setLeg(r.slot, &Leg{From: r.site.Position})
	}
	for _, r := range m.radios[still:] {
		r.site.radio = r
		v.setLeg(r.slot, r.site.leg)
	}
	v.positions = make([]Point, len(m.radios)-still)
	m.regrid(m.engine.Now())
}

func (m *Medium) regrid(now engine.Time) {
	v := m.motion
	// A reading far past every margin expires all lists, and a greater one would only cost precision.
	v.odometer = min(v.travelled(now), v.gridded+10*mostMargin)
	v.since = now
	v.topSpeed = 0
	for i, r := range m.radios[v.still:] {
		v.positions[i] = r.site.leg.At(now)
		v.topSpeed = max(v.topSpeed, r.site.leg.Speed())
	}
	v.grid, v.gridded = NewGrid(v.positions), v.odometer
}

// within visits the movers that were within the radius when they were last gridded.
func (v *motion) within(centre Point, radius float64, visit func(slot int32, distanceSquared float64)) {
	v.grid.Within(centre, radius, func(place int32, squared float64) { visit(v.still+v.grid.Order[place], squared) })
}

func (r *Radio) prepareMoving(l *links) {
	m := r.medium
	l.moving = new(movingLinks)
	if law, ok := linesOf(m.Settings.PathLoss); ok {
		l.moving.byLines = true
		l.moving.alone = r.site.Moves() && m.Settings.Fading == nil && !m.measured
		l.moving.sender = law.sender(l.sent)
	}
	l.moving.sender.ReachSquared = float32(l.reach * l.reach)
	l.moving.sender.Decodable = l.limits.sorting.Strong / float32(m.ceiling)
	from := m.motion.still
	if r.site.Moves() {
		from = 0
	}
	if len(m.radios)-int(from) > fewRadios {
		return
	}
	l.moving.expiry = math.Inf(1)
	l.moving.shadows = m.motion.unshadowed[from]
	if l.moving.shadows != nil {
		return
	}
	l.moving.shadows = make([]lanes.Links, 0, m.blocks()-int(blockOf(from)))
	for slot := from; int(slot) < len(m.radios); slot++ {
		l.moving.shadows = appendLink(l.moving.shadows, slot, float32(r.shadowTo(slot)))
	}
	if m.Settings.ShadowingDB == 0 {
		m.motion.unshadowed[from] = l.moving.shadows
	}
}

func (r *Radio) shadowTo(slot int32) float64 {
	if r.medium.Settings.ShadowingDB == 0 {
		return 1
	}
	return r.medium.shadow(r.linkStream(slot))
}

// findCandidates makes the list anew.
func (r *Radio) findCandidates(l *links, here Point, now engine.Time) {
	m, v := r.medium, r.medium.motion
	margin := min(max(marginShare*l.reach, leastMargin), mostMargin)
	if v.travelled(now)-v.gridded > margin/2 {
		m.regrid(now)
	}
	radius, seconds := l.reach+margin, now.Seconds()
	v.found = v.found[:0]
	consider := func(slot int32, _ float64) {
		if slot != r.slot && here.DistanceSquared(v.at(slot, seconds)) <= radius*radius {
			v.found = append(v.found, slot)
		}
	}
	v.within(here, radius+v.travelled(now)-v.gridded, consider)
	if r.site.Moves() {
		m.grid.Within(here, radius, consider)
	}
	slices.Sort(v.found)
	kept := l.moving.candidates[:0]
	for _, slot := range v.found {
		shadow := r.shadowTo(slot)
		if shadow != 1 { // leave out those that it hides even a margin nearer
			nearest := max(0, here.Distance(v.at(slot, seconds))-margin)
			if round(l.sent*m.Settings.PathLoss.Gain(nearest*nearest, r.linkStream(slot))*shadow) < l.limits.faintest {
				continue
			}
		}
		kept = append(kept, candidate{float32(shadow), slot})
	}
	m.countLinks(len(kept) - len(l.moving.candidates))
	l.moving.candidates = kept
	// Two sites close in on each other at up to twice the top speed.
	l.moving.expiry = v.travelled(now) + margin/2
}

// shadowsOfCandidates is for a sender with a list of them.
func (r *Radio) shadowsOfCandidates(l *links, here Point, now engine.Time) []lanes.Links {
	v := r.medium.motion
	if v.travelled(now) >= l.moving.expiry {
		r.findCandidates(l, here, now)
	}
	v.shadows = v.shadows[:0]
	for _, c := range l.moving.candidates {
		v.shadows = appendLink(v.shadows, c.slot, c.shadow)
	}
	return v.shadows
}

// aim brings the sender up to date for the kernels, and returns the shadowing to the radios that may be within reach.
func (r *Radio) aim(l *links, now engine.Time) []lanes.Links {
	v, s := r.medium.motion, &l.moving.sender
	s.Seconds = now.Seconds()
	here := v.at(r.slot, s.Seconds)
	s.X, s.Y = here.X, here.Y
	s.Z, s.Level = here.Z, v.level
	shadows := l.moving.shadows
	if shadows == nil {
		return r.shadowsOfCandidates(l, here, now)
	}
	*v.hidden = 1
	if r.slot >= v.still { // the list has every radio, as it may be shared
		v.hidden = &shadows[blockOf(r.slot)].Signal[laneOf(r.slot)]
		*v.hidden = 0
	}
	return shadows
}

// appendMoving adds the mean signals of the links whose length changes.
// It also returns the squared distance of the furthest radio that may decode one.
func (r *Radio) appendMoving(signals []lanes.Links, l *links, now engine.Time) (_ []lanes.Links, furthest float64) {
	m, s := r.medium, &l.moving.sender
	shadows := r.aim(l, now)
	if l.moving.byLines {
		signals, squared := m.motion.Move(signals, shadows, s)
		return signals, float64(squared)
	}
	here := Point{s.X, s.Y, s.Z}
	eachSignal(shadows, func(slot int32, shadow *float32) {
		squared := here.DistanceSquared(m.motion.at(slot, s.Seconds))
		if squared > l.reach*l.reach {
			return
		}
		signal := float32(l.sent * m.Settings.PathLoss.Gain(squared, r.linkStream(slot)) * float64(*shadow))
		signals = appendLink(signals, slot, signal)
		if signal >= s.Decodable {
			furthest = max(furthest, squared)
		}
	})
	return signals, furthest
}
