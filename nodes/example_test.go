package nodes_test

import (
	"context"
	"fmt"

	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// greeting is an app: the first node sends one packet to the second.
type greeting struct{}

func (*greeting) Build(p *nodes.Part) error {
	flow := p.Flow(nodes.Data, func(at *nodes.Node, f *nodes.Frame) {
		fmt.Printf("node %d got %q at %v\n", at.ID, f.Body, p.Engine.Now())
	})
	p.Engine.At(engine.Second, func() { flow.Send(p.Nodes[0], 1, 5, "hello") })
	return nil
}

func Example() {
	kinds := append(scenarios.Kinds(), kind.Of[greeting](nodes.AppFamily, "greeting", "Says hello."))
	s, _ := scenariotest.Parse(`
radio = { kind = "ideal", delay = "5ms" }
nodes.pair.count = 2
apps.hello.kind = "greeting"`, kinds)
	_, _ = s.Run(context.Background(), scenarios.Options{})
	// Output: node 1 got "hello" at 1.005s
}
