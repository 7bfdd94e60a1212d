package scenarios_test

import (
	"testing"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

func benchmark(b *testing.B, name string, sets ...string) {
	s, err := scenarios.Load(name, sets, scenarios.Kinds())
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	frames := 0.0
	for b.Loop() {
		frames += scenariotest.Run(b, s, 1)["frames.sent"]
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/frames, "ns/frame")
}

func BenchmarkPeerWiFi(b *testing.B) { benchmark(b, "peers/peer-wifi.toml") }

func BenchmarkPeerWiFiLong(b *testing.B) {
	benchmark(b, "peers/peer-wifi.toml", "duration=3010", "apps.readings.stop=3005")
}

func BenchmarkPeerWPAN(b *testing.B) { benchmark(b, "peers/peer-wpan.toml") }

func BenchmarkPeerRPL(b *testing.B) { benchmark(b, "peers/peer-rpl.toml") }

func BenchmarkPeerTSCH(b *testing.B) { benchmark(b, "peers/peer-tsch.toml") }

func BenchmarkPeerMANET(b *testing.B) {
	for _, flows := range []string{"10", "30"} {
		b.Run(flows, func(b *testing.B) {
			benchmark(b, "peers/peer-manet.toml", "apps.cbr.flows=peers/layouts/manet-"+flows+".csv")
		})
	}
}

func BenchmarkPeerMobile(b *testing.B) { benchmark(b, "peers/wifi-100-mobile.toml") }

func BenchmarkPeerFading(b *testing.B) { benchmark(b, "peers/peer-fading.toml") }

// BenchmarkChannels runs 500 motes with no attacker on links that are steady, that fade, and that move.
func BenchmarkChannels(b *testing.B) {
	peace := []string{
		"duration=100s",
		"attackers.black.enabled=false",
		"attackers.grey.enabled=false",
		"attackers.tamper.enabled=false",
	}
	for _, c := range []struct{ name, set string }{
		{"steady", "duration=500s"},
		{"rayleigh", "channel.fading.kind=rayleigh"},
		{"rician", "channel={ shadowing_db = 4, fading = { kind = 'rician', k_factor = 6 } }"},
		{"walking", "nodes.motes.mobility.kind=random-waypoint"},
	} {
		b.Run(c.name, func(b *testing.B) { benchmark(b, "black-holes", append(peace, c.set)...) })
	}
}

func BenchmarkBlackHoles(b *testing.B) { benchmark(b, "black-holes") }

func BenchmarkScale(b *testing.B) { benchmark(b, "scale") }

func BenchmarkScaleCut(b *testing.B) {
	benchmark(b, "scale", "field.size_m=[1414.2, 707.1]", "nodes.gateways.count=8", "nodes.motes.count=992")
}

func BenchmarkScaleWalking(b *testing.B) {
	benchmark(b, "scale", "field.size_m=[2000, 1000]", "nodes.gateways.count=16", "nodes.motes.count=1984",
		"nodes.motes.mobility.kind=random-waypoint")
}

func BenchmarkPeerRPLWalking(b *testing.B) {
	benchmark(b, "peers/peer-rpl.toml", "nodes.all.layout=peers/rpl/layout-500.csv", "field.size_m=[602, 603]",
		"duration=900s", "nodes.all.mobility.kind=random-waypoint")
}

func BenchmarkImpersonation(b *testing.B) { benchmark(b, "impersonation") }

func BenchmarkOffloading(b *testing.B) { benchmark(b, "offloading", "training.episodes=2000") }
