package mobility

import (
	"fmt"
	"slices"

	"fogwar/channels"
	"fogwar/engine"
)

// walker turns one node's commands into legs, as ns-2's mobile node would move.
type walker struct {
	legs           track
	since, arrival engine.Time // of the last setdest
	goal, velocity [3]float64
}

func follow(commands []command) (track, error) {
	for _, axis := range []int{setX, setY} {
		if !slices.ContainsFunc(commands, func(c command) bool { return c.at == 0 && c.action == axis }) {
			return nil, fmt.Errorf(`line %d names it, but no line gives its first position with "set %c_"`,
				commands[0].line, 'X'+axis)
		}
	}
	w := walker{legs: make(track, 0, 2*len(commands))}
	for i, c := range commands {
		before := commands[max(i-1, 0)]
		switch {
		case c.action == setDestination:
			w.setOut(c)
		case before.at == c.at && before.action == c.action && before.values != c.values:
			return nil, fmt.Errorf("lines %d and %d contradict each other at %v", before.line, c.line, c.at)
		default:
			w.jump(c)
		}
	}
	return w.legs, nil
}

func toPoint(p [3]float64) channels.Point { return channels.Point{X: p[0], Y: p[1], Z: p[2]} }

// setOut takes over from wherever the node has got to.
func (w *walker) setOut(c command) {
	here := w.legs.cut(c.at)
	w.since, w.arrival = c.at, c.at
	w.goal = [3]float64{here.X, here.Y, here.Z}
	if speed := c.values[2]; speed > 0 {
		w.goal = [3]float64{c.values[0], c.values[1], here.Z}
		seconds := here.Distance(toPoint(w.goal)) / speed
		w.arrival += engine.Seconds(seconds)
		w.velocity = [3]float64{(w.goal[0] - here.X) / seconds, (w.goal[1] - here.Y) / seconds}
	}
	w.legs.travel(c.at, w.arrival, here, toPoint(w.goal))
}

// jump sets one coordinate. ns-2 takes it for the one at the last setdest, so a moving node adds the way that it has
// come since. It keeps its velocity, and each coordinate stops when it reaches the destination's.
func (w *walker) jump(c command) {
	at := w.legs.cut(c.at)
	here := [3]float64{at.X, at.Y, at.Z}
	if c.at >= w.arrival {
		w.goal, w.velocity = here, [3]float64{}
	}
	axis := c.action
	here[axis] = c.values[0] + float64(w.velocity[axis]*(c.at-w.since).Seconds())
	if w.velocity[axis] == 0 {
		w.goal[axis] = here[axis]
	}
	stops := [2]engine.Time{c.at, c.at}
	for i := range stops {
		if left := w.goal[i] - here[i]; left*w.velocity[i] > 0 {
			stops[i] += engine.Seconds(left / w.velocity[i])
		} else {
			here[i] = w.goal[i]
		}
	}
	first := min(stops[0], stops[1], engine.Never-1)
	w.arrival = max(stops[0], stops[1])
	corner := w.goal
	for i, stop := range stops {
		if stop > first {
			corner[i] = here[i] + float64(w.velocity[i]*(first-c.at).Seconds())
		}
	}
	w.legs.travel(c.at, first, toPoint(here), toPoint(corner))
	w.legs.cut(first)
	w.legs.travel(first, w.arrival, toPoint(corner), toPoint(w.goal))
}
