package sweep_test

import (
	"testing"

	"fogwar/engine/kind"
	"fogwar/scenarios"
	"fogwar/scenarios/sweep"
)

func small(b *testing.B) *scenarios.Scenario {
	scenario, err := scenarios.Load("testdata/small.toml", nil, scenarios.Kinds())
	if err != nil {
		b.Fatal(err)
	}
	return scenario
}

func finished(b *testing.B, points, seeds int) *sweep.Sweep {
	b.Setenv(asProgram, "1")
	sizes := make([]int, points)
	for i := range sizes {
		sizes[i] = i + 1
	}
	grid, err := sweep.Plan{Seeds: seeds, Vary: kind.Table{"apps.readings.payload_bytes": sizes}}.Grid()
	if err != nil {
		b.Fatal(err)
	}
	s, err := sweep.New(b.TempDir(), sweep.Design{Scenario: small(b), Kinds: scenarios.Kinds(), Grid: grid})
	if err == nil {
		_, err = s.Run(b.Context(), sweep.Shard{}, sweep.Options{Jobs: 1, Worker: []string{"sweep-worker"}})
	}
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// BenchmarkRun gives a sweep's overhead for each run, as the difference of its two figures.
func BenchmarkRun(b *testing.B) {
	b.Run("alone", func(b *testing.B) {
		scenario := small(b)
		for seed := int64(1); b.Loop(); seed++ {
			if _, err := scenario.Run(b.Context(), scenarios.Options{Seed: seed}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("in a sweep", func(b *testing.B) {
		if _, err := finished(b, 1, b.N).Merge(nil); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkMerge100000(b *testing.B) {
	dir := finished(b, 100, 1000).Dir
	for b.Loop() {
		s, err := sweep.Open(dir)
		if err == nil {
			_, err = s.Merge([]string{"svg"})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
