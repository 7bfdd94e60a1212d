package trust_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
	"fogwar/traces"
)

// detour has a short way from n[0] to the base by n[1], and a longer one by n[2] and n[3]. Its links lose nothing.
const detour = `
duration = 1000
radio = { kind = "ideal", range_m = 12, delay = "1ms" }
routing = { kind = "aodv", active_route_timeout = 600 }
nodes.base.positions = [[20, 0]]
nodes.n.positions = [[0, 0], [10, 0], [4, 11], [15.5, 11]]
apps.a = { kind = "periodic", from = "n[0]", to = "base", interval = 10, stagger = 0 }
defenders.trust = { kind = "trust", on = "n" }
`

const (
	hole       = "attackers.bad={ kind = 'black-hole', among = 'n[1]', forge_routes = false }"
	paperRules = "defenders.trust={ resends = 0, reports = 'believe', reward = 'score', flooding = 'weigh', excuses = false }"
	scores     = "defenders.trust."
)

func Example() {
	s, _ := scenariotest.Parse(detour, scenarios.Kinds(), hole)
	result, _ := s.Run(context.Background(), scenarios.Options{Seed: 1})
	m := result.Metrics
	fmt.Println(m["apps.a.delivered"], "of", m["apps.a.sent"], "after", m[scores+"resends"], "resends")
	// Output: 100 of 100 after 6 resends
}

func run(t *testing.T, text string, sets ...string) traces.Metrics {
	t.Helper()
	return scenariotest.Run(t, scenariotest.Load(t, text, sets...), 1)
}

func is(t *testing.T, m traces.Metrics, name string, want float64) {
	t.Helper()
	scenariotest.Within(t, m, name, want, want)
}

func TestTheSixthFaultBarsAndALongerWayIsFound(t *testing.T) {
	for reason, attacker := range map[string]string{"attacker": hole, "modified": "attackers.bad={ kind = 'modifier', among = 'n[1]' }"} {
		m := run(t, detour, attacker, paperRules)
		is(t, m, "apps.a.dropped."+reason, 6)
		is(t, m, "apps.a.delivered", 94)
		is(t, m, scores+"attackers_barred", 1)
		is(t, m, scores+"miss_rate", 0)
		is(t, m, scores+"wrongly_barred", 0)
		scenariotest.Within(t, m, scores+"time_to_bar_s", 50, 50.6)
		is(t, run(t, detour, attacker), "apps.a.delivered", 100)
		is(t, run(t, detour, attacker, "defenders.trust.enabled=false"), "apps.a.delivered", 0)
	}
}

func TestProbationLetsAReformedNeighbourBack(t *testing.T) {
	sets := []string{hole, "attackers.bad.stop=100", "defenders.trust.round=20"}
	is(t, run(t, detour, sets...), scores+"readmissions", 1)
	is(t, run(t, detour, append(sets, "defenders.trust.probation=false")...), scores+"readmissions", 0)
	is(t, run(t, detour, hole, "defenders.trust.round=20"), scores+"readmissions", 0)
}

func TestAFailedLinkIsNoFault(t *testing.T) {
	m := run(t, detour, "failures.f={ nodes = 'n[1]', start = 95 }")
	is(t, m, "apps.a.delivered", 100)
	is(t, m, scores+"unheard_rate", 0)
}

func TestSlanderBarsOnlyThoseWhoBelieveIt(t *testing.T) {
	liar := "attackers.liar={ kind = 'liar', positions = [[5, 0]] }"
	is(t, run(t, detour, liar), scores+"wrongly_barred", 0)
	scenariotest.Within(t, run(t, detour, liar, paperRules), scores+"wrongly_barred", 1, 12)
	is(t, run(t, detour, liar, paperRules, "attackers.liar.lies=praise"), scores+"wrongly_barred", 0)
}

func TestReportsCostAirtime(t *testing.T) {
	radio := "radio={ kind = '802.15.4', tx_power_dbm = -21 }"
	with, without := run(t, detour, radio), run(t, detour, radio, "defenders.trust.reports=off")
	is(t, without, "frames.control", 0)
	scenariotest.Within(t, with, "frames.control", 9, 30)
	is(t, with, scores+"reports", with["frames.control"])
	if with["energy.sending_j"] <= without["energy.sending_j"] {
		t.Error("reports took no energy")
	}
}

func TestAnExhausterIsRefused(t *testing.T) {
	drain := "attackers.bad={ kind = 'exhauster', positions = [[-10, 0]], to = 'base', payload_bytes = 100 }"
	for _, agent := range []string{"learning-automaton", "q-learning", "sarsa", "bandit", "dqn"} {
		m := run(t, detour, drain, "defenders.trust.agent="+agent)
		scenariotest.Within(t, m, scores+"refused", 700, 990)
		is(t, m, "apps.a.delivered", 100)
	}
	flood := []string{"attackers.bad={ kind = 'exhauster', positions = [[-10, 0]], to = 'base', by = 'requests' }"}
	scenariotest.Within(t, run(t, detour, flood...), "routing.requests", 1000, 1200)
	scenariotest.Within(t, run(t, detour, append(flood, "defenders.trust.enabled=false")...), "routing.requests", 4000, 6000)
}

func TestLimitsOnTraffic(t *testing.T) {
	const busy = "apps.a.interval=0.5"
	for _, allowed := range []string{"defenders.trust.unmetered=n[0]", "apps.a.from=n", "defenders.trust={ packet_limit = 300, byte_limit = 20000 }"} {
		is(t, run(t, detour, busy, allowed), "apps.a.delivery_ratio", 1)
	}
	result, err := scenariotest.Load(t, detour, busy).Run(t.Context(), scenarios.Options{})
	if err != nil || !strings.Contains(fmt.Sprint(result.Notes), "unmetered") {
		t.Error("no note explains why an honest node is refused", err)
	}
}

func TestSeveralDestinationsAndGateways(t *testing.T) {
	const town = `
extends = "trust-routing"
duration = 600
field.size_m = [400, 250]
nodes.motes.count = 100
nodes.base.positions = [[0, 125], [400, 125]]
nodes.cloud = { positions = [[0, 5000]], radio.enabled = false }
links.up.between = ["base", "cloud"]
attackers = { black.count = 7, grey.count = 7, tamper.count = 6 }
apps.readings.to = "cloud"
apps.orders = { kind = "periodic", from = "cloud", to = "motes", pairs = 1, interval = 1 }
apps.chat = { kind = "periodic", from = "motes", pairs = 10, interval = 20 }
`
	s, undefended := scenariotest.Load(t, town), scenariotest.Load(t, town, "defenders.trust.enabled=false")
	with, without := scenariotest.Mean(t, s, 3), scenariotest.Mean(t, undefended, 3)
	for _, app := range []string{"readings", "orders", "chat"} {
		scenariotest.Within(t, with, "apps."+app+".delivery_ratio", 0.97, 1)
	}
	scenariotest.Within(t, without, "apps.readings.delivery_ratio", 0, 0.92)
	scenariotest.Within(t, with, scores+"false_alarm_rate", 0, 0.02)
}

func TestTheFullNetwork(t *testing.T) {
	const example = `extends = "trust-routing"`
	for _, agent := range []string{"automaton", "q-learning", "bandit"} {
		m := run(t, example, "duration=300", "defenders.trust.agent="+agent)
		scenariotest.Within(t, m, "apps.readings.loss_ratio", 0, 0.1)
		scenariotest.Within(t, m, scores+"false_alarm_rate", 0, 0.02)
		scenariotest.Within(t, m, scores+"unheard_rate", 0.001, 0.1) // the watchdog does miss some
	}
	scenariotest.Within(t, run(t, example, "duration=800", "attackers.black.forge_routes=true"), "apps.readings.loss_ratio", 0, 0.2)
}

func TestRefusals(t *testing.T) {
	for want, sets := range map[string][]string{
		"runs no AODV":     {"nodes.n.routing.enabled=false"},
		"add up to 1":      {"defenders.trust.weights=[0.5, 0.5, 0.5, 0.5]"},
		"list 4 weights":   {"defenders.trust.weights=[1]"},
		"another defender": {"defenders.more={ kind = 'trust', on = 'n[0]' }"},
		"admission_agent":  {"agents.one={ kind = 'bandit', shared = true }", "defenders.trust.agent=one"},
		"does not fit":     {"defenders.trust.agent=optimum"},
	} {
		s, err := scenariotest.Parse(detour, scenarios.Kinds(), sets...)
		if err == nil {
			_, err = s.Check(1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", sets, err, want)
		}
	}
}
