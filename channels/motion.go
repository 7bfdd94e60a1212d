package channels

import (
	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// motion is what the medium keeps once any site moves.
type motion struct {
	// Since the grid was made, no site has travelled further than odometer + topSpeed * (now - since).
	odometer, topSpeed float64
	since              engine.Time

	lanes.Motion
	still  int32 // the slots from this one on move
	grid   *Grid // of those, in the order of their slots
	level  bool  // whether every radio has always been at the one height
	height float64

	neighbourhoods
	regrouping
}

// movingLinks is a sender's links whose length changes.
type movingLinks struct {
	sender   lanes.Sender
	byKernel bool // whether the kernel knows the law of path loss
	alone    bool // whether it does, the sender has no other links, and nothing else changes these

	shadowed
}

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
	return v.odometer + float64(v.topSpeed*float64(now-v.since)*1e-9)
}

func (m *Medium) sealMotion(still int, grid *Grid) {
	v := m.motion
	v.still, v.grid = int32(still), grid
	v.Legs = make([]lanes.Legs, m.blocks())
	v.level, v.height = true, m.radios[0].site.Position.Z
	for _, r := range m.radios[:still] {
		v.setLeg(r.slot, &Leg{From: r.site.Position})
	}
	for _, r := range m.radios[still:] {
		r.site.radio = r
		v.setLeg(r.slot, r.site.leg)
	}
	v.regroup = m.regroup
	m.sealNeighbourhoods()
}

func (r *Radio) prepareMoving(l *links) {
	m := r.medium
	l.moving = new(movingLinks)
	if law, ok := linesOf(m.Settings.PathLoss); ok {
		l.moving.sender, l.moving.byKernel = law.sender(l.sent, l.reach), true
	} else if m.disk != nil {
		l.moving.sender, l.moving.byKernel = m.disk.sender(l.sent, l.reach), true
	}
	l.moving.alone = l.moving.byKernel && r.site.Moves() && m.Settings.Fading == nil && !m.measured
	l.moving.sender.Decodable = l.limits.sorting.Strong / float32(m.ceiling)
}

// aim brings the sender up to date for the kernels, and returns the shadowing to the radios that may be within reach.
func (r *Radio) aim(l *links, now engine.Time) []lanes.Links {
	v, s := r.medium.motion, &l.moving.sender
	s.Seconds = now.Seconds()
	here := v.at(r.slot, s.Seconds)
	s.X, s.Y = here.X, here.Y
	s.Z, s.Level = here.Z, v.level
	return r.neighbourhood(l, here, now)
}

// appendMoving adds the mean signals of the links whose length changes.
// It also returns the squared distance of the furthest radio that may decode one.
func (r *Radio) appendMoving(signals []lanes.Links, l *links, now engine.Time) (_ []lanes.Links, furthest float64) {
	m, s := r.medium, &l.moving.sender
	shadows := r.aim(l, now)
	if l.moving.byKernel {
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
