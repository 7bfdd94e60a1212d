package aodv_test

import (
	"testing"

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

func TestTheLedgerChangesNothing(t *testing.T) {
	for name, sets := range map[string][]string{
		"lapses":     {"routing.multipath=failover", "routing.salvage=true"},
		"blacklists": {"field.size_m=[430, 430]", "channel.fading.kind=rayleigh", "apps.talk.interval=0.3", "routing={ active_route_timeout = 1, node_traversal_time = '10ms' }"},
	} {
		s := scenariotest.Load(t, hurried, sets...)
		lent, err := s.Run(t.Context(), scenarios.Options{Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		if plain := plainFingerprint(t, s); lent.Fingerprint != plain {
			t.Errorf("%s: the fingerprint is %v with the ledger, and %v without", name, lent.Fingerprint, plain)
		}
	}
}
