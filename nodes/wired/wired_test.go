package wired_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// pair sends 1,000 bytes, which take 1 ms, over a wire 5 ms long.
const pair = `
radio.enabled = false
nodes = { a.count = 1, b.count = 1 }
links.ab = { between = ["a", "b"], rate_mbps = 8, delay = "5ms" }
apps.x = { kind = "periodic", from = "a", to = "b", payload_bytes = 1000 }
`

func Example() {
	s, _ := scenariotest.Parse(pair, scenarios.Kinds())
	result, _ := s.Run(context.Background(), scenarios.Options{})
	fmt.Println(result.Metrics["apps.x.p50_delay_s"])
	// Output: 0.006
}

func TestQueueMatchesMD1(t *testing.T) {
	metrics := scenariotest.Run(t, scenariotest.Load(t, pair, "duration=600", "apps.x={ kind = 'poisson', interval = '1.25ms' }"), 1)
	want := 0.005 + 0.001 + 0.001*0.8/(2*(1-0.8))
	scenariotest.Within(t, metrics, "apps.x.mean_delay_s", want-0.0001, want+0.0001)
}

func TestOverloadAndLoss(t *testing.T) {
	metrics := scenariotest.Run(t, scenariotest.Load(t, pair, "apps.x.interval=0.5ms", "links.ab={ queue_packets = 10, loss_chance = 0.1 }"), 1)
	scenariotest.Within(t, metrics, "apps.x.dropped.queue_full", 99980, 100000)
	scenariotest.Within(t, metrics, "apps.x.dropped.lost", 9700, 10300)
	scenariotest.Within(t, metrics, "apps.x.p50_delay_s", 0.0145, 0.015)
}

func TestPacketsCrossBothWaysAndFindTheOtherGateway(t *testing.T) {
	metrics := scenariotest.Run(t, scenariotest.Load(t, `extends = "gateways"`), 1)
	for _, app := range []string{"apps.readings.", "apps.commands."} {
		scenariotest.Within(t, metrics, app+"delivery_ratio", 0.97, 1)
		scenariotest.Within(t, metrics, app+"p50_delay_s", 0.022, 0.06)
	}
	scenariotest.Within(t, metrics, "network.reachable", 1, 1)
}

func TestNoWireMeansNoRoute(t *testing.T) {
	metrics := scenariotest.Run(t, scenariotest.Load(t, pair, "nodes.c.count=1", "apps.x.to=c"), 1)
	scenariotest.Within(t, metrics, "apps.x.dropped.no_route", 100, 100)
	scenariotest.Within(t, metrics, "network.reachable", 0, 0)
}

func TestAMovingNodeTakesTheGatewayThatIsNearestNow(t *testing.T) {
	const road = `
field.size_m = [1000, 0]
nodes.car.mobility = { kind = "bonnmotion", file.text = "0 0 5 100 1000 5" }
nodes.posts = { placement = "line" }
nodes.server = { count = 1, radio.enabled = false }
links.backhaul.between = ["posts", "server"]
apps.up = { kind = "periodic", from = "car", to = "server" }
apps.down = { kind = "periodic", from = "server", to = "car" }
`
	for _, posts := range []string{"12", "40"} {
		metrics := scenariotest.Run(t, scenariotest.Load(t, road, "nodes.posts.count="+posts), 1)
		scenariotest.Within(t, metrics, "apps.up.delivery_ratio", 0.98, 1)
		scenariotest.Within(t, metrics, "apps.down.delivery_ratio", 0.98, 1)
	}
}

func TestReachableCountsOnlyPathsThatPacketsCanTake(t *testing.T) {
	const islands = `
routing.kind = "aodv"
nodes = { a.positions = [[0, 0]], b.positions = [[2000, 0]], g.positions = [[10, 0], [1990, 0]] }
links.bridge.between = ["g[0]", "g[1]"]
apps.x = { kind = "periodic", from = "a", to = "b" }
`
	for _, sets := range [][]string{nil, {"nodes.b.radio.enabled=false", "links.on.between=['g[1]', 'b']"}} {
		metrics := scenariotest.Run(t, scenariotest.Load(t, islands, sets...), 1)
		delivered := metrics["apps.x.delivery_ratio"]
		scenariotest.Within(t, metrics, "network.reachable", delivered, delivered)
	}
}

func TestSaturatedSenderOnAWireIsRefused(t *testing.T) {
	_, err := scenariotest.Load(t, pair, "radio.enabled=true", "apps.x={ kind = 'saturated', payload_bytes = 10 }").Check(1)
	if err == nil || !strings.Contains(err.Error(), "leave by wire") {
		t.Error(err)
	}
}
