package channels

import (
	"testing"

	"fogwar/engine"
)

func TestABackoffResumesAsSoonAsTheNoiseOnItsNewChannelFalls(t *testing.T) {
	const period, space = 10 * engine.Millisecond, 50 * engine.Microsecond
	tried := 0
	for seed := range int64(40) {
		e := new(engine.Engine)
		trace := &NoiseTrace{Period: period, milliwatts: []float64{FromDB(-100), FromDB(-60)}}
		m := NewMedium(e, &Settings{PathLoss: &FreeSpace{2400}, NoiseDBm: -100, NoiseTrace: trace}, engine.Seed(seed))
		r := m.Add(RadioConfig{Site: new(Site), SensitivityDBm: -90, CCAThresholdDBm: -90,
			Modem:   &Modem{LockSINR: 1, Base: DBPSK(), Data: DBPSK(), QuietAfterError: 1, Countdown: Countdown{Slot: 1, Space: space}},
			Profile: &Profile{Sending: func(float64) float64 { return 0 }}})
		m.Seal()
		var expired engine.Time
		wasBusy := r.Busy()
		r.BackOff(0)
		r.AwaitBackoff(func() { expired = e.Now() })
		r.SetChannel(1)
		if !wasBusy || !r.Busy() {
			continue
		}
		tried++
		_, quiet := r.recordedNoiseAt(0)
		if err := e.RunUntil(t.Context(), 3*period); err != nil || expired != quiet+space {
			t.Errorf("seed %d: the noise fell at %v, and the backoff ended at %v (%v)", seed, quiet, expired, err)
		}
	}
	if tried < 5 {
		t.Errorf("both channels began loud only %d times", tried)
	}
}
