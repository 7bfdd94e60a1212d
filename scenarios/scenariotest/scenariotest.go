// Package scenariotest loads and runs scenarios in tests, of fogwar's own kinds or of a program's.
package scenariotest

import (
	"testing"

	"fogwar/engine/kind"
	"fogwar/scenarios"
	"fogwar/traces"
)

// Load checks a scenario's text, which may extend an example, with settings laid over it.
func Load(t testing.TB, text string, sets ...string) *scenarios.Scenario {
	t.Helper()
	s, err := Parse(text, scenarios.Kinds(), sets...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Parse is Load with the given kinds, and returns the fault.
func Parse(text string, kinds []kind.Kind, sets ...string) (*scenarios.Scenario, error) {
	return scenarios.Source{Path: "test.toml", Files: map[string][]byte{"test.toml": []byte(text)}}.With(sets, kinds)
}

// Run returns the metrics of one run.
func Run(t testing.TB, s *scenarios.Scenario, seed int64) traces.Metrics {
	t.Helper()
	result, err := s.Run(t.Context(), scenarios.Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return result.Metrics
}

// Mean returns the mean of each metric over the seeds from 1.
func Mean(t testing.TB, s *scenarios.Scenario, seeds int) traces.Metrics {
	t.Helper()
	mean := traces.Metrics{}
	for seed := range int64(seeds) {
		for name, value := range Run(t, s, seed+1) {
			mean[name] += value / float64(seeds)
		}
	}
	return mean
}

// Within fails the test unless the metric exists and lies from low to high.
func Within(t testing.TB, metrics traces.Metrics, name string, low, high float64) {
	t.Helper()
	if value, ok := metrics[name]; !ok || !(value >= low && value <= high) {
		t.Errorf("%s is %v (present: %v), want %v to %v", name, value, ok, low, high)
	}
}
