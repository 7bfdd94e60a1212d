package cli_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"fogwar/scenarios/cli"
)

func TestACutOffTraceIsUsedAsFarAsItGoesOrRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	fogwar := func(line string) (int, string) {
		var out bytes.Buffer
		return cli.Run(t.Context(), strings.Fields(line), &out, &out), out.String()
	}
	fogwar("run jamming --out whole")
	trace, err := os.ReadFile("whole/trace.msgpack")
	if err == nil {
		err = os.WriteFile("cut", trace[:len(trace)/2], 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	for line, leavesFile := range map[string]bool{
		"view cut --out page.html":                      true,
		"export cut --table packets --out part.parquet": true,
		"export cut --table dataset --out dataset.csv":  false,
		"export cut --out frames.pcap":                  false,
		"diff cut whole":                                false,
		"diff whole cut":                                false,
		"replay cut --set duration=100s":                false,
		"replay cut --set apps.link.interval=1s":        false,
	} {
		status, said := fogwar(line)
		_, out, _ := strings.Cut(line, "--out ")
		if _, err := os.Stat(out); status != 2 || !strings.HasPrefix(said, "fogwar: cut: the trace is cut off after") || (err == nil) != leavesFile {
			t.Errorf("%s: status %d, file error %v: %s", line, status, err, said)
		}
	}
}
