package channels

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"fogwar/engine"
)

// addPlain adds a radio for a test that looks only at links.
func addPlain(m *Medium, site *Site, sensitivityDBm float64) *Radio {
	return m.Add(RadioConfig{Site: site, Modem: &Modem{LockSINR: 1, Base: OQPSK(), Data: OQPSK()}, SensitivityDBm: sensitivityDBm,
		Profile: &Profile{Sending: func(float64) float64 { return 0 }}})
}

// checkLinks compares a transmission at 0 dBm with a look at every radio.
func checkLinks(t rapid.TB, sent *Transmission) {
	r, m := sent.From, sent.From.medium
	got := map[int32]level{}
	sent.links.each(func(slot int32, signal level) { got[slot] += signal })
	for _, other := range m.radios {
		want := float64(m.level(m.Gain(r.site, other.site)))
		if other == r || want < 0.9998*float64(m.frames.floor) {
			want = 0
		} else if want < 1.0002*float64(m.frames.floor) {
			continue
		}
		if math.Abs(float64(got[other.slot])-want) > 2e-4*want+1 {
			t.Fatalf("at %v, slot %d hears slot %d at level %g, want %g", m.engine.Now(), other.slot, r.slot, got[other.slot], want)
		}
	}
}

// Whatever the speeds and jumps, the neighbourhoods lose no receiver that a look at every radio finds.
func TestMovingLinksEqualASearchOfAllRadios(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := new(engine.Engine)
		stream := engine.Seed(rapid.Int64().Draw(t, "seed"))
		random, floor := stream.Rand(), -90.0
		laws := []PathLoss{&LogDistance{Exponent: 2.87, ReferenceLossDB: 40, ReferenceM: 2}, &TwoRay{FreeSpace{2400}, 0.3}, struct{ PathLoss }{&FreeSpace{9000}}}
		settings := &Settings{PathLoss: laws[random.IntN(3)], NoiseDBm: -100, IgnoreBelowDBm: &floor, ShadowingDB: float64(3 * random.IntN(2))}
		if random.IntN(4) == 0 {
			settings = &Settings{PathLoss: &UnitDisk{RangeM: 60, EdgeSuccess: 1}, NoiseDBm: -100}
		}
		m := NewMedium(e, settings, stream)
		far := 1e7 * float64(random.IntN(2)) // metres from the origin, and seconds from the start
		if err := e.RunUntil(t.Context(), engine.Seconds(far)); err != nil {
			t.Fatal(err)
		}
		anywhere := func() Point { return Point{far + 600*random.Float64(), 600 * random.Float64(), 10 * random.Float64()} }
		movingShare := random.Float64()
		jumpChance := 0.05 * float64(random.IntN(2))
		radios := []int{40, 40, 40, fewRadios + 3, fewShadowedRadios + 3}[random.IntN(5)]
		for i := range radios {
			site := &Site{Position: anywhere(), Stream: stream.Index(i)}
			addPlain(m, site, floor)
			var turn func()
			turn = func() {
				from := site.At(e.Now())
				end := e.Now() + engine.Seconds(5+100*random.Float64())
				if random.Float64() < jumpChance {
					from = anywhere()
				}
				m.Move(site, NewLeg(e.Now(), end, from, anywhere()))
				e.At(end, turn)
			}
			if random.Float64() < movingShare {
				turn()
			}
		}
		m.Seal()
		for step := range 300 {
			if err := e.RunUntil(t.Context(), e.Now()+engine.Seconds(0.2*random.Float64())); err != nil {
				t.Fatal(err)
			}
			r := m.radios[random.IntN(4)*radios/4]
			sent := r.transmission(r.plane, r.limits, 0, 0)
			if radios > fewRadios && step%30 != 29 {
				m.free = append(m.free, sent)
				continue
			}
			checkLinks(t, sent)
		}
	})
}

// headOn returns a medium whose radios all travel at the top speed, every other one the opposite way.
func headOn(radios int) *Medium {
	random := engine.Seed(1).Rand()
	law := &LogDistance{Exponent: 3, ReferenceLossDB: 40, ReferenceM: 1}
	// With the floor at the sensitivity, the reach allows for the deepest shadow.
	m := NewMedium(new(engine.Engine), &Settings{PathLoss: law, NoiseDBm: -100, IgnoreBelowDBm: new(-110.0), ShadowingDB: 3}, 1)
	for i := range radios {
		site := &Site{Stream: engine.Seed(int64(i))}
		m.Move(site, Leg{End: engine.Never, From: Point{X: 2000 * random.Float64(), Y: 100 * random.Float64()},
			Velocity: Point{X: float64(i%2*20 - 10)}})
		addPlain(m, site, -110)
	}
	m.Seal()
	return m
}

func TestKeptShadowsLoseNoRadioThatComesHeadOn(t *testing.T) {
	m := headOn(fewShadowedRadios + 1)
	r := m.ranked[len(m.ranked)/4]
	for range 100 {
		checkLinks(t, r.transmission(r.plane, r.limits, 0, 0))
		if err := m.engine.RunUntil(t.Context(), m.engine.Now()+100*engine.Millisecond); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAMovingRadioAtADisksEdgeIsInsideIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metres := math.Pow(10, 6*engine.Seed(rapid.Int64().Draw(t, "seed")).Uniform()-2)
		m := NewMedium(new(engine.Engine), &Settings{PathLoss: &UnitDisk{RangeM: metres, EdgeSuccess: 1}, NoiseDBm: -100}, 1)
		var radios []*Radio
		for _, share := range []float64{0, 1, 1.000001, 2, 2.000001} {
			site := new(Site)
			m.Move(site, Leg{End: engine.Never, From: Point{X: share * metres}})
			radios = append(radios, addPlain(m, site, 0))
		}
		m.Seal()
		radios[0].Jam(0, 0, 1)
		for i, want := range []struct{ decoded, felt bool }{{true, true}, {false, true}, {false, true}, {false, false}} {
			if r := radios[i+1]; *r.total >= r.sensitivity != want.decoded || *r.total > 0 != want.felt {
				t.Fatalf("radio %d has level %v, and decodes from %v", i+1, *r.total, r.sensitivity)
			}
		}
	})
}
