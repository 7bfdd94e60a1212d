package capture_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fogwar/internal/needs"
	"fogwar/scenarios"
	"fogwar/scenarios/internal/capture"
	"fogwar/scenarios/scenariotest"
	"fogwar/traces"
)

func Example() {
	s, _ := scenarios.Load("jamming", []string{"duration=1s"}, scenarios.Kinds())
	frames := capture.New(io.Discard)
	result, _ := s.Run(context.Background(), scenarios.Options{Prepare: frames.Watch})
	fmt.Println(frames.Close(), float64(frames.Frames) == result.Metrics["frames.sent"])
	// Output: <nil> true
}

type frame map[string]string

// dissect returns the fields of each frame as tshark sees them. Every frame must be sound, and be as the events say.
func dissect(t *testing.T, s *scenarios.Scenario, fields ...string) ([]frame, traces.Metrics) {
	tshark := needs.Program(t, "tshark")
	var file bytes.Buffer
	var sent []traces.Event
	frames := capture.New(&file)
	keep := traces.SinkFunc(func(b traces.Block) error {
		for _, e := range b.Events {
			if role := b.Types[e.Type].Role; role == traces.RoleSent || role == traces.RoleResent {
				sent = append(sent, e)
			}
		}
		return nil
	})
	result, err := s.Run(t.Context(), scenarios.Options{Seed: 1, Prepare: frames.Watch, Sinks: []traces.Sink{keep}})
	err = errors.Join(err, frames.Close())
	if err != nil {
		t.Fatal(err)
	}
	fields = append(fields, "_ws.malformed", "frame.time_epoch", "frame.len", "radiotap.length", "wpan.fcs_ok", "wlan.fcs.status", "ip.checksum.status", "udp.checksum.status")
	command := exec.Command(tshark, "-n", "-r", "-", "-o", "wlan.check_checksum:TRUE", "-o", "ip.check_checksum:TRUE",
		"-o", "udp.check_checksum:TRUE", "-o", "6lowpan.context0:fd00::/64", "-T", "fields")
	for _, field := range fields {
		command.Args = append(command.Args, "-e", field)
	}
	command.Stdin = &file
	out, err := command.Output()
	lines := slices.Collect(strings.Lines(string(out)))
	if err != nil || len(lines) != len(sent) || len(lines) != int(result.Metrics["frames.sent"]) {
		t.Fatalf("tshark read %d frames of %d: %v", len(lines), len(sent), err)
	}
	list := make([]frame, len(lines))
	for i, line := range lines {
		f := frame{}
		for j, value := range strings.Split(strings.TrimRight(line, "\r\n"), "\t") {
			f[fields[j]] = strings.NewReplacer("True", "1", "False", "0").Replace(value)
		}
		radiotap, _ := strconv.ParseInt(f["radiotap.length"], 10, 64)
		if f["_ws.malformed"] != "" || f["wpan.fcs_ok"]+f["wlan.fcs.status"] != "1" || f["ip.checksum.status"] == "0" ||
			f["ip.checksum.status"] != "" && f["udp.checksum.status"] != "1" ||
			f["frame.len"] != fmt.Sprint(sent[i].A+radiotap) || f["frame.time_epoch"] != fmt.Sprintf("%d.%09d", sent[i].Time/1e9, sent[i].Time%1e9) {
			t.Fatalf("frame %d is %v, for the event %+v", i, f, sent[i])
		}
		list[i] = f
	}
	return list, result.Metrics
}

func agree(t *testing.T, counts map[string]float64, metrics traces.Metrics, names ...string) {
	t.Helper()
	for _, name := range names {
		scenariotest.Within(t, metrics, name, counts[name], counts[name])
		if counts[name] == 0 {
			t.Errorf("the run has no %s", name)
		}
	}
}

func TestTsharkReads802154(t *testing.T) {
	tagged := scenariotest.Load(t, `extends = "black-holes"`, "duration=20s", "apps.readings.tag_bytes=8")
	frames, metrics := dissect(t, tagged, "wpan.frame_type", "wpan.dst16", "frame.protocols", "data.data")
	counts := map[string]float64{}
	for _, f := range frames {
		switch {
		case f["wpan.frame_type"] == "0x0002":
			counts["frames.acks"]++
		case f["frame.protocols"] != "wpan:data":
			t.Fatalf("a payload is taken for %s", f["frame.protocols"])
		case f["wpan.dst16"] == "0xffff" && f["data.data"][16:18] == "01": // the type, after the routing header
			counts["routing.requests"]++
		}
	}
	agree(t, counts, metrics, "frames.acks", "routing.requests")
}

// ladder has two ways from its last node to its first, and loses a relay on each in turn.
const ladder = `
duration = "30s"
radio = { kind = "802.11b", channel = 6 }
routing = { kind = "aodv", headers = "udp-ip", hellos = true, local_repair = false }
nodes.all.positions = [[0, 0], [70, 20], [70, -20], [140, 0], [210, 0], [280, 0]]
apps.a = { kind = "periodic", from = "all[5]", to = "all[0]", interval = "100ms" }
failures.one = { nodes = "all[1]", start = "10s", stop = "15s" }
failures.two = { nodes = "all[2]", start = "20s" }
`

func countWiFi(frames []frame) map[string]float64 {
	counts := map[string]float64{}
	for _, f := range frames {
		name := map[string]string{"1": "routing.requests", "2": "routing.replies", "3": "routing.errors"}[f["aodv.type"]]
		switch {
		case f["wlan.fc.retry"] == "1":
			name = "frames.retries"
		case f["wlan.fc.type_subtype"] == "0x001d":
			name = "frames.acks"
		case f["udp.dstport"] == "9":
			name = "frames.data"
		case name == "routing.replies" && f["ip.dst"] == "255.255.255.255":
			name = "routing.hellos"
		}
		counts[name]++
	}
	return counts
}

func wifiFields(more ...string) []string {
	return append(more, "aodv.type", "wlan.fc.retry", "wlan.fc.type_subtype", "udp.dstport", "ip.dst")
}

func TestTsharkDecodesEachMessageOfAODV(t *testing.T) {
	frames, metrics := dissect(t, scenariotest.Load(t, ladder), wifiFields("aodv.orig_ip", "aodv.dest_ip", "aodv.hopcount", "aodv.rreq_id",
		"aodv.flags.rreq_unknown", "aodv.unreach_dest_ip", "wlan.ta", "ip.ttl", "wlan_radio.channel")...)
	agree(t, countWiFi(frames), metrics, "routing.requests", "routing.replies", "routing.errors", "routing.hellos", "frames.retries", "frames.acks", "frames.data")
	for _, want := range []frame{
		{"aodv.type": "1", "aodv.orig_ip": "10.0.0.6", "aodv.dest_ip": "10.0.0.1", "aodv.hopcount": "0", "aodv.rreq_id": "1",
			"aodv.flags.rreq_unknown": "1", "ip.ttl": "1", "wlan.ta": "02:00:00:00:00:05", "wlan_radio.channel": "6"},
		{"aodv.type": "2", "aodv.orig_ip": "10.0.0.6", "aodv.dest_ip": "10.0.0.1", "aodv.hopcount": "3", "ip.dst": "10.0.0.6"},
		{"aodv.type": "3", "aodv.unreach_dest_ip": "10.0.0.1"},
	} {
		if !slices.ContainsFunc(frames, func(f frame) bool {
			for field, value := range want {
				if !slices.Contains(strings.Split(f[field], ","), value) {
					return false
				}
			}
			return true
		}) {
			t.Errorf("no frame has %v", want)
		}
	}
}

func TestTsharkCountsPeerWiFiAsTheMetricsDo(t *testing.T) {
	s, err := scenarios.Load("../../peers/peer-wifi.toml", nil, scenarios.Kinds())
	if err != nil {
		t.Fatal(err)
	}
	frames, metrics := dissect(t, s, wifiFields()...)
	agree(t, countWiFi(frames), metrics, "routing.requests", "routing.replies", "frames.retries", "frames.acks", "frames.data")
}

func TestTsharkKnowsChannel14ByItsFrequency(t *testing.T) {
	frames, _ := dissect(t, scenariotest.Load(t, ladder, "radio.channel=14"), "wlan_radio.channel", "wlan_radio.frequency")
	if f := frames[0]; f["wlan_radio.channel"] != "14" || f["wlan_radio.frequency"] != "2484" {
		t.Errorf("the first frame is %v", f)
	}
}

func TestCompactHeadersAndTinyPayloadsAreSound(t *testing.T) {
	dissect(t, scenariotest.Load(t, ladder, "routing.headers=compact"))
	dissect(t, scenariotest.Load(t, `extends = "jamming"`, "duration=1s", "apps.link.payload_bytes=1", "attackers.jammer.kind=deceptive-jammer"))
}

func TestIdealLinksAreRefused(t *testing.T) {
	s := scenariotest.Load(t, "radio.kind = 'ideal'\nnodes.all.count = 2")
	if _, err := s.Run(t.Context(), scenarios.Options{Prepare: capture.New(io.Discard).Watch}); !errors.Is(err, capture.ErrNoRadio) {
		t.Error(err)
	}
}
