package channels

import (
	"math"
	"slices"
)

// Grid finds the points near a place without looking at all of them.
type Grid struct {
	// Order lists the points cell by cell, so that neighbours in space are neighbours in it.
	Order []int32

	points        []Point // in that order
	starts        []int32 // of each cell in Order, and then the end
	corner        Point
	side          float64
	columns, rows int
}

const pointsPerCell = 4

// NewGrid indexes the points by x and y.
func NewGrid(points []Point) *Grid {
	g := &Grid{Order: make([]int32, len(points)), points: make([]Point, len(points))}
	var far Point
	for i, p := range points {
		if i == 0 {
			g.corner, far = p, p
		}
		g.corner.X = min(g.corner.X, p.X)
		g.corner.Y = min(g.corner.Y, p.Y)
		far.X = max(far.X, p.X)
		far.Y = max(far.Y, p.Y)
	}
	width := far.X - g.corner.X
	height := far.Y - g.corner.Y
	cells := float64(len(points)/pointsPerCell + 1)
	g.side = max(math.Sqrt(width*height/cells), width/cells, height/cells, 1e-9)
	g.columns = int(width/g.side) + 1
	g.rows = int(height/g.side) + 1
	g.starts = make([]int32, g.columns*g.rows+1)
	for _, p := range points {
		g.starts[g.cell(p)+1]++
	}
	for i := range g.starts[1:] {
		g.starts[i+1] += g.starts[i]
	}
	next := slices.Clone(g.starts)
	for i, p := range points {
		at := &next[g.cell(p)]
		g.Order[*at], g.points[*at] = int32(i), p
		*at++
	}
	return g
}

func (g *Grid) cell(p Point) int {
	return g.step(p.Y-g.corner.Y, g.rows)*g.columns + g.step(p.X-g.corner.X, g.columns)
}

func (g *Grid) step(offset float64, steps int) int {
	return int(min(max(offset/g.side, 0), float64(steps-1)))
}

// Within visits each point within the radius, by its place in Order, with its squared distance.
func (g *Grid) Within(centre Point, radius float64, visit func(place int32, distanceSquared float64)) {
	left := g.step(centre.X-radius-g.corner.X, g.columns)
	right := g.step(centre.X+radius-g.corner.X, g.columns)
	bottom := g.step(centre.Y-radius-g.corner.Y, g.rows)
	top := g.step(centre.Y+radius-g.corner.Y, g.rows)
	for row := bottom; row <= top; row++ {
		for place, end := g.starts[row*g.columns+left], g.starts[row*g.columns+right+1]; place < end; place++ {
			if squared := centre.DistanceSquared(g.points[place]); squared <= radius*radius {
				visit(place, squared)
			}
		}
	}
}

// runs visits stretches of places, in order and none empty, that hold at least the points within the radius.
func (g *Grid) runs(centre Point, radius float64, visit func(start, end int32)) {
	const (
		allowance    = 1e-3 // of a cell, for rounding
		furthest     = 1e9  // cells, so that all sums fit an int
		fewestSpared = 160  // points, for which it pays to go row by row
	)
	perMetre := 1 / g.side
	x, y := float64((centre.X-g.corner.X)*perMetre), float64((centre.Y-g.corner.Y)*perMetre)
	cells := float64(radius*perMetre*reachMargin) + allowance
	if math.Abs(x)+math.Abs(y)+cells > furthest {
		x, y = 0, 0
		cells = furthest
	}
	clamp := func(cell float64, count int) int { return min(max(int(cell), 0), count-1) }
	left, right := clamp(x-cells, g.columns), clamp(x+cells, g.columns)
	bottom, top := clamp(y-cells, g.rows), clamp(y+cells, g.rows)
	if spared := g.rows*g.columns - (right-left+1)*(top-bottom+1); spared*pointsPerCell < fewestSpared {
		if len(g.Order) > 0 {
			visit(0, int32(len(g.Order)))
		}
		return
	}
	for row := bottom; row <= top; row++ {
		aside := max(0, math.Abs(float64(row)+0.5-y)-0.5)
		if aside >= cells {
			continue
		}
		half, starts := math.Sqrt((cells-aside)*(cells+aside)), g.starts[row*g.columns:]
		if start, end := starts[clamp(x-half, g.columns)], starts[clamp(x+half, g.columns)+1]; start < end {
			visit(start, end)
		}
	}
}

// Nearest returns the index of the nearest point other than the one excepted, or -1. Ties go to the lower index.
func (g *Grid) Nearest(centre Point, except int32) int32 {
	best, least := int32(-1), math.Inf(1)
	outside := max(g.corner.X-centre.X, centre.X-g.corner.X-g.side*float64(g.columns),
		g.corner.Y-centre.Y, centre.Y-g.corner.Y-g.side*float64(g.rows))
	for radius, seen := max(g.side, outside), 0; best < 0 && seen < len(g.points); radius *= 2 {
		seen = 0
		g.Within(centre, radius, func(place int32, squared float64) {
			seen++
			if i := g.Order[place]; i != except && (squared < least || squared == least && i < best) {
				best, least = i, squared
			}
		})
	}
	return best
}
