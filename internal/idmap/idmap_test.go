package idmap

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAMapHoldsWhatGosWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var got Map[int]
		want := map[int32]*int{}
		ids := rapid.OneOf(rapid.Int32Range(-2, 200), rapid.Int32())
		for _, id := range rapid.SliceOfN(ids, 100, 400).Draw(t, "ids") {
			if got.Get(id) != want[id] {
				t.Fatalf("id %d has the wrong value", id)
			}
			if want[id] == nil {
				want[id] = new(int)
				got.Add(id, want[id])
			}
		}
		if n := len(slices.Collect(got.Values)); n != len(want) {
			t.Fatalf("%d values, want %d", n, len(want))
		}
		for id, value := range want {
			if got.Get(id) != value {
				t.Fatalf("id %d has lost its value", id)
			}
		}
	})
}
