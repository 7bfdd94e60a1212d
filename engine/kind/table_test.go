package kind_test

import (
	"strings"
	"testing"

	"fogwar/engine"
	"fogwar/engine/kind"
)

func TestAQuotedValueIsReadAsTOMLReadsIt(t *testing.T) {
	pieces := []string{"n", "s", "1", " ", "~", "#", "=", "[", "'", `"`, `\`, "\t", "\n", "\x1f", "\x7f", "é", "\xff"}
	quotes := []string{`"`, `"`, `"`, "'", `"""`, ""}
	random := engine.Seed(1).Rand()
	for range 5000 {
		var inner strings.Builder
		for range random.IntN(5) {
			inner.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := quotes[random.IntN(len(quotes)-1)] + inner.String() + quotes[random.IntN(len(quotes))]
		var holder kind.Table
		var want any = text
		if _, err := kind.DecodeTOML("value = "+text, &holder); err == nil {
			want = holder["value"]
		}
		if got := kind.ParseValue(text); got != want {
			t.Fatalf("%q is read as %q, want %q", text, got, want)
		}
	}
}
