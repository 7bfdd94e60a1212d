package channels

import (
	"math"
	"math/bits"
	"sync"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// detector is a second receiver that only notices frames.
type detector struct {
	threshold level
	notice    func()
}

// Detect calls notice at the start of each frame on a channel that arrives at that strength or more, whatever
// the radio itself is doing. The radio listens, and pays for it, until stop is called.
// Like a Listener, notice may schedule a transmission but not start one.
func (r *Radio) Detect(channel int, thresholdDBm float64, notice func()) (stop func()) {
	m := r.medium
	p := m.plane(channel)
	if p.detectors == nil {
		p.detectors = map[*Radio][]detector{}
	}
	if m.detecting == nil {
		m.detecting = make([]uint8, m.blocks())
	}
	index := len(p.detectors[r])
	p.detectors[r] = append(p.detectors[r], detector{m.level(FromDB(m.threshold(thresholdDBm))), notice})
	m.detecting[blockOf(r.slot)] |= 1 << laneOf(r.slot)
	r.Listen(true)
	return sync.OnceFunc(func() {
		p.detectors[r][index].threshold = math.Inf(1)
		r.Listen(false)
	})
}

// first returns the slot and the signal of the lowest lane in a mask.
func first(l *lanes.Links, mask uint8) (slot int32, signal float32) {
	lane := laneOf(int32(bits.TrailingZeros8(mask)))
	return l.Block*lanes.Width + lane, l.Signal[lane]
}

// among visits the links to the radios whose bits are set.
func among(list []lanes.Links, chosen []uint8, visit func(slot int32, signal float32)) {
	for i := range list {
		for mask := chosen[list[i].Block]; mask != 0; mask &= mask - 1 {
			if slot, signal := first(&list[i], mask); signal != 0 {
				visit(slot, signal)
			}
		}
	}
}

func (t *Transmission) alert() {
	notify := func(slot int32, signal float32) {
		for _, d := range t.plane.detectors[t.From.medium.radios[slot]] {
			if math.Abs(level(signal)) >= d.threshold {
				d.notice()
			}
		}
	}
	among(t.links.Strong, t.From.medium.detecting, notify)
	among(t.links.Weak, t.From.medium.detecting, notify)
}

// OnSignal is for a MAC that spends no events on idle wake-ups. It calls fn just before a frame or jamming, on any
// channel, reaches the radio at its sensitivity or above its CCA threshold. Fn may wake and tune the radio in time
// for that signal, but not send. It costs the radio nothing, so the MAC must act only as its schedule allows.
// Nil stops the calls.
func (r *Radio) OnSignal(fn func(*Transmission)) {
	m := r.medium
	if m.dozing == nil {
		m.dozing = make([]uint8, m.blocks())
		m.heedFrom = make([]engine.Time, m.blocks()*lanes.Width)
	}
	r.onSignal = fn
	m.dozing[blockOf(r.slot)] &^= 1 << laneOf(r.slot)
	if fn != nil {
		m.dozing[blockOf(r.slot)] |= 1 << laneOf(r.slot)
	}
}

// HeedSignalsFrom lets OnSignal, which it must follow, leave out the signals that end before that time.
func (r *Radio) HeedSignalsFrom(t engine.Time) { r.medium.heedFrom[r.slot] = t }

// SumWeakSignals extends OnSignal, which it must follow, to a weaker signal that leaves the sum of all on its channel
// above the CCA threshold.
func (r *Radio) SumWeakSignals() {
	m := r.medium
	if m.summing == nil {
		m.summing = make([]uint8, m.blocks())
	}
	m.summing[blockOf(r.slot)] |= 1 << laneOf(r.slot)
}

func (t *Transmission) rouseBySum(list []lanes.Links) {
	m, air := t.From.medium, &t.plane.Air
	end := t.Start + t.Airtime + t.From.flight
	slots, signals := air.Noticed(air.Exceed(list, m.leastBusy))
	for i, slot := range slots {
		if end < m.heedFrom[slot] || m.summing[blockOf(slot)]>>laneOf(slot)&1 == 0 {
			continue
		}
		r, signal := m.radios[slot], size(signals[i])
		total := *air.Lane(slot).Total() + signal
		if total > r.busyAbove && !r.noticesAlone(signal) && r.onSignal != nil {
			r.onSignal(t)
		}
	}
}

func (r *Radio) noticesAlone(signal level) bool {
	return signal >= r.sensitivity || signal > r.busyAbove
}

func (t *Transmission) rouse() {
	m := t.From.medium
	t.rouseAmong(t.links.Strong)
	if m.least.ccaDBm < m.least.sensitivityDBm {
		t.rouseAmong(t.links.Weak)
	}
	if onAir := len(m.transmissions) - 1 - len(m.free); onAir > 1 && m.summing != nil {
		t.rouseBySum(t.links.Strong)
		t.rouseBySum(t.links.Weak)
	}
}

// rouseAmong sifts each block without a branch, as which radios pass cannot be predicted.
func (t *Transmission) rouseAmong(list []lanes.Links) {
	m := t.From.medium
	least := math.Float32bits(min(t.links.limits.sorting.Strong, float32(m.leastBusy)))
	end := t.Start + t.Airtime + t.From.flight
	for i := range list {
		l := &list[i]
		heedFrom := (*[lanes.Width]engine.Time)(m.heedFrom[l.Block*lanes.Width:])
		var skipped uint64
		for lane := range lanes.Width {
			// Positive floats are in the order of their bits, so the sign of a difference compares them.
			size := math.Float32bits(l.Signal[lane]) &^ (1 << 31)
			skipped |= uint64((int64(size)-int64(least))|int64(end-heedFrom[lane])) >> 63 << lane
		}
		for mask := m.dozing[l.Block] &^ uint8(skipped); mask != 0; mask &= mask - 1 {
			slot, arriving := first(l, mask)
			if r := m.radios[slot]; r.noticesAlone(math.Abs(level(arriving))) && r.onSignal != nil {
				r.arriving = arriving
				r.onSignal(t)
			}
		}
	}
}
