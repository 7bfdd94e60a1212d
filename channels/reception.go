package channels

import (
	"math"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// The kernels of package lanes lock most receivers on to a frame, and release them at its end, with no call here.
// This file has the rest: radios that sense or overhear, and frames that begin at nearly the same time.

// lockFlags are those that end with a lock.
const lockFlags = lanes.Locked | lanes.Followed | lanes.Unsettled

func (r *Radio) reception() *reception { return &r.medium.receptions[r.slot] }

// arrived handles the start of a signal. The total already includes it.
func (r *Radio) arrived(t *Transmission, signal float32) {
	size := math.Abs(level(signal))
	if level(signal) < r.sensitivity {
		r.changed(*r.total - size)
		return
	}
	wasFree := !r.is(lanes.Locked)
	if !wasFree || *r.total > noAlarm {
		r.changed(*r.total - size) // which may spoil a fresh lock, and free the radio for this frame
	}
	switch {
	case r.is(lanes.Locked | lanes.Deaf):
	case r.canLock(size):
		r.lockOn(t, signal)
		bystander := (r.tapped || r.is(lanes.Sensing) && !r.is(lanes.Particular)) && wasFree && !r.wanted
		r.hearsOut = bystander && r.modem.samples() && r.medium.trace == nil
	default:
		r.notifyListener()
	}
}

func (r *Radio) lockOn(t *Transmission, signal float32) {
	*r.state |= t.lock
	*r.signal = signal
	r.startFollowing(t)
	r.notifyListener()
	if r.medium.trace != nil {
		*r.alarm = 0 // under recorded noise, no frame is safe
	}
}

// startFollowing is for a frame that the radio has just locked on to.
func (r *Radio) startFollowing(t *Transmission) {
	*r.alarm = t.From.tolerates.clean.total(level(*r.signal))
	asked := t.To == Broadcast || t.To == r.address || r.overhear > 0
	r.takeOver(t, asked)
	if asked {
		for _, fn := range r.onLock {
			fn(t)
		}
	}
}

func (r *Radio) takeOver(t *Transmission, asked bool) {
	*r.state |= lanes.Followed
	r.wanted, r.unasked = asked || r.monitors > 0, !asked
	if r.wanted && r.Draw.state == Idle {
		r.Draw.set(t.Start, Receiving, r.profile.Receiving)
	}
}

// follow takes over a lock that a kernel has made, if there is one.
func (r *Radio) follow() {
	if r.lockedByKernel() {
		r.followLocked()
	}
}

func (r *Radio) lockedByKernel() bool { return *r.state&(lanes.Locked|lanes.Followed) == lanes.Locked }

func (r *Radio) followLocked() {
	t := r.lockedOn()
	r.takeOver(t, t.To == Broadcast || t.To == r.address)
	if !r.wanted && r.modem.samples() { // it has an alarm only because other radios monitor
		*r.alarm, r.hearsOut = noAlarm, true
	}
}

func (r *Radio) lockedOn() *Transmission { return r.medium.transmissions[*r.state>>lanes.FlagBits] }

func (r *Radio) canLock(signal level) bool {
	r.medium.checkClip(signal, *r.total)
	return *r.total+(r.noise()-r.medium.noise) <= r.tolerates.lock.total(signal)
}

// changed handles a change in total power that was, or now is, above the alarm.
func (r *Radio) changed(before level) {
	now := r.medium.engine.Now()
	if *r.total > noAlarm {
		r.medium.failTooStrong()
	}
	if !r.is(lanes.Locked) {
		quiet := r.busyAbove
		if r.medium.trace != nil {
			quiet -= r.recordedNoise()
		}
		if (before > quiet) != (*r.total > quiet) {
			r.busyUntil(now)
			r.notifyListener()
		}
		return
	}
	r.follow()
	t := r.lockedOn()
	if now-t.Start < r.modem.CaptureWindow && !r.hearsOut && !r.canLock(level(*r.signal)) {
		r.unlock()
		r.meter()
		r.notifyListener()
		return
	}
	if before > *r.alarm {
		t.harmUntil(r.slot, before, now)
		if now-t.Start >= r.modem.CaptureWindow && !t.survives(r.reception()) {
			*r.alarm = noAlarm // more interference can do a lost frame no harm
		}
	}
	r.reception().since = now
}

// endFollowing handles the end of the frame that the radio is locked on to.
func (r *Radio) endFollowing(whole bool) {
	r.follow()
	wanted := r.wanted
	r.unlock()
	if !whole && (wanted || r.tapped && r.Listening()) {
		r.reception().damaged++
	}
	r.notifyListener()
	if whole && (wanted || r.tapped) {
		r.wanted = wanted // until it is handed over
		r.medium.decoded = append(r.medium.decoded, r.rank)
	} else if wanted {
		r.meter()
		r.retune()
	}
}

func (r *Radio) handOver(t *Transmission, now engine.Time) {
	wanted := r.wanted && !r.unasked
	r.wanted = false
	if r.off {
		return
	}
	if r.Draw.state == Receiving {
		r.Draw.set(now, Idle, r.profile.Idle)
	}
	r.listener.Decoded(t, wanted)
	if r.retuning {
		r.retune()
	}
}

func (r *Radio) unlock() {
	if r.is(lanes.Locked) {
		r.busyUntil(r.medium.engine.Now())
		r.reception().reset()
	}
	*r.state &= lanes.Flags &^ lockFlags
	r.wanted, r.hearsOut = false, false
	r.setAlarm()
}
