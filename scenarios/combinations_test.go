package scenarios_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"fogwar/agents"
	"fogwar/engine"
	"fogwar/scenarios"
	"fogwar/traces"
)

var combinations = flag.Int("combinations", 80, "how many random combinations of kinds to run")

// TestKindsCombine grows worlds from random kinds. Each table that is added must be taken, or refused at load.
func TestKindsCombine(t *testing.T) {
	ran, tables, refused := map[string]int{}, 0, 0
	for seed := range int64(*combinations) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := newDraft(t, seed, ran)
			finished := false
			defer func() {
				if !finished || t.Failed() {
					t.Log(d.text())
				}
			}()
			d.grow()
			checkRun(t, d.scenario, seed)
			for _, name := range d.used {
				ran[name]++
			}
			tables, refused, finished = tables+d.taken, refused+d.refused, true
		})
	}
	t.Logf("%d worlds ran with %d tables, and %d others were refused", *combinations, tables, refused)
	for _, k := range scenarios.Kinds() {
		if ran[fullName(k)] == 0 {
			t.Errorf("the %s %q never ran: give it keys that work in keysOf", k.Family, k.Name)
		}
	}
	if tables < 10**combinations {
		t.Errorf("the worlds have only %d tables in all", tables)
	}
}

// checkRun runs a scenario that has passed its check, and then replays and verifies its trace.
func checkRun(t *testing.T, s *scenarios.Scenario, seed int64) {
	const hung = 2 * time.Minute
	ctx, cancel := context.WithTimeout(t.Context(), hung)
	defer cancel()
	var trace bytes.Buffer
	result, err := s.Run(ctx, scenarios.Options{Seed: seed, Trace: &trace, Outsider: agents.StandIn()})
	if err != nil {
		t.Fatal(err)
	}
	checkAccounts(t, result.Metrics)
	checkRanges(t, result.Metrics)
	open := func() *scenarios.Recording {
		recording, err := scenarios.Open(bytes.NewReader(trace.Bytes()), scenarios.Kinds())
		if err != nil {
			t.Fatal(err)
		}
		return recording
	}
	replayed, err := open().Replay(ctx, engine.Never)
	if err != nil || asJSON(replayed) != asJSON(result.Summary) {
		t.Errorf("%v\nran      %s\nreplayed %s", err, asJSON(result.Summary), asJSON(replayed))
	}
	if _, _, err := open().Verify(ctx, scenarios.Options{}); err != nil {
		t.Error(err)
	}
}

// checkRanges checks that no metric is infinite, and that each share lies from 0 to 1 or is null.
func checkRanges(t *testing.T, metrics traces.Metrics) {
	for name, value := range metrics {
		share := strings.HasSuffix(name, "_ratio") || strings.HasSuffix(name, "_share") ||
			strings.HasSuffix(name, ".miss_rate") || strings.HasSuffix(name, ".false_alarm_rate")
		if math.IsInf(value, 0) || share && (value < 0 || value > 1) {
			t.Errorf("%s is %v", name, value)
		}
	}
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*scenarios.InputError](err)
	return ok
}
