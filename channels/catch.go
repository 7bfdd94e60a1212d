package channels

import "fogwar/engine"

// A slotted MAC knows when its radio listens, so it can leave the radio asleep, take in only the frames that matter
// to it, and book the time itself. That spares a wake-up for each neighbour of each frame.

// Tune moves the radio to a channel at once. If that is another channel, it gives up any frame being received.
// The radio must not be sending.
func (r *Radio) Tune(channel int) {
	r.nextChannel = channel
	r.retuning = false
	if channel == r.channel {
		return
	}
	r.follow()
	r.tune()
	if !r.asleep {
		r.meter()
	}
}

// Lockable is for use within OnSignal. It reports whether the radio could lock on to the frame if it were listening
// on its channel, and how strong the frame is, in a unit that serves only to compare frames.
func (r *Radio) Lockable(t *Transmission) (strength float64, ok bool) {
	strength = level(r.arriving)
	if strength < r.sensitivity || t.Curve == nil || r.sending != nil {
		return 0, false
	}
	total := *t.plane.Lane(r.slot).Total() + strength
	if r.medium.trace != nil {
		tuned := r.plane
		r.plane = t.plane
		total += r.noise() - r.medium.noise
		r.plane = tuned
	}
	return strength, total <= r.tolerates.lock.total(strength)
}

// Catch is for use within OnSignal, on a frame that is Lockable. The sleeping radio takes it in, in place of any
// other, and sleeps on. The MAC must Book the time.
func (r *Radio) Catch(t *Transmission) {
	r.unlock()
	r.Tune(t.Channel())
	r.lockOn(t, r.arriving)
}

// Tapped reports whether Tap has been called.
func (r *Radio) Tapped() bool { return r.tapped }

// Book turns time asleep into time spent listening, and taking in wanted frames. A negative time takes back what
// was booked, as for a wake-up that a frame has cut short.
// OnDraw is told only the first time: from then on Draw.Watts and Draw.Lasts allow for a receiver that never sleeps.
func (r *Radio) Book(listening, receiving engine.Time) {
	d, p := &r.Draw, r.profile
	d.joules[Idle] += float64(p.Idle * 1e-9 * float64(listening))
	d.joules[Receiving] += float64(p.Receiving * 1e-9 * float64(receiving))
	d.joules[Asleep] -= float64(p.Asleep * 1e-9 * float64(listening+receiving))
	d.asleep -= listening + receiving
	if !d.books {
		d.books = true
		d.announce()
	}
}
