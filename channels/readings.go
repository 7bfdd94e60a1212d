package channels

import (
	"math"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// SignalDBm returns the strength of the frame being handed over, as a radio reports it: in steps of 1 dB,
// with about 1 dB of noise.
func (r *Radio) SignalDBm() float64 {
	if r.recalled != nil {
		return *r.recalled
	}
	return r.read(level(*r.signal))
}

// Recall makes SignalDBm give an earlier reading, while a frame that was held back is handed over. Nil ends that.
func (r *Radio) Recall(dbm *float64) { r.recalled = dbm }

// SensitivityDBm returns the strength of the weakest frame that the radio locks on to.
func (r *Radio) SensitivityDBm() float64 { return r.sensitivityDBm }

// readingStream keeps the errors of readings apart from the site's other draws.
const readingStream engine.Stream = 0x7273736920646221

// read draws its error from the radio and the time, so asking changes nothing, and asking twice gains nothing.
func (r *Radio) read(power level) float64 {
	// The sum of four uniform draws is near enough to normal, and costs far less.
	bits := (r.stream ^ readingStream).Index(int(r.medium.engine.Now()))
	sum := bits&0xffff + bits>>16&0xffff + bits>>32&0xffff + bits>>48
	offset := float64((float64(sum)/0xffff - 2) * math.Sqrt(3))
	return math.Round(float64(r.medium.dbm(power)) + offset)
}

// Listening reports whether the receiver is on, and so takes in frames for others too.
func (r *Radio) Listening() bool {
	if r.Draw.sleep != nil {
		return !r.is(lanes.Deaf) && r.listeners > 0
	}
	return !r.is(lanes.Deaf)
}

// NoiseDBm reads the power on the channel as SignalDBm does. It is NaN while the radio is receiving a frame.
func (r *Radio) NoiseDBm() float64 {
	if r.Receiving() {
		return math.NaN()
	}
	return r.read(*r.total + r.noise())
}

// Damaged returns how many frames the radio has taken in that failed their checksum.
// Those for others count only if it overhears, monitors or is tapped.
func (r *Radio) Damaged() int { return int(r.reception().damaged) }

// Jamming is one burst at one radio that it reaches. It is ground truth.
type Jamming struct {
	Jammer, Victim int32 // addresses
	Duration       engine.Time
}

// OnJamming calls fn as each burst of jamming starts, for every radio on its channel at which it is strong enough
// to be decoded or sensed. Fn must change nothing.
func (m *Medium) OnJamming(fn func(Jamming)) { m.onJamming = append(m.onJamming, fn) }

func (t *Transmission) reportVictims(duration engine.Time) {
	m := t.From.medium
	for _, list := range [][]lanes.Links{t.links.Strong, t.links.Weak} {
		for i := range list {
			for lane, signal := range list[i].Signal {
				if signal == 0 {
					continue
				}
				r := m.radios[int(list[i].Block)*lanes.Width+lane]
				if size := math.Abs(level(signal)); r.plane != t.plane || size < r.sensitivity && size <= r.busyAbove {
					continue
				}
				for _, fn := range m.onJamming {
					fn(Jamming{t.From.address, r.address, duration})
				}
			}
		}
	}
}
