package channels

import (
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// Burst describes a frame to put on the air.
type Burst struct {
	Frame   any // handed to receivers untouched
	To      int32
	Airtime engine.Time
	Reserve engine.Time // how long after it those who overhear it stay quiet
	Curve   *Curve
	Sieve   Sieve // of a broadcast, or nil
}

// A Sieve deals with a frame for many receivers in one pass, where that is quicker than telling each listener.
type Sieve interface {
	// Sift is given the addresses of radios that have decoded the frame. It returns those whose listeners must
	// still be told, and may reuse the slice.
	Sift(receivers []int32) []int32
}

// Transmission is a frame, or plain energy, on the air. It is reused once it has ended.
type Transmission struct {
	Burst
	From  *Radio
	Start engine.Time

	lock      lanes.State // of a receiver that is locked on to it
	addressee int32       // its slot, if that is locked on and its Radio does not know; otherwise noSlot
	frame     lanes.Frame
	stream    engine.Stream
	draws     engine.Indexer // of that stream
	// Until settled, another signal can take a receiver from it. The base curve holds until preambleEnd.
	settled, preambleEnd engine.Time
	base                 *Curve

	watts   float64
	aborted bool
	links   *links
	varying *varying
	plane   *plane
	timer   engine.Timer
	finish  func()
}

// Transmit puts a frame on the air, and gives up any being received.
func (r *Radio) Transmit(b Burst) {
	t := r.transmission(r.plane, r.limits, r.powerDBm, r.sendingWatts)
	t.Burst = b
	r.sending = t
	r.flight = t.links.flight
	r.deafen()
	r.notifyListener()
	t.begin(b.Airtime + r.flight)
	if t.plane.detectors != nil {
		t.alert()
	}
}

// Jam puts energy that no one can decode on a channel. The radio goes on receiving, and does not hear it.
// It returns nil if the radio is off.
func (r *Radio) Jam(channel int, powerDBm float64, duration engine.Time) *Transmission {
	if r.off {
		return nil
	}
	t := r.transmission(r.medium.plane(channel), &r.medium.jamming, powerDBm, r.profile.Sending(powerDBm))
	t.Burst, r.jams = Burst{Airtime: duration}, append(r.jams, t)
	r.review()
	r.meter()
	t.begin(duration)
	t.keepFresh()
	return t
}

func (r *Radio) transmission(p *plane, limits *limits, powerDBm, watts float64) *Transmission {
	m := r.medium
	var t *Transmission
	if n := len(m.free); n > 0 {
		t, m.free = m.free[n-1], m.free[:n-1]
	} else {
		t = &Transmission{lock: lanes.State(len(m.transmissions))<<lanes.FlagBits | lanes.Locked, addressee: noSlot}
		t.finish = t.end
		m.transmissions = append(m.transmissions, t)
	}
	r.serial++
	t.From, t.Start = r, m.engine.Now()
	t.stream = r.stream + engine.Stream(r.serial)
	t.watts, t.aborted = watts, false
	t.plane = p
	t.links = r.linksAt(powerDBm, limits, p)
	if m.varies {
		t.vary()
	}
	return t
}

// Abort ends the transmission now. No one decodes it.
func (t *Transmission) Abort() {
	if e := t.From.medium.engine; e.Pending(t.timer) {
		e.Cancel(t.timer)
		t.aborted = true
		t.end()
	}
}

// Channel returns the channel that it is on.
func (t *Transmission) Channel() int { return t.plane.channel }

// describe tells the kernels how receivers take the frame. All radios of a world are of one kind, so the
// sender's modem tells.
func (t *Transmission) describe() {
	f, tolerates := &t.frame, &t.From.tolerates
	f.LockFactor = tolerates.lock.factor
	f.CleanFactor = tolerates.clean.factor
	f.Noise = tolerates.lock.noise
	f.LeastAlarm = 0
	f.Timed = !t.From.modem.samples()
	f.Lock, f.Whole = t.lock, t.lock
	f.Heeded = ^lanes.State(0)
	f.Listed = t.To == Broadcast || t.From.medium.monitors > 0
	if t.To == Broadcast {
		return
	}
	// Most neighbours are bystanders, who lock on to a frame meant for another and hear it out.
	f.Heeded &^= lanes.Watched
	if t.From.medium.monitors == 0 && t.From.modem.samples() {
		f.LeastAlarm = noAlarm // it does not matter to them whether it is damaged
	}
}

func (t *Transmission) begin(duration engine.Time) {
	m := t.From.medium
	t.timer = m.engine.After(duration, t.finish)
	if m.dozing != nil {
		t.rouse()
	}
	if m.onJamming != nil && t.links.limits == &m.jamming {
		t.reportVictims(duration)
	}
	t.describe()
	if t.Curve != nil {
		t.lockReceivers()
	} else if noticed := t.plane.Add(&t.links.Sorted); noticed > 0 {
		t.disturb(noticed, 1, false)
	}
	if t.plane.contests != nil {
		t.reviewContests()
	}
}

func (t *Transmission) lockReceivers() {
	m, modem := t.From.medium, t.From.modem
	t.draws, t.base = t.stream.Indexer(), modem.Base
	t.settled, t.preambleEnd = t.Start+modem.CaptureWindow, t.Start
	if m.disk != nil || m.trace != nil {
		t.settled = engine.Never
	}
	if t.Curve != modem.Base {
		t.preambleEnd += modem.Preamble
	}
	if noticed := t.plane.Begin(&t.links.Sorted, &t.frame); noticed > 0 {
		t.disturb(noticed, 1, true)
	}
	if uint(t.To) < uint(len(m.slots)) && m.slots[t.To] != noSlot {
		t.address(m.slots[t.To])
	}
}

// address sets the addressee apart, which the kernel has taken for a bystander.
func (t *Transmission) address(slot int32) {
	switch at := t.plane.Lane(slot); {
	case *at.State()&t.frame.Heeded != t.lock:
	case *at.State()&lanes.Watched != 0:
		t.From.medium.radios[slot].startFollowing(t)
	default:
		*at.State() |= lanes.Unsettled
		*at.Alarm() = t.From.tolerates.clean.total(level(*at.Signal()))
		t.addressee = slot
	}
}

// endAtAddressee spares the kernel its report, where the addressee is as address left it.
func (t *Transmission) endAtAddressee() {
	at := t.plane.Lane(t.addressee)
	if *at.State() == t.lock|lanes.Unsettled {
		t.endReception(t.addressee, at, *at.Total())
	}
	t.addressee = noSlot
}

// remove takes signals off the air, and lists the radios that have decoded the frame.
func (t *Transmission) remove() {
	m := t.From.medium
	noticed, released := t.plane.End(&t.links.Sorted, &t.frame)
	if t.To == Broadcast {
		t.listWhole(released)
	} else if m.monitors > 0 {
		t.listAudience(released)
	}
	if noticed > 0 {
		t.disturb(noticed, -1, false)
	}
}

func (t *Transmission) end() {
	sender := t.From
	m := sender.medium
	now := m.engine.Now()
	t.frame.End, t.frame.Reserved = now, now+t.Reserve
	if t.aborted {
		t.frame.Whole = ^lanes.State(0)
	}
	earlier := len(m.decoded)
	if t.addressee != noSlot {
		t.endAtAddressee()
	}
	t.remove()
	t.listDecoded()
	isFrame := sender.sending == t
	if isFrame {
		sender.sending = nil
		sender.listen()
	} else {
		sender.jams = slices.DeleteFunc(sender.jams, func(other *Transmission) bool { return other == t })
		sender.meter()
		sender.review()
	}
	if t.plane.contests != nil {
		t.reviewContests()
	}
	// Frames go up only now, when every radio is in a consistent state.
	if len(m.audience) > 0 {
		m.reportAudience(t)
	}
	if len(m.decoded) > earlier+1 {
		slices.Sort(m.decoded[earlier:]) // so that the order does not depend on who saw to them
	}
	for i := earlier; i < len(m.decoded); i++ {
		m.ranked[m.decoded[i]].handOver(t, now)
	}
	m.decoded = m.decoded[:earlier]
	if isFrame && !sender.off {
		sender.listener.Transmitted()
	}
	m.free = append(m.free, t)
}
