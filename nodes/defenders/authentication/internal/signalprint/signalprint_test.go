package signalprint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"fogwar/engine"
	"fogwar/internal/bit"
)

const deviation = 2 // of a reading, in dB

// air makes frames, one a second, whose readings are normal around given means.
type air struct {
	*rand.Rand
	Neighbourhood
	frame Frame
}

func newAir() *air { return &air{Rand: engine.Seed(1).Rand()} }

func (a *air) send(r *Record, means []float64) float64 {
	a.frame.At += engine.Second
	a.frame.Readings = a.frame.Readings[:0]
	for _, mean := range means {
		a.frame.Readings = append(a.frame.Readings, mean+deviation*a.NormFloat64())
	}
	return r.Learn(&a.frame)
}

func (a *air) record(means []float64, frames int) *Record {
	r := a.NewRecord()
	for range frames {
		a.send(r, means)
	}
	return r
}

func level(listeners int, dbm float64) []float64 { return slices.Repeat([]float64{dbm}, listeners) }

func expect(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.4f, expected %.4f", what, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: %.4f is not within %g of %.4f", what, got, tolerance, want)
	}
}

func count(yes bool) float64 { return float64(bit.Of(yes)) }

// tailOfSum is the chance that the sum of so many squared normal values, whose means have that squared length,
// is above the limit.
func tailOfSum(terms, squaredMeans, limit float64) (tail float64) {
	if squaredMeans == 0 {
		return distuv.ChiSquared{K: terms}.Survival(limit)
	}
	for j := 0.0; j < 100; j++ {
		tail += distuv.Poisson{Lambda: squaredMeans / 2}.Prob(j) * distuv.ChiSquared{K: terms + 2*j}.Survival(limit)
	}
	return tail
}

// limit is the greatest sum that passes. No witness is ever missing here, so its half degree of freedom goes unused.
func limit(listeners int, threshold float64) float64 {
	freedom := float64(listeners) + 0.5*count(listeners > 1)
	return distuv.ChiSquared{K: freedom}.Quantile(1 - math.Pow(10, -4*threshold))
}

func TestFalseAlarmsFollowTheChiSquareLaw(t *testing.T) {
	const frames = 40000
	for _, listeners := range []int{1, 6} {
		for _, threshold := range []float64{0.25, 0.45} {
			a, means := newAir(), level(listeners, -80)
			r, rejected := a.record(means, 300), 0.0
			for range frames {
				rejected += count(a.send(r, means) > threshold)
			}
			want := tailOfSum(float64(listeners), 0, limit(listeners, threshold))
			expect(t, "false alarms", rejected/frames, want, 0.1*want+0.004)
		}
	}
}

func TestMissesOfANewForgerFollowTheNoncentralLaw(t *testing.T) {
	const trials, threshold = 1000, 0.45
	for _, forger := range [][]float64{{-74}, {-76, -84, -80, -77, -83, -85}} {
		a, missed, squares := newAir(), 0.0, 0.0
		for range trials {
			a.Neighbourhood = Neighbourhood{}
			missed += count(a.send(a.record(level(len(forger), -80), 150), forger) <= threshold)
		}
		for _, mean := range forger {
			squares += (mean + 80) * (mean + 80) / (deviation * deviation)
		}
		expect(t, "misses", missed/trials, 1-tailOfSum(float64(len(forger)), squares, limit(len(forger), threshold)), 0.04)
	}
}

// The forger is 4 deviations away.
func TestMissesOfAKnownForgerFollowTheNormalLaw(t *testing.T) {
	const rounds, threshold = 10000, 0.45
	a, genuine, forger := newAir(), level(6, -80), []float64{-76, -84, -80, -76, -84, -80}
	r := a.record(genuine, 300)
	var missed, rejected float64
	for range rounds {
		missed += count(a.send(r, forger) <= threshold)
		for range 3 {
			rejected += count(a.send(r, genuine) > threshold)
		}
	}
	alarms := math.Pow(10, -4*threshold)
	expect(t, "misses", missed/rounds, distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile(1-alarms/2)-4), 0.025)
	expect(t, "false alarms", rejected/(3*rounds), alarms, 0.008)
}

func TestAFrameThatNoWitnessHeardIsRejected(t *testing.T) {
	a := newAir()
	r := a.record(level(6, -80), 100)
	if distance := a.send(r, level(1, -80)); distance < 1 {
		t.Errorf("its distance is only %v", distance)
	}
	if distance := r.DistanceAlone(0, -80); distance > 0.1 {
		t.Errorf("a frame that did not wait for witnesses is %v away", distance)
	}
}

func TestWhoHoldsAnAddress(t *testing.T) {
	type spell struct {
		dbm    float64
		frames int
	}
	const owner, other = -80, -60
	for name, c := range map[string]struct {
		spells []spell
		holder float64
	}{
		"the busier of two newcomers":        {[]spell{{other, 3}, {owner, 6}}, owner},
		"a settled holder, through a burst":  {[]spell{{owner, 50}, {other, 6}}, owner},
		"a successor, once it has expired":   {[]spell{{owner, 50}, {other, 20}}, other},
		"the first holder, when it has come": {[]spell{{owner, 50}, {other, 200}, {owner, 1}}, owner},
	} {
		a := newAir()
		r := a.NewRecord()
		for _, s := range c.spells {
			for range s.frames {
				a.send(r, level(3, s.dbm))
			}
		}
		if r.DistanceAlone(0, c.holder) > 0.3 {
			t.Errorf("%s does not hold it", name)
		}
	}
}

func TestOneTransmitterIsKnownUnderAnotherAddressAndPower(t *testing.T) {
	const trials = 500
	var same, others float64
	a := newAir()
	for range trials {
		a.Neighbourhood = Neighbourhood{}
		var means, louder, elsewhere []float64
		for range 10 {
			mean := -80 + 6*a.NormFloat64()
			means = append(means, mean)
			louder = append(louder, mean+7)
			elsewhere = append(elsewhere, mean+6*a.NormFloat64())
		}
		older := a.record(means, 60)
		same += count(a.record(louder, 4).SameTransmitter(older))
		others += count(a.record(elsewhere, 4).SameTransmitter(older))
	}
	expect(t, "found to be itself", same/trials, 1-twinTail, 0.02)
	expect(t, "taken for another", others/trials, 0, 0.01)
}

func TestAFrameAllocatesNothing(t *testing.T) {
	a, genuine, forger := newAir(), level(6, -80), level(6, -70)
	r := a.record(genuine, 3000)
	if allocations := testing.AllocsPerRun(1000, func() {
		a.send(r, genuine)
		a.send(r, forger)
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
