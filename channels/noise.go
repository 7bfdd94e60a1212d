package channels

import (
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/channels/internal/measured"
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/internal/table"
)

// NoiseTrace is the settings of noise that was recorded. Each receiver plays it in a loop, from a point of its
// own on each channel.
type NoiseTrace struct {
	File   kind.File    `toml:"file" required:"true" help:"a file with one reading in dBm a line, as TOSSIM has them"`
	Period engine.Time  `toml:"sample_period" required:"true" min:"10us" max:"1h" help:"how long each reading lasts, which the file does not say"`
	Column table.Column `toml:"column" help:"the column of readings in a table, by name or by number from 1"`

	milliwatts []float64
	medianDBm  float64
}

// Check reads the file.
func (n *NoiseTrace) Check() error { return n.File.Parse("file", n.read) }

func (n *NoiseTrace) read(data []byte) ([]string, error) {
	readings, how, err := measured.ParseNoise(data, n.Column)
	if err != nil {
		return nil, err
	}
	n.milliwatts = make([]float64, len(readings))
	for i, dBm := range readings {
		n.milliwatts[i] = FromDB(dBm)
	}
	slices.Sort(readings)
	n.medianDBm = readings[len(readings)/2]
	return how, nil
}

// recordedNoiseAt returns the noise at the radio at a time, and when it next changes.
func (r *Radio) recordedNoiseAt(t engine.Time) (noise level, until engine.Time) {
	trace := r.medium.trace
	start := r.plane.noises.Index(int(r.site.Stream))
	played := t + trace.Period + start.Phase(trace.Period)
	reading := (uint64(played/trace.Period) + uint64(uint32(start))) % uint64(len(trace.milliwatts))
	return max(r.medium.noise, r.medium.level(trace.milliwatts[reading])), t + trace.Period - played%trace.Period
}

func (r *Radio) noise() level {
	if r.medium.trace == nil {
		return r.medium.noise
	}
	return r.recordedNoise()
}

func (r *Radio) recordedNoise() level {
	noise, _ := r.recordedNoiseAt(r.medium.engine.Now())
	return noise
}

// noiseIsLoud reports whether the recorded noise takes the signals past the carrier sense threshold.
func (r *Radio) noiseIsLoud() bool { return *r.total+r.recordedNoise() > r.busyAbove }

// noiseQuietSince returns when the present reading began, if the last one was loud.
func (r *Radio) noiseQuietSince() engine.Time {
	_, until := r.recordedNoiseAt(r.medium.engine.Now())
	began := until - r.medium.trace.Period
	if before, _ := r.recordedNoiseAt(began - 1); *r.total+before > r.busyAbove {
		return began
	}
	return -engine.Never
}

// noiseWatch wakes a radio at each reading for as long as it senses or backs off, so that idle radios cost nothing.
type noiseWatch struct {
	timer engine.Timer
	wake  func()
}

func (r *Radio) watchNoise() {
	m := r.medium
	w := &m.watches[r.slot]
	if !r.is(lanes.Sensing) && !r.contends() || m.engine.Pending(w.timer) {
		return
	}
	if w.wake == nil {
		w.wake = func() {
			r.watchNoise()
			r.notifyListener()
			r.reviewBackoff()
		}
	}
	_, until := r.recordedNoiseAt(m.engine.Now())
	w.timer = m.engine.At(until, w.wake)
}

// rewatchNoise is for a radio that has changed channel, as the readings on each begin at times of their own.
func (r *Radio) rewatchNoise() {
	r.medium.engine.Cancel(r.medium.watches[r.slot].timer)
	r.watchNoise()
}
