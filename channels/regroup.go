package channels

import (
	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// Radios that move drift away from the others in their blocks, until each frame touches a block for each link.
// So from time to time they get new slots, in the order of where they are then. That changes no draw, and no signal
// but those that drawShadows may leave out. It may change the order of what different radios do at one instant.

// regrouping decides when. Its work is in blocks looked at and shadows drawn, since the last time.
type regrouping struct {
	wasted  int // by senders for which the radios had drifted
	drawn   int // by the others, who would have to draw again
	regroup func()
	timer   engine.Timer
}

// drift returns how far radios may travel before the sender would have them regrouped.
func (l *links) drift() float64 { return max(l.reach/8, 1) }

const (
	// workPerRadio is about how many blocks can be looked at in the time that it takes to regroup one radio.
	workPerRadio = 16
	// drawnPerWork keeps a few senders of short reach from throwing away all others' shadows again and again.
	drawnPerWork = 8
)

// waste has the radios regrouped, once there have been enough frames for that to pay.
// It takes an event, since callers up the stack may be holding slots.
func (m *Medium) waste(work int) {
	v := m.motion
	v.wasted += work
	cost := workPerRadio*(len(v.grid.Order)+lanes.Width*len(m.transmissions)) + v.drawn/drawnPerWork
	if v.wasted > cost && !m.engine.Pending(v.timer) {
		v.timer = m.engine.After(0, v.regroup)
	}
}

func (m *Medium) regroup() {
	v, now := m.motion, m.engine.Now()
	movers := m.radios[v.still:]
	positions, backoffs := make([]Point, len(movers)), make([]backoff, len(movers))
	v.odometer, v.topSpeed = 0, 0
	v.wasted, v.drawn = 0, 0
	v.since = now
	for i, r := range movers {
		positions[i] = r.site.leg.At(now)
		v.topSpeed = max(v.topSpeed, r.site.leg.Speed())
		if r.contest != nil {
			backoffs[i] = r.leaveContest()
		}
	}
	v.grid = NewGrid(positions)
	order := shuffle{v.still, v.grid.Order}
	m.moveLanes(order)
	for place, r := range movers {
		r.slot = v.still + int32(place)
		r.findLane()
		m.slots[r.address] = r.slot
		v.setLeg(r.slot, r.site.leg)
		if r.contest != nil {
			r.enterContest(backoffs[order.from[place]])
			r.contest.setTimer()
		}
	}
	m.moveSignals(order)
}

// shuffle moves what was in slot first + from[i] to slot first + i.
type shuffle struct {
	first int32
	from  []int32
}

// rearrange applies a shuffle to one value of each slot.
func rearrange[T any](s shuffle, get func(slot int32) T, set func(slot int32, value T)) {
	values := make([]T, len(s.from))
	for i, from := range s.from {
		values[i] = get(s.first + from)
	}
	for i, value := range values {
		set(s.first+int32(i), value)
	}
}

// rearrangeList does nothing to a list that has yet to be made, and nor does rearrangeBits.
func rearrangeList[T any](s shuffle, list []T) {
	if list != nil {
		rearrange(s, func(slot int32) T { return list[slot] }, func(slot int32, value T) { list[slot] = value })
	}
}

func rearrangeBits(s shuffle, bits []uint8) {
	get := func(slot int32) uint8 { return bits[blockOf(slot)] >> laneOf(slot) & 1 }
	set := func(slot int32, bit uint8) { bits[blockOf(slot)] ^= (get(slot) ^ bit) << laneOf(slot) }
	if bits != nil {
		rearrange(s, get, set)
	}
}

// moveLanes rearranges all that the medium keeps by slot.
func (m *Medium) moveLanes(s shuffle) {
	rearrangeList(s, m.radios)
	rearrangeList(s, m.streams)
	rearrangeList(s, m.sensitivities)
	rearrangeList(s, m.receptions)
	rearrangeList(s, m.heedFrom)
	rearrangeList(s, m.watches)
	rearrangeBits(s, m.detecting)
	rearrangeBits(s, m.summing)
	rearrangeBits(s, m.dozing)
	for _, p := range m.planes {
		rearrange(s, p.Load, p.Store)
	}
	if m.fading != nil {
		m.fading.setKeys(m.streams)
	}
}

// moveSignals points the transmissions on the air to the new slots.
func (m *Medium) moveSignals(s shuffle) {
	to := make([]int32, len(s.from))
	for i, from := range s.from {
		to[from] = s.first + int32(i)
	}
	moved := func(slot int32) int32 {
		if slot < s.first {
			return slot
		}
		return to[slot-s.first]
	}
	for _, t := range m.transmissions {
		if !m.engine.Pending(t.timer) {
			continue
		}
		l, signals := t.links, m.signals[:0]
		l.eachSigned(func(slot int32, signal *float32) { signals = appendLink(signals, moved(slot), *signal) })
		l.Sort(signals, &l.limits.sorting)
		l.contests, m.signals = l.contests[:0], signals
		t.addressee = moved(t.addressee)
	}
}
