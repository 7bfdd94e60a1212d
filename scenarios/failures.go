package scenarios

import "fogwar/nodes"

// Failure is a [failures.NAME] table: nodes that are down from start until stop.
type Failure struct {
	Switch
	Nodes nodes.Selection `toml:"nodes" required:"true" help:"that go down at start, and come back at stop"`
	nodes.Window
}

// Build implements nodes.Component.
func (f *Failure) Build(p *nodes.Part) error {
	failing, err := p.Select("nodes", f.Nodes)
	for _, n := range failing {
		if p.Engine.At(f.Start, func() { n.Stop(nodes.Failed) }); f.Stop != nil {
			p.Engine.At(*f.Stop, n.Recover)
		}
	}
	return err
}
