package channels

import (
	"math"
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
	"fogwar/internal/bit"
)

// A flood disturbs dozens of receivers a frame. This file sees to them by their lanes and their receptions, which
// lie close together, and calls on a Radio only where that has more to do.

// reception is what a radio has made of the frames that it has locked on to. It fills one cache line.
type reception struct {
	hazard float64     // minus the log of the chance that the present frame is still whole
	since  engine.Time // up to which hazard is counted, if that is after the frame's start

	// Once the frame has met interference, these spare a look at it.
	lock   lanes.State // 0 until then
	signal float32
	draw   float64
	curve  *Curve // nil while its preamble's is still to be counted

	stream  engine.Stream // the radio's
	heard   engine.Time   // spent on wanted frames of which its Draw was not told
	address int32
	damaged uint32 // frames that it took in, and that failed their checksum
}

func (x *reception) reset() {
	x.hazard, x.lock = 0, 0
	x.curve = nil
}

// disturb sees to the radios that a kernel has reported, where the transmission's signal has just come or gone.
func (t *Transmission) disturb(noticed int, sign float64, frameBegins bool) {
	m, air := t.From.medium, &t.plane.Air
	slots, signals := air.Noticed(noticed)
	if t.From.modem.samples() { // elsewhere, carrier sense leaves few frames to be disturbed twice
		slots = t.harmAgain(slots, signals, sign)
	}
	now := m.engine.Now()
	for i, slot := range slots {
		at := air.Lane(slot)
		before := *at.Total() - sign*size(signals[i])
		switch victim := m.transmissions[*at.State()>>lanes.FlagBits]; {
		case victim == t && sign < 0:
			t.endReception(slot, at, before)
		case now >= victim.settled && before+*at.Total() < maxLevel:
			victim.harm(&m.receptions[slot], at, before, now)
		case frameBegins:
			m.radios[slot].arrived(t, signals[i])
		default:
			m.radios[slot].changed(before)
		}
	}
}

func size(signal float32) level {
	return level(math.Float32frombits(math.Float32bits(signal) &^ (1 << 31)))
}

// stretch is the SINR that a radio has had until now.
type stretch struct {
	sinr float64
	slot int32
}

// harmAgain sees to those whose frame has been harmed before, as in a flood most have. It moves the rest to the front
// of the lists, and returns their slots. Its loops are short and call nothing, so that the processor overlaps radios.
func (t *Transmission) harmAgain(slots []int32, signals []float32, sign float64) []int32 {
	m, powers := t.From.medium, t.plane.Powers
	receptions, noise := m.receptions, m.noise
	m.stretches = slices.Grow(m.stretches, len(slots))
	stretches, left := m.stretches[:len(slots)], 0
	signals = signals[:len(slots)]
	for i, slot := range slots {
		x, signal := &receptions[slot], signals[i]
		before := powers[blockOf(slot)].Total[laneOf(slot)] - sign*size(signal)
		stretches[i-left] = stretch{level(x.signal) / (before - level(x.signal) + noise), slot}
		slots[left], signals[left] = slot, signal
		left += bit.Of(x.curve == nil) | bit.Of(x.lock == t.lock) | bit.Of(before >= maxLevel)
	}
	stretches, now := stretches[:len(slots)-left], m.engine.Now()
	for _, s := range stretches {
		x := &receptions[s.slot]
		x.harm(x.curve, s.sinr, x.since, now)
	}
	for _, s := range stretches {
		if receptions[s.slot].lost() {
			powers[blockOf(s.slot)].Alarm[laneOf(s.slot)] = noAlarm
		}
	}
	return slots[:left]
}

// harm is for a radio that is locked on to the frame for good, and whose total was the same until now.
func (t *Transmission) harm(x *reception, at lanes.Lane, total level, now engine.Time) {
	*at.State() |= lanes.Unsettled
	if total > *at.Alarm() {
		t.harmAt(x, level(*at.Signal()), total, now)
	}
	x.since = now
	if x.lock == 0 {
		x.lock, x.signal = t.lock, *at.Signal()
		x.draw = t.drawFor(x)
	}
	if now >= t.preambleEnd {
		x.curve = t.Curve
	}
	if x.lost() {
		*at.Alarm() = noAlarm
	}
}

// harmAt adds the damage of a stretch, up to now, in which the total and the noise were steady.
func (t *Transmission) harmAt(x *reception, signal, total level, now engine.Time) {
	sinr, start := signal/(total-signal+t.From.medium.noise), max(x.since, t.Start)
	if start < t.preambleEnd {
		start = x.harm(t.base, sinr, start, min(t.preambleEnd, now))
	}
	x.harm(t.Curve, sinr, start, now)
}

// harm adds the damage of a stretch in which nothing changed, and returns its end.
func (x *reception) harm(c *Curve, sinr float64, start, end engine.Time) engine.Time {
	x.hazard += float64(c.Hazard(sinr) * float64(end-start))
	x.since = end
	return end
}

// harmUntil works under any noise, and on a unit disk. It is for a stretch in which the total was above the alarm.
func (t *Transmission) harmUntil(slot int32, total level, now engine.Time) {
	m := t.From.medium
	x, signal := &m.receptions[slot], level(*t.plane.Lane(slot).Signal())
	m.checkClip(signal, total)
	x.since = max(x.since, t.Start)
	if m.disk != nil && x.since < now {
		x.hazard, x.since = math.Inf(1), now
	}
	for x.since < now {
		noise, until := m.noise, now
		if m.trace != nil {
			noise, until = m.radios[slot].recordedNoiseAt(x.since)
		}
		curve, end := t.Curve, min(until, now)
		if x.since < t.preambleEnd {
			curve, end = t.base, min(end, t.preambleEnd)
		}
		x.harm(curve, signal/(total-signal+noise), x.since, end)
	}
}

// drawFor draws from the frame and the receiver alone, so that one more listener changes no other's draws.
func (t *Transmission) drawFor(x *reception) float64 { return t.draws.Index(int(x.stream)).Uniform() }

// fatalHazard leaves a frame less of a chance than the least draw.
const fatalHazard = 37

// lost reports whether a bound on the exponential shows that the frame does not survive, so that more interference
// can do it no harm.
func (x *reception) lost() bool { return x.draw*(1+x.hazard) >= 1 || x.hazard > fatalHazard }

func (t *Transmission) survives(x *reception) bool { return x.hazard == 0 || t.survivesDraw(x) }

func (t *Transmission) survivesDraw(x *reception) bool {
	if x.lock == 0 {
		x.draw = t.drawFor(x)
	}
	return !x.lost() && (x.draw < 1-x.hazard || x.draw < math.Exp(-x.hazard))
}

// endReception is for a radio that is locked on to the frame, and that the kernel has not released.
func (t *Transmission) endReception(slot int32, at lanes.Lane, total level) {
	m := t.From.medium
	x, now := &m.receptions[slot], t.frame.End
	switch {
	case total <= *at.Alarm():
	case total < maxLevel && t.settled != engine.Never:
		t.harmAt(x, level(*at.Signal()), total, now)
	default:
		t.harmUntil(slot, total, now)
	}
	whole, quiet := !t.aborted && t.survives(x), now
	if !whole {
		quiet += t.From.modem.QuietAfterError
	} else if t.To != x.address {
		quiet += t.Reserve
	}
	if t.frame.Timed {
		*at.QuietSince() = max(*at.QuietSince(), quiet)
	}
	wanted := t.To == Broadcast || t.To == x.address
	if *at.State()&(lanes.Followed|lanes.Sensing) != 0 || m.monitors > 0 && !wanted {
		m.radios[slot].endFollowing(whole)
		return
	}
	*at.State() &= lanes.Flags &^ lockFlags
	*at.Alarm() = noAlarm
	x.reset()
	if !wanted {
		return
	}
	x.heard += now - t.Start
	if whole {
		m.whole = append(m.whole, x.address)
	} else {
		x.damaged++
	}
}

// listWhole is for the radios that a kernel has released from a broadcast.
func (t *Transmission) listWhole(released []int32) {
	m := t.From.medium
	whole, airtime := m.whole, t.frame.End-t.Start
	for _, slot := range released {
		x := &m.receptions[slot]
		x.heard += airtime
		whole = append(whole, x.address)
	}
	m.whole = whole
}

// listDecoded lets the sieve deal with the radios that have the frame whole, and lists the rest to be told.
func (t *Transmission) listDecoded() {
	m := t.From.medium
	left := m.whole
	if t.Sieve != nil {
		left = t.Sieve.Sift(left)
	}
	for _, address := range left {
		r := m.radios[m.slots[address]]
		r.wanted, r.unasked = true, false // until it is handed over
		m.decoded = append(m.decoded, r.rank)
	}
	m.whole = m.whole[:0]
}
