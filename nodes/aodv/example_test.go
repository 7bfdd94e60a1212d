package aodv_test

import (
	"context"
	"fmt"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

func Example() {
	s, _ := scenariotest.Parse(`
field.size_m = [400, 0]
radio = { kind = "ideal", range_m = 150 }
routing.kind = "aodv"
nodes.chain = { count = 5, placement = "line" }
apps.ends = { kind = "periodic", from = "chain[0]", to = "chain[4]" }`, scenarios.Kinds())
	result, _ := s.Run(context.Background(), scenarios.Options{})
	fmt.Println(result.Metrics["apps.ends.mean_hops"], "hops")
	// Output: 4 hops
}
