package diff_test

import (
	"fmt"
	"math"

	"fogwar/traces"
	"fogwar/traces/diff"
)

func ExampleSettings() {
	changes, _ := diff.Settings(
		&traces.Header{Seed: 1, Settings: `{"radio": {"channel": 11, "acks": true}}`, Files: map[string][]byte{"here/xy.csv": []byte("1,2")}},
		&traces.Header{Seed: 2, Settings: `{"radio": {"channel": 26, "acks": true}}`, Files: map[string][]byte{"there/xy.csv": []byte("1,3")}})
	for _, c := range changes {
		fmt.Printf("%s: %s -> %s\n", c.Key, c.First, c.Second)
	}
	// Output:
	// file xy.csv: "3 bytes, CRC-32 2b0e6c9b" -> "3 bytes, CRC-32 5c095c0d"
	// radio.channel: 11 -> 26
	// seed: 1 -> 2
}

func ExampleMetrics() {
	for _, m := range diff.Metrics(traces.Metrics{"gone": 0, "more": 0, "null": math.NaN(), "same": 2}, traces.Metrics{"more": 1e-20, "same": 2}) {
		fmt.Println(m.Name, m.Changed())
	}
	// Output:
	// gone true
	// more true
	// null false
	// same false
}
