package filter

import (
	"testing"

	"fogwar/internal/bit"
	"fogwar/nodes/defenders"
)

func TestHindsightHoldsABoundedNumberOfWindows(t *testing.T) {
	h := hindsight{payoff: defenders.Payoff{AcceptGenuine: 1, RejectForged: 1}, open: map[int32]*sensorHistory{}}
	const windows = 2*heldWindows + 8
	for i := range windows {
		forged := bit.Of(i%8 >= 6)
		h.add(int32(i%2), forged*staleCell, forged)
	}
	if _, rejected := h.judge(); rejected != [2]float64{0, windows / 4} || len(h.open[0].codes) != 4 {
		t.Errorf("rejected %v, and holds %d windows of a sensor", rejected, len(h.open[0].codes))
	}
}
