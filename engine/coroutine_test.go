package engine_test

import (
	"runtime"
	"testing"

	"fogwar/engine"
)

func TestCoroutinesServeOneEngineAfterAnother(t *testing.T) {
	var kept engine.Coroutines
	before, finished := runtime.NumGoroutine(), 0
	for range 50 {
		e := &engine.Engine{Coroutines: &kept}
		for _, wait := range []engine.Time{1, 2, 3, engine.Second} {
			e.Process(func(p *engine.Process) { _ = p.Sleep(wait) }).Done().Then(func() { finished++ })
		}
		if err := e.RunUntil(t.Context(), engine.Millisecond); err != nil {
			t.Fatal(err)
		}
		e.Close()
	}
	if extra := runtime.NumGoroutine() - before; finished != 150 || extra > 3 {
		t.Errorf("%d processes finished, with %d goroutines kept; want 150 and at most 3", finished, extra)
	}
	if kept.Close(); runtime.NumGoroutine() > before {
		t.Error("a goroutine is left")
	}
}
