package scenarios

import (
	"fogwar/channels"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/layout"
)

// Placement holds the keys that say how many nodes a group has, and where.
type Placement struct {
	Count     *int        `toml:"count" min:"0" max:"2000000" help:"how many nodes, unless positions or a file say"`
	Positions [][]float64 `toml:"positions" min:"-1e9" max:"1e9" help:"[x, y] or [x, y, z] of each node, in metres"`
	Layout    kind.File   `toml:"layout" help:"a table with the position of each node"`
	Pattern   *string     `toml:"placement" oneof:"uniform,grid,line" help:"how count nodes cover the field; uniform by default"`

	points []channels.Point
	labels []string
}

// Check implements the checks that tags cannot.
func (p *Placement) Check() (err error) {
	for i, xyz := range p.Positions {
		if len(xyz) != 2 && len(xyz) != 3 {
			return kind.Errorf("positions", "item %d must be [x, y] or [x, y, z]", i+1)
		}
		p.points = append(p.points, pointOf(xyz))
	}
	if p.Layout.Name != "" {
		if p.labels, p.points, err = layout.Parse(p.Layout.Data); err != nil {
			return kind.Errorf("layout", "%s: %v", p.Layout.Name, err)
		}
	}
	switch {
	case p.Positions != nil && p.Layout.Name != "" || p.points != nil && p.Pattern != nil:
		return kind.Errorf("", "give only one of positions, layout and placement")
	case p.points != nil && p.Count != nil && *p.Count != len(p.points):
		return kind.Errorf("count", "is %d, but %d positions are given", *p.Count, len(p.points))
	}
	return nil
}

func pointOf(xyz []float64) channels.Point {
	p := channels.Point{X: xyz[0], Y: xyz[1]}
	if len(xyz) > 2 {
		p.Z = xyz[2]
	}
	return p
}

// located reports whether any key but count was given.
func (p *Placement) located() bool { return p.points != nil || p.Pattern != nil }

func (p *Placement) size() int {
	if p.Count != nil {
		return *p.Count
	}
	return len(p.points)
}

// place adds the group's nodes to a world.
func (g *group) place(w *nodes.World) (*nodes.Group, error) {
	points := g.points
	switch {
	case points != nil:
	case g.Pattern == nil || *g.Pattern == "uniform":
		points = layout.Uniform(g.size(), w.Field, w.GroupStream(g.name).Named("placement").Rand())
	case *g.Pattern == "grid":
		points = layout.Grid(g.size(), w.Field)
	default:
		points = layout.Line(g.size(), w.Field)
	}
	added := w.AddGroup(g.name, points, g.intruder)
	for i, label := range g.labels {
		added.Nodes[i].Label = label
	}
	return added, nil
}
