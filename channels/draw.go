package channels

import "fogwar/engine"

// State is what a radio spends power on.
type State uint8

// The states. Receiving is taking in a frame that the node wants; following any other counts as Idle.
const (
	Idle State = iota
	Receiving
	Sending
	Off
	stateCount
)

// Profile says what a radio draws, in watts.
type Profile struct {
	Idle, Receiving float64
	Sending         func(powerDBm float64) float64
}

// Draw meters one radio's energy.
type Draw struct {
	// OnChange, if set, is called whenever the power drawn has changed.
	OnChange func()

	state  State
	watts  float64
	since  engine.Time
	joules [stateCount]float64
}

func (d *Draw) set(now engine.Time, state State, watts float64) {
	d.joules[d.state] += d.watts * float64(now-d.since) * 1e-9
	d.state, d.watts, d.since = state, watts, now
	if d.OnChange != nil {
		d.OnChange()
	}
}

// Watts returns the power being drawn.
func (d *Draw) Watts() float64 { return d.watts }

// Joules returns the energy spent in one state up to now.
func (d *Draw) Joules(now engine.Time, state State) float64 {
	if state == d.state {
		return d.joules[state] + d.watts*float64(now-d.since)*1e-9
	}
	return d.joules[state]
}

// Total returns the energy spent up to now.
func (d *Draw) Total(now engine.Time) float64 {
	return d.joules[Idle] + d.joules[Receiving] + d.joules[Sending] + d.watts*float64(now-d.since)*1e-9
}
