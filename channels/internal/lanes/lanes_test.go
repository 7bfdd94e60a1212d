package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"fogwar/engine"
)

const blocks = 6

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func anyLinks(random *rand.Rand) []Links {
	links := make([]Links, random.IntN(2*blocks))
	for i := range links {
		links[i].Block = int32(random.IntN(blocks))
		for lane := range Width * random.IntN(6) / 5 {
			links[i].Signal[lane] = pick[float32](random, 0, 0, 1, 1, 1, -1) * float32(int64(1)<<random.IntN(50)*3/2)
		}
	}
	return links
}

func anyRadios(random *rand.Rand) ([]Powers, []Receivers) {
	powers, receivers := make([]Powers, blocks), make([]Receivers, blocks)
	level := func() float64 { return float64(int64(1) << random.IntN(50)) }
	for i := range blocks * Width {
		p, rx, lane := &powers[i/Width], &receivers[i/Width], i%Width
		p.Total[lane] = pick(random, 0, level())
		p.Alarm[lane] = pick(random, NoAlarm, level())
		rx.State[lane] = pick(random, 0, 0, Watched, Deaf, Sensing, 7<<FlagBits|Locked|Unsettled, 7<<FlagBits|Locked, 9<<FlagBits|Locked|Followed)
		rx.Sensitivity[lane] = float32(level())
		rx.BusyAbove[lane] = level()
		rx.QuietSince[lane] = engine.Time(random.IntN(300)) - 50
	}
	return powers, receivers
}

func TestAllVersionsPutFramesOnTheAirAlike(t *testing.T) { withEachSet(t, testAir) }
func TestAllVersionsWorkOutLinksAlike(t *testing.T)      { withEachSet(t, testLinks) }

func withEachSet(t *testing.T, test func(*testing.T)) {
	has512 := avx512
	defer func() { avx512 = has512 }()
	for name, wide := range map[string]bool{"AVX2": false, "AVX-512": true} {
		avx512 = wide
		t.Run(name, func(t *testing.T) {
			if !vectors || wide && !has512 {
				t.Skip("this processor has no " + name)
			}
			test(t)
		})
	}
}

func testAir(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		powers, receivers := anyRadios(random)
		want, got := &Air{Powers: powers, Receivers: receivers}, &Air{Powers: slices.Clone(powers), Receivers: slices.Clone(receivers)}
		links := anyLinks(random)
		sorted := &Sorted{Strong: links, Weak: anyLinks(random)}
		want.reserve(len(links) + len(sorted.Weak))
		lock := pick[State](random, 7, 9)<<FlagBits | Locked
		f := &Frame{
			LockFactor: 4.16, CleanFactor: 1.3, Noise: 100, LeastAlarm: pick(random, 0.0, NoAlarm), End: 100, Reserved: 150, Timed: pick(random, false, true),
			Listed: pick(random, false, true),
			Lock:   lock, Whole: pick(random, lock, lock, ^State(0)), Heeded: pick(random, ^Watched, ^State(0)),
		}
		compare := func(step string, wanted, noticed int) {
			if !slices.Equal(want.slots[:wanted], got.slots[:noticed]) || !slices.Equal(want.signals[:wanted], got.signals[:noticed]) ||
				!slices.Equal(want.Powers, got.Powers) || !slices.Equal(want.Receivers, got.Receivers) {
				t.Fatalf("seed %d, %s: noticed %v, want %v", seed, step, got.slots[:noticed], want.slots[:wanted])
			}
		}
		compare("exceed", exceedPortable(want, links, 1<<30), got.Exceed(links, 1<<30))
		compare("begin", beginPortable(want, sorted.Weak, links, f), got.Begin(sorted, f))
		if first := random.IntN(blocks); got.Busy(first) != busyPortable(want, first, blocks) {
			t.Fatalf("seed %d: busy %b", seed, got.Busy(first))
		}
		other := anyLinks(random)
		other = other[:min(len(other), len(links), 2)]
		weak, strong := other[:len(other)/2], other[len(other)/2:]
		compare("add", addPortable(want, weak, strong), got.Add(&Sorted{Weak: weak, Strong: strong}))
		wanted, freed := endPortable(want, sorted.Weak, links, f)
		noticed, released := got.End(sorted, f)
		compare("end", wanted, noticed)
		if !slices.Equal(released, want.released[:freed]) {
			t.Fatalf("seed %d: released %v, want %v", seed, released, want.released[:freed])
		}
	}
}

func testLinks(t *testing.T) {
	gains := new([2 * FadeHalf]float32)
	for i := range gains {
		gains[i] = float32(i+1) / FadeHalf
	}
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 2))
		legs, keys := make([]Legs, blocks), make([][Width]uint32, blocks)
		for i := range blocks * Width {
			leg, lane := &legs[i/Width], i%Width
			for _, value := range []*[Width]float64{&leg.X, &leg.Y, &leg.Z, &leg.VX, &leg.VY, &leg.VZ} {
				value[lane] = pick(random, 0, 100*random.NormFloat64())
			}
			keys[i/Width][lane] = random.Uint32()
		}
		shadows := anyLinks(random)
		for i := range shadows {
			for lane := range Width {
				shadows[i].Signal[lane] = pick(random, 0, 1, 10*random.Float32())
			}
		}
		s := &Sender{X: pick(random, 0, 30.5), Seconds: random.Float64(), Most: 55, Near: 40, NearSlope: -1, Far: 50, FarSlope: -2.5,
			Centre: 60, Slope: -0.2, RangeSquared: 10000, Ring: 25, ReachSquared: 40000, Decodable: 1e5}
		s.Disk = pick(random, false, false, true)
		s.Level = pick(random, false, true)
		s.Z = pick(random, 0, 1.5)
		for i := 0; s.Level && i < blocks; i++ {
			legs[i].Z, legs[i].VZ = [Width]float64(slices.Repeat([]float64{s.Z}, Width)), [Width]float64{}
		}
		want := make([]Links, len(shadows))
		wantFurthest := movePortable(want, shadows, &Motion{Legs: legs}, s)
		got, furthest := (&Motion{Legs: legs}).Move(nil, shadows, s)
		f := &Fade{gains, random.Uint32(), int32(random.Uint32()), random.Uint32(), random.Uint32(), nil}
		fadePortable(want, want, keys, f)
		got = f.Apply(pick(random, nil, got), got, keys)
		if !slices.Equal(got, want) || furthest != wantFurthest {
			t.Fatalf("seed %d: %v and %v, want %v and %v", seed, got, furthest, want, wantFurthest)
		}
		got = append(got, anyLinks(random)...)
		limits := &Limits{Floor: 1000, Strong: 1 << 30}
		wantStrong, wantWeak := make([]Links, len(got)), slices.Clone(got)
		strongCount, weakCount := sortPortable(wantStrong, wantWeak, wantWeak, limits)
		var sorted, fused Sorted
		sorted.Sort(got, limits)
		if !slices.Equal(sorted.Strong, wantStrong[:strongCount]) || !slices.Equal(sorted.Weak, wantWeak[:weakCount]) {
			t.Fatalf("seed %d: sorted into %v", seed, sorted)
		}
		motion := &Motion{Legs: legs}
		limits = &Limits{Floor: 1, Strong: 100}
		got, _ = motion.Move(nil, shadows, s)
		sorted.Sort(got, limits)
		furthest = motion.MoveAndSort(&fused, shadows, s, limits)
		if !slices.Equal(fused.Strong, sorted.Strong) || !slices.Equal(fused.Weak, sorted.Weak) || furthest != wantFurthest {
			t.Fatalf("seed %d: moved and sorted into %v, want %v", seed, fused, sorted)
		}
	}
}

func TestPathLossIsWithinAThousandthOfADecibel(t *testing.T) {
	const steepest = -5 // an exponent of 10
	for squared := 1.0; squared < 1e6; squared *= 1.0001 {
		got := float64(exp2(float32(steepest*log2(float32(squared))) + 100))
		if off := 10 * math.Log10(got/(math.Ldexp(1, 100-LogOffset)*math.Pow(squared, steepest))); math.Abs(off) > 0.001 {
			t.Fatalf("%g dB off at %g square metres", off, squared)
		}
	}
}
