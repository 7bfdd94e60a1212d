package scenariotest_test

import (
	"fmt"

	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

func ExampleParse() {
	s, err := scenariotest.Parse(`extends = "jamming"`, scenarios.Kinds(), "duration=5s")
	fmt.Println(s.Name, s.Duration, err)
	// Output: jamming 5s <nil>
}
