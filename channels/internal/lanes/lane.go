package lanes

import "fogwar/engine"

// Lane is one radio's part of an Air.
type Lane struct {
	powers    *Powers
	receivers *Receivers
	lane      uint32
}

// Lane returns that of a slot.
func (a *Air) Lane(slot int32) Lane {
	block := uint32(slot) / Width
	return Lane{&a.Powers[block], &a.Receivers[block], uint32(slot)}
}

// Total points to the radio's value of that name, as the methods below do.
func (l Lane) Total() *float64 { return &l.powers.Total[l.lane%Width] }

// Alarm is that of Powers.
func (l Lane) Alarm() *float64 { return &l.powers.Alarm[l.lane%Width] }

// State is that of Receivers.
func (l Lane) State() *State { return &l.receivers.State[l.lane%Width] }

// Signal is that of Receivers.
func (l Lane) Signal() *float32 { return &l.receivers.Signal[l.lane%Width] }

// QuietSince is that of Receivers.
func (l Lane) QuietSince() *engine.Time { return &l.receivers.QuietSince[l.lane%Width] }

// Values is all that an Air holds of one radio.
type Values struct {
	total, alarm, busyAbove float64
	quietSince              engine.Time
	signal, sensitivity     float32
	state                   State
}

// Load returns those of a slot.
func (a *Air) Load(slot int32) Values {
	at := a.Lane(slot)
	return Values{*at.Total(), *at.Alarm(), at.receivers.BusyAbove[at.lane%Width], *at.QuietSince(),
		*at.Signal(), at.receivers.Sensitivity[at.lane%Width], *at.State()}
}

// Store replaces those of a slot.
func (a *Air) Store(slot int32, v Values) {
	at := a.Lane(slot)
	*at.Total(), *at.Alarm() = v.total, v.alarm
	*at.State(), *at.Signal() = v.state, v.signal
	*at.QuietSince() = v.quietSince
	at.receivers.BusyAbove[at.lane%Width] = v.busyAbove
	at.receivers.Sensitivity[at.lane%Width] = v.sensitivity
}
