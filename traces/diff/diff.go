// Package diff says how two runs differ: in their settings, in their metrics, and at which event they first part.
package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"fogwar/traces"
)

// Setting is one that differs. Its values are JSON, and empty where a run lacks it.
type Setting struct {
	Key    string          `json:"key"`
	First  json.RawMessage `json:"first,omitempty"`
	Second json.RawMessage `json:"second,omitempty"`
}

// Settings lists, by key, what differs in the seeds, the settings with their defaults, and the data files read.
func Settings(first, second *traces.Header) ([]Setting, error) {
	a, firstErr := flatten(first)
	b, secondErr := flatten(second)
	changes := []Setting{}
	for _, key := range keysOfBoth(a, b) {
		if !bytes.Equal(a[key], b[key]) {
			changes = append(changes, Setting{key, a[key], b[key]})
		}
	}
	return changes, cmp.Or(firstErr, secondErr)
}

func flatten(h *traces.Header) (map[string]json.RawMessage, error) {
	flat := map[string]json.RawMessage{"seed": strconv.AppendInt(nil, h.Seed, 10)}
	var walk func(prefix string, table map[string]any)
	walk = func(prefix string, table map[string]any) {
		for key, value := range table {
			if inner, ok := value.(map[string]any); ok {
				walk(prefix+key+".", inner)
			} else {
				flat[prefix+key], _ = json.Marshal(value) // it came from JSON
			}
		}
	}
	var settings map[string]any
	decoder := json.NewDecoder(strings.NewReader(h.Settings))
	decoder.UseNumber()
	if err := decoder.Decode(&settings); err != nil {
		return flat, fmt.Errorf("the trace's settings are damaged: %w", err)
	}
	walk("", settings)
	// A setting names a file, and two runs may have found different contents under that name.
	for _, name := range slices.Sorted(maps.Keys(h.Files)) {
		if name != h.Scenario && !strings.HasPrefix(name, "example:") && !strings.EqualFold(path.Ext(name), ".toml") {
			key := "file " + path.Base(name)
			for flat[key] != nil {
				key += "'"
			}
			flat[key] = fmt.Appendf(nil, `"%d bytes, CRC-32 %08x"`, len(h.Files[name]), crc32.ChecksumIEEE(h.Files[name]))
		}
	}
	return flat, nil
}

func keysOfBoth[M ~map[string]V, V any](a, b M) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// Metric is one metric in both runs. It is NaN where it is undefined or absent.
type Metric struct {
	Name          string
	First, Second float64
}

// Changed reports whether the two differ by more than rounding on different processors could explain.
func (m Metric) Changed() bool {
	return math.IsNaN(m.First) != math.IsNaN(m.Second) || math.Abs(m.First-m.Second) > 1e-12*math.Abs(m.First)
}

// Metrics pairs the metrics of two runs, by name.
func Metrics(first, second traces.Metrics) (pairs []Metric) {
	value := func(metrics traces.Metrics, name string) float64 {
		if x, present := metrics[name]; present {
			return x
		}
		return math.NaN()
	}
	for _, name := range keysOfBoth(first, second) {
		pairs = append(pairs, Metric{name, value(first, name), value(second, name)})
	}
	return pairs
}

// Events is the Sink for the second run's events. Unlike a traces.Comparer, it lets that run go on once the two part.
type Events struct {
	first    *traces.Reader
	comparer *traces.Comparer
	parting  *traces.Difference
}

// NewEvents returns an Events whose first run is the trace.
func NewEvents(first *traces.Reader) *Events {
	return &Events{first: first, comparer: traces.NewComparer(first)}
}

// Consume implements traces.Sink.
func (e *Events) Consume(b traces.Block) error {
	if e.parting != nil {
		return nil
	}
	return e.note(e.comparer.Consume(b))
}

func (e *Events) note(err error) error {
	if errors.As(err, &e.parting) {
		return nil
	}
	return err
}

// Finish reads the first trace to its summary, and returns the first event that differs, or nil.
func (e *Events) Finish() (*traces.Difference, error) {
	if e.parting == nil {
		if err := e.note(e.comparer.Finish()); err != nil {
			return nil, err
		}
	}
	return e.parting, e.first.Feed()
}
