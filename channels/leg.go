package channels

import "fogwar/engine"

// A Leg is a stretch of movement in a straight line at a steady speed, or a rest.
type Leg struct {
	// End is when the next leg starts, or engine.Never.
	Start, End engine.Time
	From       Point
	// Velocity is in metres a second.
	Velocity Point
}

// NewLeg returns the leg that leaves one point at start and reaches another at end, which must be later.
func NewLeg(start, end engine.Time, from, to Point) Leg {
	span := (end - start).Seconds()
	return Leg{start, end, from, Point{(to.X - from.X) / span, (to.Y - from.Y) / span, (to.Z - from.Z) / span}}
}

// At returns the position at a time within the leg.
func (l *Leg) At(t engine.Time) Point {
	elapsed := float64(t-l.Start) * 1e-9
	return Point{
		l.From.X + float64(l.Velocity.X*elapsed),
		l.From.Y + float64(l.Velocity.Y*elapsed),
		l.From.Z + float64(l.Velocity.Z*elapsed),
	}
}

// Speed returns the leg's speed in metres a second.
func (l *Leg) Speed() float64 { return l.Velocity.Distance(Point{}) }
