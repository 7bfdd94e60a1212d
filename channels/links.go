package channels

import (
	"fmt"
	"math"
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// MaxLinks bounds the pairs of radios that hear each other, and so the memory of a dense world.
const MaxLinks = 200_000_000

// links is who a transmission reaches, and how strongly. It must not change while one is using it.
type links struct {
	powerDBm float64
	limits   *limits
	channel  int // 0 unless multipath makes the channels differ
	lanes.Sorted
	flight   engine.Time // of light to the furthest receiver that can decode
	contests []int32     // that it reaches, with the sender's own, once they have been asked for

	sent  float64 // the transmit power as a level
	reach float64 // beyond which there is no link

	// Where links vary, a radio keeps these in place of the sorted ones.
	mean   []lanes.Links // to the radios that stand still, if it does too
	moving *movingLinks
}

// appendLink adds a signal to a list, in its last block if it belongs there.
func appendLink(list []lanes.Links, slot int32, signal float32) []lanes.Links {
	if len(list) == 0 || list[len(list)-1].Block != blockOf(slot) {
		list = append(list, lanes.Links{Block: blockOf(slot)})
	}
	list[len(list)-1].Signal[laneOf(slot)] = signal
	return list
}

// eachSignal visits the links of a list, and lets their signals be changed.
func eachSignal(list []lanes.Links, visit func(slot int32, signal *float32)) {
	for i := range list {
		l := &list[i]
		for lane := range int32(lanes.Width) {
			if l.Signal[lane] != 0 {
				visit(l.Block*lanes.Width+lane, &l.Signal[lane])
			}
		}
	}
}

// keptPowers is how many transmit powers a radio keeps links for, on each channel.
const keptPowers = 8

// eachSigned visits the strong links and the weak.
func (l *links) eachSigned(visit func(slot int32, signal *float32)) {
	eachSignal(l.Strong, visit)
	eachSignal(l.Weak, visit)
}

// each is eachSigned for the signals' sizes.
func (l *links) each(visit func(slot int32, signal level)) {
	l.eachSigned(func(slot int32, signal *float32) { visit(slot, size(*signal)) })
}

// size returns how many links it has room for.
func (l *links) size() int {
	size := lanes.Width * (len(l.Strong) + len(l.Weak) + len(l.mean))
	if l.moving != nil {
		size += l.moving.count
	}
	return size
}

// linksAt returns the radio's mean links at a transmit power, computing them on first use.
// They leave out measured links and those with an end that moves.
func (r *Radio) linksAt(powerDBm float64, limits *limits, p *plane) *links {
	if r.firstLinks.are(powerDBm, limits, p) {
		return &r.firstLinks
	}
	for _, l := range r.links {
		if l.are(powerDBm, limits, p) {
			return l
		}
	}
	return r.newLinks(powerDBm, limits, p)
}

func (l *links) are(powerDBm float64, limits *limits, p *plane) bool {
	return l.powerDBm == powerDBm && l.limits == limits && l.channel == p.linksChannel
}

func (r *Radio) newLinks(powerDBm float64, limits *limits, p *plane) *links {
	m := r.medium
	kept := keptPowers
	if m.Settings.Multipath != nil {
		kept *= len(m.planes)
	}
	if len(r.links) == kept-1 {
		m.countLinks(-r.links[0].size())
		r.links = slices.Delete(r.links, 0, 1)
	}
	milliwatts := m.radiated(powerDBm)
	l := &r.firstLinks
	if l.limits != nil {
		l = new(links)
		r.links = append(r.links, l)
	}
	*l = links{powerDBm: powerDBm, limits: limits, channel: p.linksChannel, sent: milliwatts * m.levelsPerMW,
		reach: reachMargin * m.Settings.PathLoss.Reach(limits.searchMW/milliwatts)}
	if r.site.leg == nil {
		r.build(l)
	}
	if m.moves {
		r.prepareMoving(l)
	}
	m.countLinks(l.size())
	return l
}

func (m *Medium) countLinks(more int) {
	m.linkCount += more
	if m.linkCount > MaxLinks {
		m.engine.Fail(tooDense())
	}
}

func tooDense() error {
	return fmt.Errorf("more than %d pairs of radios hear each other: enlarge field.size_m, "+
		"or raise channel.ignore_below_dbm or, for many jammers, channel.ignore_jamming_below_dbm", MaxLinks)
}

// CheckDensity refuses a sealed medium with too many links, by a sample, before any memory has gone into them.
func (m *Medium) CheckDensity() error {
	const samples = 64
	radios, heard := len(m.radios), 0
	if radios*radios <= MaxLinks {
		return nil
	}
	for i := range samples {
		r := m.radios[i*radios/samples]
		sent := m.radiated(r.powerDBm)
		reach := m.Settings.PathLoss.Reach(m.frames.searchMW / sent)
		count := func(slot int32, squared float64) {
			if m.level(sent*m.gain(squared, r.linkStream(slot))) >= m.frames.faintest {
				heard++
			}
		}
		m.grid.Within(r.site.Position, reach, count)
		if m.moves {
			m.motion.grid.Within(r.site.Position, reach, func(place int32, squared float64) {
				count(m.motion.still+place, squared)
			})
		}
		if heard*radios/samples > MaxLinks {
			return tooDense()
		}
	}
	return nil
}

func (r *Radio) build(l *links) {
	m := r.medium
	signals, furthest := m.signals[:0], 0.0
	m.grid.Within(r.site.Position, l.reach, func(slot int32, squared float64) {
		if slot == r.slot || m.measured && r.site.measuredWith(m.radios[slot].site) {
			return
		}
		gain := r.gainTo(slot, squared) * r.shadowTo(slot)
		if m.terrain != nil {
			here, there := r.site.Position, m.radios[slot].site.Position
			gain *= m.terrain.shadow(here, there) * m.terrain.multipath(here, there, l.channel)
		}
		signal := round(l.sent * gain)
		if signal < l.limits.faintest {
			return
		}
		signals = appendLink(signals, slot, float32(signal))
		if signal*m.ceiling >= level(m.sensitivities[slot]) {
			furthest = max(furthest, squared)
		}
	})
	m.signals, l.flight = signals, flightTime(furthest)
	if m.varies {
		l.mean = slices.Clone(signals)
		return
	}
	b := &m.building
	b.Sort(signals, &l.limits.sorting)
	both := slices.Concat(b.Weak, b.Strong) // in the order that a frame reads them
	l.Weak, l.Strong = both[:len(b.Weak)], both[len(b.Weak):]
}

// reachMargin keeps a node that stands exactly at the edge of range from being lost to rounding.
const reachMargin = 1 + 1e-6

func flightTime(distanceSquared float64) engine.Time {
	return engine.Time(float64(math.Sqrt(distanceSquared)/LightSpeed*1e9) + 0.5)
}

// Reaches reports whether, on average and with nothing else on the air, the other radio can lock on to this one.
func (r *Radio) Reaches(other *Radio) bool {
	return r.channel == other.channel && r.ReachesIfTuned(other)
}

// ReachesIfTuned is Reaches for radios that meet on one channel whenever they have something to say.
func (r *Radio) ReachesIfTuned(other *Radio) bool {
	signal := r.meanSignalAt(other)
	return signal >= other.sensitivity && signal >= r.limits.floor && signal <= other.tolerates.lock.total(signal)
}

// SensedBy reports whether, on average, this radio's signal alone is above the other's CCA threshold.
func (r *Radio) SensedBy(other *Radio) bool { return r.meanSignalAt(other) > other.busyAbove }

func (r *Radio) meanSignalAt(other *Radio) level {
	m := r.medium
	return m.level(m.radiated(r.powerDBm) * m.Gain(r.site, other.site))
}

// Reach returns a distance beyond which no radio can be heard by this one, if it sends at the same power.
// Two radios that hear each other are within the reach of at least one of them.
func (r *Radio) Reach() float64 {
	if r.site.survey != nil {
		return math.Inf(1)
	}
	return r.HearingRange(r.powerDBm)
}

// HearingRange returns a distance beyond which the radio hears no sender of that power, even with shadowing.
// Reach will not do for a sender, since it takes the other end to be as sensitive as its own.
func (r *Radio) HearingRange(powerDBm float64) float64 {
	return r.ReachAt(powerDBm + float64(deepestShadow*r.medium.Settings.ShadowingDB))
}

// ReachAt returns how far a signal of that power stays above the radio's own sensitivity, by path loss alone.
func (r *Radio) ReachAt(powerDBm float64) float64 {
	m := r.medium
	return reachMargin * m.Settings.PathLoss.Reach(r.sensitivity/m.levelsPerMW/m.radiated(powerDBm))
}
