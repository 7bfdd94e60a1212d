package scenarios_test

import (
	"bytes"
	"context"
	"errors"
	"syscall"
	"testing"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
	"fogwar/traces"
)

type smallDisk struct {
	bytes.Buffer
	room int
}

func (d *smallDisk) Write(data []byte) (int, error) {
	n, _ := d.Buffer.Write(data[:min(len(data), d.room-d.Len())])
	if n < len(data) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func checkCutOff(t *testing.T, trace *bytes.Buffer) {
	t.Helper()
	recording, err := scenarios.Open(trace, scenarios.Kinds())
	if err != nil {
		t.Fatal(err)
	}
	summary, err := recording.Replay(t.Context(), engine.Never)
	if !errors.Is(err, traces.ErrCutOff) || summary.Partial == "" || summary.Metrics["apps.readings.sent"] == 0 {
		t.Fatal(err, summary)
	}
	checkAccounts(t, summary.Metrics)
}

func TestFullDiskFailsTheRun(t *testing.T) {
	disk := &smallDisk{room: 300_000}
	if result, err := scenariotest.Load(t, `extends = "black-holes"`).Run(t.Context(), scenarios.Options{Trace: disk}); result != nil || !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(result, err)
	}
	checkCutOff(t, &disk.Buffer)
}

func TestCancelledRunLeavesAReadableTrace(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var trace bytes.Buffer
	result, err := scenariotest.Load(t, `extends = "black-holes"`).Run(ctx, scenarios.Options{Trace: &trace, Progress: func(_ string, done float64) {
		if done > 0.1 {
			cancel()
		}
	}})
	if result != nil || !errors.Is(err, context.Canceled) {
		t.Fatal(result, err)
	}
	checkCutOff(t, &trace)
}

func TestFailureBeforeTimeStartsFailsTheRun(t *testing.T) {
	fault := errors.New("broken")
	options := scenarios.Options{Prepare: func(w *nodes.World) { w.Engine.Fail(fault) }}
	if _, err := scenariotest.Load(t, `extends = "jamming"`).Run(t.Context(), options); !errors.Is(err, fault) {
		t.Error(err)
	}
}
