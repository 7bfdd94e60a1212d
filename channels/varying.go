package channels

import (
	"math"

	"fogwar/channels/fading"
	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// varying is what a transmission keeps in a medium whose links change: by movement, fading or measurement.
type varying struct {
	links
	timer   engine.Timer
	refresh func()
}

// vary replaces the transmission's mean links by those of this moment, which a frame keeps to its end.
func (t *Transmission) vary() {
	r, mean := t.From, t.links
	m := r.medium
	now := m.engine.Now()
	if t.varying == nil {
		t.varying = &varying{refresh: t.refresh}
	}
	m.engine.Cancel(t.varying.timer)
	l := &t.varying.links
	l.powerDBm, l.limits = mean.powerDBm, mean.limits
	l.flight = mean.flight
	l.contests = l.contests[:0]
	t.links = l
	if m.moves && mean.moving.alone {
		shadows := r.aim(mean, now)
		furthest := m.motion.MoveAndSort(&l.Sorted, shadows, &mean.moving.sender, &l.limits.sorting)
		l.flight = flightTime(float64(furthest))
	} else {
		t.varyInSteps(mean, now)
	}
	if m.disk.lossy() {
		t.loseOnDisk(l, now)
	}
}

func (t *Transmission) varyInSteps(mean *links, now engine.Time) {
	r, l := t.From, t.links
	m, signals := r.medium, mean.mean
	if m.fading == nil || m.moves { // the kernel of fading makes its own copy
		signals = append(m.signals[:0], signals...)
	}
	if m.moves {
		var furthest float64
		signals, furthest = r.appendMoving(signals, mean, now)
		l.flight = max(l.flight, flightTime(furthest))
	}
	if m.Settings.Fading != nil {
		signals = t.fade(signals, now)
	}
	if m.measured && r.site.survey != nil {
		signals = t.appendMeasured(signals, mean.sent, now)
	}
	l.Sort(signals, &l.limits.sorting)
	m.signals = signals
}

// tabledFading is a built-in law, in the form that the kernel reads.
type tabledFading struct {
	lanes.Fade
	keys  [][lanes.Width]uint32
	block engine.Time
}

func (m *Medium) newTabledFading() *tabledFading {
	gains := fading.Table(m.Settings.Fading)
	if gains == nil {
		return nil
	}
	f := &tabledFading{keys: make([][lanes.Width]uint32, m.blocks()), block: m.Settings.Fading.Block()}
	f.Gains = (*[2 * lanes.FadeHalf]float32)(gains)
	f.setKeys(m.streams)
	return f
}

func (f *tabledFading) setKeys(streams []engine.Stream) {
	for slot, stream := range streams {
		f.keys[slot/lanes.Width][slot%lanes.Width] = uint32(stream)
	}
}

// fade applies each link's gain. A link fades alike in both directions, and apart on each channel.
// Its coherence times have a phase of their own, so links do not all change at once.
func (t *Transmission) fade(signals []lanes.Links, now engine.Time) []lanes.Links {
	r, f := t.From, t.From.medium.fading
	if f == nil {
		eachSignal(signals, func(slot int32, signal *float32) {
			link := t.plane.fades.Index(int(r.stream + r.medium.streams[slot]))
			*signal *= float32(fading.At(r.medium.Settings.Fading, link, now))
		})
		return signals
	}
	passed := float64(now%f.block) / float64(f.block)
	f.Key = uint32(r.stream)
	f.Turned = int32(math.MaxInt32 - int64(passed*math.MaxUint32))
	f.Present = uint32(t.plane.fades.Index(int(now / f.block)))
	f.Next = uint32(t.plane.fades.Index(int(now/f.block) + 1))
	return f.Apply(r.medium.signals, signals, f.keys)
}

// A jammer's noise lasts too long to keep one strength, so it is set again once a coherence time, within these limits.
const (
	fastestRefresh = engine.Millisecond
	slowestRefresh = 50 * engine.Millisecond
)

// keepFresh makes a long transmission that no one decodes follow the changes of its links.
func (t *Transmission) keepFresh() {
	if t.varying == nil {
		return
	}
	m, period := t.From.medium, slowestRefresh
	if m.Settings.Fading != nil {
		period = min(max(m.Settings.Fading.Block(), fastestRefresh), period)
	}
	if m.engine.Now()+period < t.Start+t.Airtime {
		t.varying.timer = m.engine.After(period, t.varying.refresh)
	}
}

// refresh changes each receiver's total in one step, so that none senses a gap or a peak that never was.
func (t *Transmission) refresh() {
	m := t.From.medium
	if !m.engine.Pending(t.timer) {
		return
	}
	if m.changes == nil {
		m.changes = make([]level, len(m.radios))
	}
	m.touched = m.touched[:0]
	t.links.each(func(slot int32, signal level) {
		m.changes[slot] = -signal
		m.touched = append(m.touched, slot)
	})
	t.links = t.From.linksAt(t.links.powerDBm, t.links.limits, t.plane)
	t.vary()
	t.links.each(func(slot int32, signal level) {
		m.changes[slot] += signal
		m.touched = append(m.touched, slot)
	})
	for _, slot := range m.touched {
		p, rx := &t.plane.Powers[blockOf(slot)], &t.plane.Receivers[blockOf(slot)]
		lane := laneOf(slot)
		before := p.Total[lane]
		after := before + m.changes[slot]
		p.Total[lane], m.changes[slot] = after, 0
		if before > rx.BusyAbove[lane] {
			rx.QuietSince[lane] = max(rx.QuietSince[lane], m.engine.Now())
		}
		if after != before && max(after, before) > p.Alarm[lane] {
			m.radios[slot].changed(before)
		}
	}
	for i := 0; t.plane.contests != nil && i < len(m.touched); i++ {
		if index := m.touched[i] / contestRadios; i == 0 || index != m.touched[i-1]/contestRadios {
			t.plane.contests[index].reviewAny()
		}
	}
	t.keepFresh()
}
