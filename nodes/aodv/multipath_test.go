package aodv_test

import (
	"slices"
	"testing"

	"fogwar/engine"
	"fogwar/scenarios/scenariotest"
)

// diamond has two ways from node 0 to node 3, by 1 and by 2.
const diamond = "nodes.n.positions=[[0, 0], [8, 7], [8, -7], [16, 0]]"

const steady = "apps.a={ to = 'n[3]', interval = '100ms', stop = 20 }"

func TestAFloodedReplyCrossesEachNodeOnce(t *testing.T) {
	converse(t, "routing={ multipath = 'failover', ttl_start = 7 }").expect(t, 4*engine.Millisecond,
		"4>all reply of 4 seq 1 hops 0", "3>all reply of 4 seq 1 hops 1", "2>all reply of 4 seq 1 hops 2",
		"1>all reply of 4 seq 1 hops 3", "0>all reply of 4 seq 1 hops 4")
}

func TestFailoverNeedsNoSearch(t *testing.T) {
	searchedAgain := func(multipath string) (searched bool) {
		for _, relay := range []string{"n[1]", "n[2]"} {
			x := converse(t, diamond, steady, "routing.multipath="+multipath, "failures.f={ start = 5, nodes = '"+relay+"' }")
			scenariotest.Within(t, x.metrics, "apps.a.delivery_ratio", 0.99, 1)
			searched = searched || slices.Max(x.times) >= 5*engine.Second
		}
		return searched
	}
	if !searchedAgain("off") || searchedAgain("failover") {
		t.Error("one next hop should need a new search when its relay fails, and two should not")
	}
}

func TestSpreadSharesThePacketsEvenly(t *testing.T) {
	x := converse(t, diamond, steady, "routing.multipath=spread", "apps.a.interval=10ms", "attackers.hole={ kind = 'black-hole', among = 'n[1]', forge_routes = false }")
	scenariotest.Within(t, x.metrics, "apps.a.delivery_ratio", 0.45, 0.55)
}
