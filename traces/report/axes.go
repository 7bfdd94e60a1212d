package report

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

const mostSteps = 6 // between an axis's labelled ticks

// drawable returns the chart with a gap for each value that its axes cannot show, and an interval for every other.
func (c Chart) drawable() Chart {
	fits := func(x float64, log bool) bool { return math.Abs(x) < 1e300 && (x > 1e-300 || !log) }
	c.Lines = slices.Clone(c.Lines)
	for i := range c.Lines {
		line := &c.Lines[i]
		line.Points = slices.DeleteFunc(slices.Clone(line.Points), func(p Point) bool { return !fits(p.X, c.LogX) })
		for j := range line.Points {
			p := &line.Points[j]
			if !fits(p.Y, c.LogY) {
				p.Y = math.NaN()
			}
			if line.Style == Quoted || !fits(p.Low, false) || !fits(p.High, c.LogY) {
				p.Low, p.High = p.Y, p.Y
			}
			if p.Y < 0 || p.Y > c.Ceiling*(1+1e-9) {
				c.Ceiling = 0 // it is not that kind of ratio
			}
		}
	}
	return c
}

// extent returns a range that holds the values which the function picks from each point. It is never empty.
func (c Chart) extent(log bool, values func(Point) []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, line := range c.Lines {
		for _, p := range line.Points {
			for _, x := range values(p) {
				if x > 1e-300 || !log && !math.IsNaN(x) {
					low, high = min(low, x), max(high, x)
				}
			}
		}
	}
	size := math.Abs(high)
	switch {
	case low > high && log:
		return 1, 10
	case low > high || !log && max(size, -low) < 1e-300:
		return 0, 1
	case high-low < 1e-9*size: // or rounding error would fill the axis
		return low - size/10, high + size/10
	}
	return low, high
}

// clip keeps a ratio between 0 and its whole.
func (c Chart) clip(y float64) float64 {
	if c.Ceiling > 0 {
		return min(max(y, 0), c.Ceiling)
	}
	return y
}

// scaleY runs the axis from one labelled tick to another.
func (c Chart) scaleY(axis *plot.Axis) {
	low, high := c.extent(c.LogY, func(p Point) []float64 {
		if math.IsNaN(p.Y) {
			return nil
		}
		return []float64{c.clip(p.Y), c.clip(p.Low), c.clip(p.High)}
	})
	low, high = c.clip(low), c.clip(high) // extent widens a single value both ways
	ticks := linearTicks(low, high, mostSteps, 0)
	if c.LogY {
		ticks = logTicks(low, high, mostSteps)
		axis.Scale = plot.LogScale{}
	}
	axis.Min = ticks[0].Value
	axis.Max = ticks[len(ticks)-1].Value
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// scaleX leaves room at each end for marks that stand side by side, and has as many ticks as fit.
func (c Chart) scaleX(axis *plot.Axis, w *writer, room vg.Length) {
	finest := 1.0 // a count has no ticks between whole numbers
	low, high := c.extent(c.LogX, func(p Point) []float64 {
		if p.X != math.Trunc(p.X) {
			finest = 0
		}
		return []float64{p.X}
	})
	spare := float64(min(room/4, markRadius+vg.Length(c.count(Bars)+1)*sideStep/2) / room)
	spare /= 1 - 2*spare
	axis.Min = low - spare*(high-low)
	axis.Max = high + spare*(high-low)
	if c.LogX {
		factor := math.Exp(spare * (math.Log(high) - math.Log(low)))
		axis.Min, axis.Max = low/factor, high*factor
		axis.Scale = plot.LogScale{}
	}
	if ticks := c.groupTicks(axis, w, room); ticks != nil {
		axis.Tick.Marker = ticks
		return
	}
	for steps := float64(mostSteps); steps >= 2; steps-- {
		ticks := linearTicks(low, high, steps, finest)
		if c.LogX {
			ticks = logTicks(low, high, steps)
		}
		ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < axis.Min || t.Value > axis.Max })
		axis.Tick.Marker = plot.ConstantTicks(ticks)
		var needed vg.Length
		for _, tick := range ticks {
			needed += w.room(tick.Label) * 1.3
		}
		if needed <= room {
			return
		}
	}
}

// groupTicks puts a tick at each x of the error bars, so that those which stand to either side of one are not
// read as other values. It returns nil if there is one line, or the ticks' labels would meet.
func (c Chart) groupTicks(axis *plot.Axis, w *writer, room vg.Length) (ticks plot.ConstantTicks) {
	var xs []float64
	for _, line := range c.Lines {
		for _, p := range line.Points {
			if line.Style == Bars {
				xs = append(xs, p.X)
			}
		}
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	if c.count(Bars) < 2 || len(xs) < 2 {
		return nil
	}
	free := vg.Length(math.Inf(-1)) // where the last label ends
	for _, x := range xs {
		label := strconv.FormatFloat(x, 'g', 7, 64)
		middle := room * vg.Length(axis.Norm(x))
		if middle-w.room(label)/2 < free {
			return nil
		}
		free = middle + w.room(label)/2
		ticks = append(ticks, plot.Tick{Value: x, Label: label})
	}
	return ticks
}

func (c Chart) count(style Style) (n int) {
	for _, line := range c.Lines {
		if line.Style == style {
			n++
		}
	}
	return n
}

// linearTicks encloses a range in steps of 1, 2 or 5 times a power of ten.
// The library's own often label only 10, 50 and 90.
func linearTicks(low, high, steps, finest float64) []plot.Tick {
	const slack = 1e-6 // of a step, for rounding error
	power := math.Floor(math.Log10((high - low) / steps))
	var step float64
	for _, factor := range []float64{1, 2, 5, 10} {
		step = max(finest, factor*math.Pow(10, power))
		if steps+slack >= (high-low)/step {
			break
		}
	}
	digits := math.Ceil(math.Log10(max(-low, high))) - power + 1
	first := math.Floor(low/step + slack)
	var ticks []plot.Tick
	for i := range 1 + int(max(1, math.Ceil(high/step-slack)-first)) {
		value := (first + float64(i)) * step
		label := strconv.FormatFloat(value, 'g', int(min(max(digits, 7), 15)), 64)
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	return ticks
}

// logTicks encloses a range in powers of ten, with 2 and 5 times each if it is short.
func logTicks(low, high, steps float64) []plot.Tick {
	const slack = 1e-12
	first := math.Floor(math.Log10(low) + slack)
	decades := max(1, math.Ceil(math.Log10(high)-slack)-first)
	stride := math.Ceil(decades / steps)
	factors := []float64{1}
	if math.Log10(high)-math.Log10(low) < steps/3 {
		factors = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	for power := first; ; power += stride {
		for _, factor := range factors {
			value := factor * math.Pow(10, min(power, 305))
			if value <= low {
				ticks = nil // this one encloses it more closely
			}
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 7, 64)})
			if value >= high*(1-slack) && len(ticks) > 1 {
				return ticks
			}
		}
	}
}
