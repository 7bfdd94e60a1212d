package sweep_test

import (
	"context"
	"fmt"
	"os"

	"fogwar/engine/kind"
	"fogwar/scenarios"
	"fogwar/scenarios/sweep"
)

func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	dir, err := os.MkdirTemp("", "sweep")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()

	kinds := scenarios.Kinds()
	scenario, err := scenarios.Load("testdata/small.toml", []string{"apps.readings.kind=periodic"}, kinds)
	check(err)
	grid, err := sweep.Plan{Seeds: 3, Vary: kind.Table{"nodes.motes.count": []int{1, 4}}}.Grid()
	check(err)
	s, err := sweep.New(dir, sweep.Design{Scenario: scenario, Kinds: kinds, Grid: grid})
	check(err)
	_, err = s.Run(context.Background(), sweep.Shard{}, sweep.Options{Kinds: kinds})
	check(err)
	check(s.Unfinished(sweep.Shard{}))

	results := s.Results()
	for point := range grid.Points() {
		fmt.Println(grid.Label(point), results.Mean(results.Values(point, "apps.readings.sent")))
	}
	// Output:
	// nodes.motes.count=1 5 [5, 5]
	// nodes.motes.count=4 20 [20, 20]
}
