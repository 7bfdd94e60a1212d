package engine

import (
	"math"
	"time"
)

// Time is an instant or a span of simulated time, in nanoseconds.
type Time int64

// Common spans.
const (
	Nanosecond  Time = 1
	Microsecond      = 1000 * Nanosecond
	Millisecond      = 1000 * Microsecond
	Second           = 1000 * Millisecond
)

// Never lies beyond the end of any run (73 years), and leaves room to add a few such spans.
const Never Time = 1 << 61

// Seconds converts a number of seconds to the nearest Time, and to Never beyond that.
func Seconds(s float64) Time {
	return Time(math.Round(min(s*1e9, float64(Never))))
}

// Seconds returns t as a number of seconds.
func (t Time) Seconds() float64 { return float64(t) / 1e9 }

// String formats t as a scenario would, such as "1.5s".
func (t Time) String() string { return time.Duration(t).String() }
