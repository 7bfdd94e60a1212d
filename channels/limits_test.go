package channels_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// pair loses 40 dB in the first metre, and 30 more for each tenfold distance.
const pair = `
duration = 2
radio.acks = false
nodes = { a.positions = [[0, 0]], b.positions = [[10, 0]] }
apps.x = { kind = "periodic", from = "a", to = "b", interval = "20ms", stop = 1.9 }
`

// ring returns jammers of 0 dBm, evenly spaced round a point on the x axis.
func ring(kind string, count int, x, radius float64) string {
	positions := make([]string, count)
	for i := range positions {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
		positions[i] = fmt.Sprintf("[%f, %f]", x+radius*cos, radius*sin)
	}
	return fmt.Sprintf("attackers.j={ kind = '%s-jammer', tx_power_dbm = 0, positions = [%s] }",
		kind, strings.Join(positions, ", "))
}

func pairDelivers(t *testing.T, low, high float64, sets ...string) {
	t.Helper()
	metrics := scenariotest.Run(t, scenariotest.Load(t, pair, sets...), 1)
	scenariotest.Within(t, metrics, "apps.x.delivery_ratio", low, high)
}

func TestFaintJammersAddUp(t *testing.T) {
	// Each arrives at -111.9 dBm, and the hundred at -91.9, over the CCA threshold of -94.
	for _, kind := range []string{"constant", "deceptive"} {
		t.Run(kind, func(t *testing.T) {
			many := ring(kind, 100, 0, 250)
			pairDelivers(t, 0, 0.02, many)
			pairDelivers(t, 0, 0.02, many, "channel.ignore_below_dbm=-94")
			pairDelivers(t, 1, 1, many, "channel.ignore_jamming_below_dbm=-110")
			pairDelivers(t, 1, 1, ring(kind, 50, 0, 250))
		})
	}
	pairDelivers(t, 0, 0, ring("constant", 100, 0, 250),
		"attackers.j.mobility={ kind = 'random-waypoint', min_speed_mps = 0.5, max_speed_mps = 1 }")
}

func TestNoiseHidesNoSignalThatIsSensed(t *testing.T) {
	const talker = "apps.y={ kind = 'periodic', from = 'c', to = 'b', interval = '1ms', payload_bytes = 100 }"
	for _, noise := range []string{"channel.noise_dbm=-80", "channel.noise_dbm=-45"} {
		sets := []string{noise, "nodes.b.positions=[[1, 0]]"}
		pairDelivers(t, 1, 1, append(sets, ring("constant", 1, 0, 65))...) // -94.4 dBm
		pairDelivers(t, 0, 0, append(sets, ring("constant", 1, 0, 61))...) // -93.6 dBm

		s := scenariotest.Load(t, pair, append(sets, "nodes.c.positions=[[0, 58]]", talker)...)
		scenariotest.Within(t, scenariotest.Run(t, s, 1), "frames.channel_busy", 1, 100)
	}
}

func TestLowNoiseClipsNoSignal(t *testing.T) {
	sets := []string{"channel.noise_dbm=-174", "radio={ kind = '802.11b', cca_threshold_dbm = -20 }",
		"nodes.b.positions=[[3, 0]]", ring("constant", 1, 3, 8)}
	// The frame arrives at -36.3 dBm, and the jammer at 67.1 dB under its power.
	pairDelivers(t, 1, 1, append(sets, "attackers.j.tx_power_dbm=15")...)
	pairDelivers(t, 0, 0, append(sets, "attackers.j.tx_power_dbm=35")...)
}

func TestSignalsBeyondTheScaleFailTheRunOnlyIfItMatters(t *testing.T) {
	loud := []string{"nodes.b.positions=[[1, 0]]", "radio={ tx_power_dbm = 70, cca_threshold_dbm = 50 }"}
	pairDelivers(t, 1, 1, append(loud, ring("constant", 1, 1, 1))...)
	pairDelivers(t, 0, 0, append(loud, ring("constant", 1, 1, 1),
		"radio.tx_power_dbm=53", "attackers.j.tx_power_dbm=59.5")...)
	for name, sets := range map[string][]string{
		"two clipped signals": append(loud, ring("constant", 1, 1, 1), "attackers.j.tx_power_dbm=62", "channel.path_loss.reference_loss_db=20"),
		"too great a sum":     {ring("constant", 600, 0, 0.4), "attackers.j.tx_power_dbm=70"},
	} {
		_, err := scenariotest.Load(t, pair, sets...).Run(t.Context(), scenarios.Options{})
		if err == nil || !strings.Contains(err.Error(), "more than the medium can add up") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAClippedSignalMayMeetAFrameThatIsAlreadyLost(t *testing.T) {
	s := scenariotest.Load(t, `
duration = "100ms"
radio = { kind = "802.11b", tx_power_dbm = 30, acks = false }
nodes = { a.positions = [[0, 0]], b.positions = [[1, 0]] }
apps.x = { kind = "periodic", from = "a", to = "b", payload_bytes = 2000, stagger = 0 }
attackers.first = { kind = "constant-jammer", positions = [[1, 1]], tx_power_dbm = 40, start = "3ms", stop = "5ms" }
attackers.clipped = { kind = "constant-jammer", positions = [[2, 0]], tx_power_dbm = 55, start = "8ms", stop = "10ms" }
`)
	scenariotest.Within(t, scenariotest.Run(t, s, 1), "apps.x.delivery_ratio", 0, 0)
}

func TestAClippedSignalFailsTheRunIfItMeetsAFrameThatIsHarmedButNotLost(t *testing.T) {
	_, err := scenariotest.Load(t, `
duration = "100ms"
radio = { tx_power_dbm = 50, acks = false }
nodes = { a.positions = [[0, 0]], b.positions = [[1, 0]] }
apps.x = { kind = "periodic", from = "a", to = "b", payload_bytes = 100, stagger = 0 }
attackers.first = { kind = "constant-jammer", positions = [[1, 1]], tx_power_dbm = 48, start = "3ms", stop = "3.01ms" }
attackers.clipped = { kind = "constant-jammer", positions = [[2, 0]], tx_power_dbm = 70, start = "3.5ms", stop = "3.51ms" }
`).Run(t.Context(), scenarios.Options{Seed: 1})
	if err == nil || !strings.Contains(err.Error(), "more than the medium can add up") {
		t.Error(err)
	}
}

func TestRecordedNoiseAndJammingAreSensedTogether(t *testing.T) {
	const noise = "channel.noise_trace = { file = 'noise.txt', sample_period = '1ms' }"
	files := map[string][]byte{"s.toml": []byte(pair + noise), "noise.txt": []byte(strings.Repeat("-96\n", 100))}
	for _, radio := range []string{"802.15.4", "802.11b"} {
		for metres, want := range map[float64]float64{74: 0, 110: 1} { // -96.1 and -101.2 dBm
			s, err := scenarios.Source{Path: "s.toml", Files: files}.With([]string{
				ring("constant", 1, 0, metres),
				"radio={ kind = '" + radio + "', cca_threshold_dbm = -94 }"}, scenarios.Kinds())
			if err != nil {
				t.Fatal(err)
			}
			scenariotest.Within(t, scenariotest.Run(t, s, 1), "apps.x.delivery_ratio", want, want)
		}
	}
}
