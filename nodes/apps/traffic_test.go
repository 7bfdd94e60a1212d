package apps_test

import (
	"context"
	"fmt"
	"testing"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

const ends = `
radio = { kind = "ideal", range_m = 30 }
nodes = { motes.positions = [[10, 0], [20, 0], [90, 0]], sinks.positions = [[0, 0], [100, 0]] }
apps.x = { kind = "periodic", from = "motes", to = "sinks", start = 10, stop = 60 }
`

func Example() {
	s, _ := scenariotest.Parse(ends, scenarios.Kinds())
	result, _ := s.Run(context.Background(), scenarios.Options{})
	fmt.Println(result.Metrics["apps.x.delivered"], "reached the nearest sink")
	// Output: 150 reached the nearest sink
}

func TestPoissonCountsHaveVarianceEqualToTheirMean(t *testing.T) {
	const runs = 400
	s, mean, variance := scenariotest.Load(t, ends, "apps.x.kind=poisson"), 0.0, 0.0
	for seed := range int64(runs) {
		sent := scenariotest.Run(t, s, seed)["apps.x.sent"]
		mean, variance = mean+sent/runs, variance+(sent-150)*(sent-150)/runs
	}
	if mean < 148 || mean > 152 || variance < 120 || variance > 180 {
		t.Error(mean, variance)
	}
}

func TestRandomPairsHaveDistinctEnds(t *testing.T) {
	s := scenariotest.Load(t, ends, "radio.range_m=1000", "apps.x={ to = 'motes', pairs = 2 }")
	scenariotest.Within(t, scenariotest.Mean(t, s, 16), "frames.data", 100, 100)
}

func TestDeadlineCountsAllThatWasOffered(t *testing.T) {
	metrics := scenariotest.Run(t, scenariotest.Load(t, ends, "radio={ range_m = 15, delay = '1s' }"), 1)
	scenariotest.Within(t, metrics, "apps.x.on_time_ratio", 2.0/3, 2.0/3)
	scenariotest.Within(t, metrics, "network.reachable", 2.0/3, 2.0/3)
	scenariotest.Within(t, scenariotest.Run(t, scenariotest.Load(t, ends, "radio.delay=1.1"), 1), "apps.x.on_time_ratio", 0, 0)
}
