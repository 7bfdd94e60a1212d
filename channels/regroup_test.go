package channels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"fogwar/channels/fading"
	"fogwar/engine"
)

// actor uses its radio at random, and logs all that it is told.
type actor struct {
	*Radio
	random *rand.Rand
	log    []string
	pause  engine.Time
	handed *int // frames, to all actors so far
}

func (a *actor) note(what ...any) {
	a.log = append(a.log, fmt.Sprintln(int64(a.medium.engine.Now()), what))
}

func (a *actor) Decoded(t *Transmission, wanted bool) {
	*a.handed++
	a.note("decoded", t.From.address, wanted, a.SINR(), *a.handed)
}
func (a *actor) Transmitted() { a.note("transmitted", a.Flight()) }
func (a *actor) Sensed()      { a.note("sensed", a.Busy()) }

func (a *actor) upTo(limit engine.Time) engine.Time {
	return 1 + engine.Time(a.random.Int64N(int64(limit)))
}

// send addresses a radio that started nearby, or all.
func (a *actor) send() {
	to := []int32{Broadcast, a.address ^ 1}[a.random.IntN(2)]
	if !a.Sending() {
		a.Transmit(Burst{To: to, Airtime: a.upTo(4 * engine.Millisecond), Curve: OQPSK()})
	}
}

func (a *actor) act() {
	e := a.medium.engine
	switch a.random.IntN(10) {
	case 0:
		a.Jam(a.random.IntN(2), -15, a.upTo(70*engine.Millisecond))
	case 1:
		a.SetChannel(a.random.IntN(2 + int(e.Now()/(100*engine.Millisecond)))) // the third is first used late
	case 2:
		a.Sense(a.random.IntN(2) == 0)
	case 3, 4, 5:
		a.BackOff(a.random.IntN(1000))
		if a.random.IntN(3) == 0 {
			a.AwaitBackoff(func() { a.note("expired") })
		}
	default:
		a.send()
	}
	a.note(a.Busy(), a.QuietSince(), a.BackingOff(), a.Damaged(), a.ScanDBm(0), a.ScanDBm(1), a.Draw.Total(e.Now()))
	e.After(a.upTo(a.pause), a.act)
}

func (a *actor) watch() {
	switch a.random.IntN(6) {
	case 0:
		a.Detect(a.random.IntN(2), -90, func() { a.note("detected") })
	case 1:
		a.OnSignal(func(t *Transmission) { a.note("signal", t.From.address) })
		a.SumWeakSignals()
		a.HeedSignalsFrom(a.upTo(200 * engine.Millisecond))
	case 2:
		a.Monitor(true)
	case 3:
		a.Overhear(true)
	}
}

// crowd returns a sealed medium whose radios race about, and act from now on.
func crowd(seed int64, size int) (*Medium, []*actor) {
	e, stream := new(engine.Engine), engine.Seed(seed)
	random := stream.Rand()
	settings := &Settings{PathLoss: &LogDistance{Exponent: 3.5, ReferenceLossDB: 40, ReferenceM: 1}, NoiseDBm: -100}
	switch random.IntN(5) {
	case 0:
		settings.ShadowingDB = 3
	case 1:
		settings.Fading = &fading.Rayleigh{Coherence: fading.Coherence{Time: 10 * engine.Millisecond}}
	case 2:
		settings.PathLoss = &UnitDisk{RangeM: 40, EdgeSuccess: 0.5}
	case 3:
		settings.NoiseTrace = &NoiseTrace{Period: 3 * engine.Millisecond, milliwatts: []float64{1e-10, 2e-10, 1e-9}}
	}
	modem := &Modem{LockSINR: 2, Base: OQPSK(), Data: OQPSK(), QuietAfterError: engine.Time(300_000 * random.IntN(2)),
		Countdown: Countdown{Slot: 20_000, Space: 50_000, Detection: 4000}}
	m, actors := NewMedium(e, settings, stream), make([]*actor, size)
	anywhere := func() Point { return Point{X: 400 * random.Float64(), Y: 200 * random.Float64()} }
	var from, to Point
	var moves bool
	var handed int
	pause := []engine.Time{60 * engine.Millisecond, engine.Second}[random.IntN(2)]
	for i := range actors {
		if i%2 == 0 {
			from, to, moves = anywhere(), anywhere(), random.IntN(5) > 0
		}
		site := &Site{Position: Point{X: from.X + float64(i%2)*10, Y: from.Y}, Stream: stream.Index(i)}
		if moves {
			m.Move(site, NewLeg(0, engine.Second, site.Position, to))
		}
		actors[i] = &actor{random: site.Stream.Rand(), pause: pause, handed: &handed}
		actors[i].Radio = m.Add(RadioConfig{Site: site, Address: int32(i), Modem: modem, Listener: actors[i],
			SensitivityDBm: -95 + 5*random.Float64(), CCAThresholdDBm: -95 + 5*random.Float64(),
			Profile: &Profile{Idle: 1, Receiving: 2, Sleeps: random.IntN(2) == 0, Sending: func(float64) float64 { return 3 }}})
	}
	m.Seal()
	m.OnMonitored(func(t *Transmission, audience []*Radio) {
		for _, r := range audience {
			actors[r.address].note("monitored", t.From.address)
		}
	})
	for _, a := range actors {
		a.watch()
		e.After(a.upTo(a.pause), a.act)
	}
	return m, actors
}

func TestRegroupingChangesNothingThatARadioIsTold(t *testing.T) {
	const size, duration = 150, 200 * engine.Millisecond
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Int64().Draw(t, "seed")
		plain, want := crowd(seed, size)
		regrouped, got := crowd(seed, size)
		regrouped.motion.few = false
		regrouped.engine.Every(0, 7*engine.Millisecond, func() bool {
			regrouped.regroup()
			return true
		})
		for _, m := range []*Medium{plain, regrouped} {
			if err := m.engine.RunUntil(t.Context(), duration); err != nil {
				t.Fatal(err)
			}
		}
		if slices.Equal(regrouped.radios, regrouped.ranked) || !slices.Equal(plain.radios, plain.ranked) {
			t.Fatal("want new slots in the one medium only")
		}
		for i := range want {
			if !slices.Equal(got[i].log, want[i].log) {
				t.Fatalf("radio %d was told\n%v\nwant\n%v", i, got[i].log, want[i].log)
			}
		}
	})
}

func TestRadiosAreRegroupedWhereThereAreEnoughFrames(t *testing.T) {
	const radios, duration = 2000, 100 * engine.Second
	linksPerBlock := func(frames int, shadowingDB float64) float64 {
		e, random := new(engine.Engine), engine.Seed(1).Rand()
		law := &LogDistance{Exponent: 3, ReferenceLossDB: 40, ReferenceM: 1}
		m := NewMedium(e, &Settings{PathLoss: law, NoiseDBm: -100, ShadowingDB: shadowingDB}, 1)
		anywhere := func() Point { return Point{X: 2000 * random.Float64(), Y: 2000 * random.Float64()} }
		for i := range radios {
			site := &Site{Stream: engine.Seed(int64(i))}
			m.Move(site, NewLeg(0, duration, anywhere(), anywhere()))
			addPlain(m, site, -95)
		}
		m.Seal()
		var links, blocks int
		e.Every(0, duration/engine.Time(frames), func() bool {
			l := m.ranked[random.IntN(radios)].Jam(0, -30, 1).links
			l.each(func(int32, level) { links++ })
			blocks += len(l.Strong) + len(l.Weak)
			return true
		})
		if err := e.RunUntil(t.Context(), duration); err != nil {
			t.Fatal(err)
		}
		return float64(links) / float64(blocks)
	}
	for _, shadowingDB := range []float64{0, 2} {
		if got := linksPerBlock(10_000, shadowingDB); got < 4 {
			t.Errorf("with %v dB of shadowing, a block holds %.1f of a frame's links", shadowingDB, got)
		}
	}
	if got := linksPerBlock(20, 0); got > 2 {
		t.Errorf("a block holds %.1f links, so the radios were regrouped for only 20 frames", got)
	}
}

func TestFindingANeighbourhoodAllocatesNothing(t *testing.T) {
	m, actors := crowd(2, 2*fewRadios)
	r := actors[0].Radio
	if m.motion.few || !r.site.Moves() {
		t.Fatal("want a sender that moves among many")
	}
	if n := testing.AllocsPerRun(10, func() { m.free = append(m.free, r.transmission(r.plane, r.limits, 0, 0)) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestASenderOfShortReachDoesNotThrowAwayTheOthersShadows(t *testing.T) {
	m := headOn(fewShadowedRadios + 1)
	grid := m.motion.grid
	for _, r := range m.radios {
		m.free = append(m.free, r.transmission(r.plane, r.limits, 0, 0))
	}
	m.engine.Every(0, 200*engine.Microsecond, func() bool { return m.ranked[500].Jam(0, -70, 1) != nil })
	if err := m.engine.RunUntil(t.Context(), 2*engine.Second); err != nil || m.motion.grid != grid {
		t.Errorf("the radios were regrouped within 20 m of travel (%v)", err)
	}
}

func TestRegroupingInMidSignalLeavesNoBackoffFrozen(t *testing.T) {
	const radios, airtime, space = 400, engine.Millisecond, 50_000
	e, law := new(engine.Engine), &LogDistance{Exponent: 4, ReferenceLossDB: 40, ReferenceM: 1}
	m := NewMedium(e, &Settings{PathLoss: law, NoiseDBm: -100}, 1)
	modem := &Modem{LockSINR: 1, Base: DBPSK(), Data: DBPSK(), QuietAfterError: 1, Countdown: Countdown{Slot: 1, Space: space}}
	for i := range radios {
		site := new(Site)
		m.Move(site, Leg{End: engine.Never, From: Point{X: 10 * float64(i)}})
		m.Add(RadioConfig{Site: site, Address: int32(i), Modem: modem, SensitivityDBm: -90,
			CCAThresholdDBm: -90, Profile: &Profile{Sending: func(float64) float64 { return 0 }}})
	}
	m.Seal()
	sender, waiter := m.ranked[0], m.ranked[1]
	var expired engine.Time
	waiter.BackOff(0) // so that there are contests for the signal to list
	sender.Jam(0, 0, airtime)
	waiter.BackOff(0)
	waiter.AwaitBackoff(func() { expired = e.Now() })
	for _, r := range []*Radio{sender, waiter} {
		m.Move(r.site, Leg{End: engine.Never, From: Point{X: 10*radios + r.site.Position.X}})
	}
	m.regroup()
	if err := e.RunUntil(t.Context(), 2*airtime); err != nil || expired != airtime+space || waiter.slot < contestRadios {
		t.Errorf("in slot %d, the backoff ended at %v (%v)", waiter.slot, expired, err)
	}
}
