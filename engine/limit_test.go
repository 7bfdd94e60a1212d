package engine

import (
	"strings"
	"testing"
)

func TestTooManyPendingEventsIsNoPanic(t *testing.T) {
	e := &Engine{slots: make([]slot, MaxPending), free: []uint32{0}}
	e.After(0, func() {
		e.After(1, nil)
		e.After(1, nil)
	})
	if err := e.Run(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "pending, which is the limit") {
		t.Error(err)
	}
}
