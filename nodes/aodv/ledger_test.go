package aodv_test

import (
	"testing"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

const hurried = `
duration = 20
field.size_m = [300, 300]
radio.kind = "802.11b"
routing = { kind = "aodv", active_route_timeout = "200ms", node_traversal_time = "2ms" }
nodes.cars = { count = 60, mobility = { kind = "random-waypoint", max_speed_mps = 20 } }
apps.talk = { kind = "poisson", from = "cars", pairs = 30, interval = 2 }
`

func sameWithoutLedger(t *testing.T, s *scenarios.Scenario, prepare func(*nodes.World)) {
	lent, err := s.Run(t.Context(), scenarios.Options{Seed: 1, Prepare: prepare})
	if err != nil {
		t.Fatal(err)
	}
	if plain := plainFingerprint(t, s, prepare); lent.Fingerprint != plain {
		t.Errorf("the fingerprint is %v with the ledger, and %v without", lent.Fingerprint, plain)
	}
}

func TestTheLedgerChangesNothing(t *testing.T) {
	for name, sets := range map[string][]string{
		"lapses":     {"routing.multipath=failover", "routing.salvage=true"},
		"blacklists": {"field.size_m=[430, 430]", "channel.fading.kind=rayleigh", "apps.talk.interval=0.3", "routing={ active_route_timeout = 1, node_traversal_time = '10ms' }"},
	} {
		t.Run(name, func(t *testing.T) { sameWithoutLedger(t, scenariotest.Load(t, hurried, sets...), nil) })
	}
}

// fickle finds every link weak in odd tenths of a second.
type fickle struct{ clock *engine.Engine }

func (k fickle) Penalty(nodes.ID) (int, bool) {
	return 3 * int(k.clock.Now()/(100*engine.Millisecond)%2), false
}
func (fickle) Prefer(_, usual nodes.ID) nodes.ID   { return usual }
func (fickle) Resends() bool                       { return false }
func (fickle) Await(*nodes.Packet)                 {}
func (fickle) Assessed(bool)                       {}
func (fickle) MissedAck(nodes.ID, int) engine.Time { return 0 }

func TestNoRouteIsLentThatADefenderMayChange(t *testing.T) {
	s := scenariotest.Load(t, hurried, "radio.queue_packets=1", "apps.talk.interval=0.05", "duration=10")
	for name, prepare := range map[string]func(*nodes.World){
		"by its count of hops": func(w *nodes.World) {
			for _, n := range w.Nodes {
				n.KeepLinks(fickle{w.Engine})
			}
		},
		"while the packets that waited for it are sent": func(w *nodes.World) {
			startAfresh := func(_ int64, source nodes.ID, _ any, why nodes.Reason) {
				if r := aodv.Of(w.Nodes[source]); why == nodes.QueueFull {
					for _, route := range r.Routes() {
						r.Purge(route.NextHop)
					}
				}
			}
			w.OnAir = func(_ *nodes.Node, f *nodes.Frame, _ int) {
				if f.Flow != nil && f.Routed {
					f.Flow.Lost, w.OnAir = startAfresh, nil
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) { sameWithoutLedger(t, s, prepare) })
	}
}
