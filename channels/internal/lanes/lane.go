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
