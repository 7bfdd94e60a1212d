package channels

import (
	"math"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// The kernels work out the links that move by whole blocks. This file chooses the blocks: a sender's neighbourhood
// is those that may be within its reach, with the shadowing of each link in place of its signal.

// neighbourhoods is what all senders share.
type neighbourhoods struct {
	few bool // whether each sender looks at all radios

	// Every radio, and those that move, with no shadowing.
	all, movers []lanes.Links
	hidden      *float32 // the last sender's own lane of all, which is 0 until the next

	near []lanes.Links // room for work in progress
}

// Up to so many radios, it is quicker to look at all than to find those nearby. Shadowing raises that, as it must
// then be drawn again for each new neighbourhood.
const (
	fewRadios         = 256
	fewShadowedRadios = 1024
)

// shadowed is a neighbourhood that its sender keeps.
type shadowed struct {
	shadows []lanes.Links
	count   int     // of its links
	grid    *Grid   // on which it was found
	expiry  float64 // on the odometer
}

func (m *Medium) sealNeighbourhoods() {
	v := m.motion
	v.few = len(m.radios) <= fewRadios || m.Settings.ShadowingDB > 0 && len(m.radios) <= fewShadowedRadios
	v.hidden = new(float32)
	for slot := range int32(len(m.radios)) {
		v.all = appendLink(v.all, slot, 1)
		if slot >= v.still {
			v.movers = appendLink(v.movers, slot, 1)
		}
	}
}

// neighbourhood is good until the next call.
func (r *Radio) neighbourhood(l *links, here Point, now engine.Time) []lanes.Links {
	m, v := r.medium, r.medium.motion
	list, travelled := l.moving.shadows, v.travelled(now)
	drawn := 0
	switch {
	case m.Settings.ShadowingDB == 0:
		list = r.within(here, l.reach, travelled)
	case l.moving.grid != v.grid || travelled > l.moving.expiry:
		drawn = r.drawShadows(l, here, now.Seconds(), travelled)
		list = l.moving.shadows
	}
	if !v.few && travelled > l.drift() {
		m.waste(len(list) + drawn)
	} else {
		v.drawn += drawn
	}
	return list
}

// within lists the blocks that may hold a radio within the radius, if none has travelled further than that since
// the grid was made. It leaves out the sender itself, and the links between radios that both stand still.
func (r *Radio) within(centre Point, radius, travelled float64) []lanes.Links {
	v := r.medium.motion
	from, moves := v.movers, r.slot >= v.still
	*v.hidden = 1
	if moves {
		from = v.all
		v.hidden = &v.all[blockOf(r.slot)].Signal[laneOf(r.slot)]
		*v.hidden = 0
	}
	if v.few {
		return from
	}
	near, lowest := v.near[:0], from[0].Block
	next := lowest // two runs may share a block
	add := func(start, end int32) {
		first, after := max(next, blockOf(start)), blockOf(end-1)+1
		near, next = append(near, from[first-lowest:after-lowest]...), after
	}
	if moves {
		r.medium.grid.runs(centre, radius, add)
	}
	v.grid.runs(centre, radius+travelled, func(start, end int32) { add(v.still+start, v.still+end) })
	v.near = near
	return near
}

// drawShadows makes a neighbourhood that lasts until the next regrouping is due. Among many radios, it leaves out
// those that stay too faint until then. It returns how many shadows it drew.
func (r *Radio) drawShadows(l *links, here Point, seconds, travelled float64) (drawn int) {
	m, v := r.medium, r.medium.motion
	ahead := math.Inf(1) // how much further each site may travel
	if !v.few {
		ahead = l.drift() - math.Mod(travelled, l.drift())
	}
	kept := shadowed{shadows: l.moving.shadows[:0], grid: v.grid, expiry: travelled + ahead}
	eachSignal(r.within(here, l.reach+ahead, kept.expiry), func(slot int32, _ *float32) {
		drawn++
		shadow := r.shadowTo(slot)
		nearest := max(0, here.Distance(v.at(slot, seconds))-2*ahead) // both ends may travel
		if v.few || round(l.sent*r.gainTo(slot, nearest*nearest)*shadow) >= l.limits.faintest {
			kept.shadows = appendLink(kept.shadows, slot, float32(shadow))
			kept.count++
		}
	})
	m.countLinks(kept.count - l.moving.count)
	l.moving.shadowed = kept
	return drawn
}
