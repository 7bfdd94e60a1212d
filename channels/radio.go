package channels

import (
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// Broadcast is the address of every radio.
const Broadcast = -1

// Modem is how a kind of radio receives.
type Modem struct {
	LockSINR float64 // the least at which it locks on
	// CaptureWindow is how long after a frame's start a stronger one can take its place, or spoil the lock.
	CaptureWindow engine.Time
	// Preamble is how long each frame uses the Base curve before its own.
	Preamble   engine.Time
	Base, Data *Curve
	// QuietAfterError is how long it stays quiet after a damaged frame. If it is 0 the MAC only samples the channel:
	// then frames for others need no decoding, and QuietSince means nothing.
	QuietAfterError engine.Time
	Countdown       Countdown // for Radio.BackOff
}

func (m *Modem) samples() bool { return m.QuietAfterError == 0 }

// tolerance is the greatest total power at which a frame has some SINR, as a line in the frame's strength.
type tolerance struct {
	factor float64
	noise  level
}

func (t tolerance) total(signal level) level { return float64(signal*t.factor) - t.noise }

// tolerances are those at which a radio locks on, and at which a frame comes to no harm.
type tolerances struct{ lock, clean tolerance }

func (m *Medium) tolerances(modem *Modem) tolerances {
	if m.disk != nil {
		return tolerances{tolerance{factor: 1}, tolerance{factor: 1}} // a frame tolerates no other signal
	}
	return tolerances{
		lock:  tolerance{1 + 1/modem.LockSINR, m.noise},
		clean: tolerance{1 + 1/max(modem.Base.clean, modem.Data.clean, modem.LockSINR), m.noise},
	}
}

// Listener is the layer above a radio. It must not transmit from within a call; it may schedule that.
type Listener interface {
	// Decoded hands over a frame. Unless wanted, the radio has it only because it is tapped or monitors.
	Decoded(t *Transmission, wanted bool)
	// Transmitted says that the radio's own frame has ended.
	Transmitted()
	// Sensed says, while Sense is on, that Busy may have changed.
	Sensed()
}

// RadioConfig describes a radio to add.
type RadioConfig struct {
	Site            *Site
	Address         int32
	Modem           *Modem
	Profile         *Profile
	Listener        Listener
	Channel         int
	PowerDBm        float64
	SensitivityDBm  float64
	CCAThresholdDBm float64
}

// Radio is one half-duplex transceiver.
type Radio struct {
	// What each frame received touches comes first.
	listener           Listener
	medium             *Medium
	profile            *Profile
	state              *lanes.State // in its lane, as those below are
	wanted             bool
	unasked            bool // whether only Monitor wants the frame
	off                bool
	asleep             bool // whether the MAC has called Sleep, and nothing else listens
	tapped             bool
	hearsOut           bool // whether it must keep its lock, as the kernels would have done for a bystander
	duplex             bool
	retuning           bool // whether it waits to move to nextChannel
	overhear, monitors int32
	slot, address      int32
	rank               int32 // its first slot, which orders the radios that are handed one frame

	// Its lane of the plane that it is tuned to.
	total, alarm *level
	signal       *float32
	quietSince   *engine.Time

	modem                  *Modem
	stream                 engine.Stream // the site's
	sensitivity, busyAbove level
	// Draw meters the radio's energy.
	Draw Draw

	plane      *plane
	contest    *contest // on that plane, once it has backed off
	expire     func()   // by AwaitBackoff
	tolerates  tolerances
	limits     *limits  // of its frames
	firstLinks links    // which are most radios' only ones, and so are kept at hand
	links      []*links // the others
	sending    *Transmission
	serial     int // of its transmissions
	flight     engine.Time

	powerDBm, sendingWatts float64
	channel, nextChannel   int
	jams                   []*Transmission
	onLock                 []func(*Transmission)
	onSignal               func(*Transmission)
	arriving               float32 // the signal that onSignal is told of

	site *Site

	thresholds
	ratedDBm, setDBm, boostDB float64

	recalled *float64

	macSleeps     bool
	listeners     int // by Listen
	stopListening func()
}

// Add makes a radio, which works once the medium is sealed.
func (m *Medium) Add(c RadioConfig) *Radio {
	r := &Radio{medium: m, site: c.Site, stream: c.Site.Stream, address: c.Address, modem: c.Modem, profile: c.Profile,
		listener: c.Listener, nextChannel: c.Channel, ratedDBm: c.PowerDBm, limits: &m.frames,
		thresholds: thresholds{m.threshold(c.SensitivityDBm), m.threshold(c.CCAThresholdDBm)}}
	if c.Profile.Sleeps {
		r.Draw.sleep = &sleep{extraWatts: c.Profile.Receiving - c.Profile.Idle}
	}
	r.SetPower(c.PowerDBm)
	r.Draw.radio = r
	r.Draw.set(m.engine.Now(), Idle, r.profile.Idle)
	m.admit(r)
	return r
}

// PowerDBm returns the transmit power.
func (r *Radio) PowerDBm() float64 { return r.powerDBm }

// RatedDBm returns the power that the radio was made with, whatever has been set since.
func (r *Radio) RatedDBm() float64 { return r.ratedDBm }

// SetPower sets the power of later frames.
func (r *Radio) SetPower(dbm float64) {
	r.setDBm, r.powerDBm = dbm, dbm+r.boostDB
	r.sendingWatts = r.profile.Sending(r.powerDBm)
}

// Boost adds to whatever power is set, now or later. A negative boost undoes one.
func (r *Radio) Boost(db float64) {
	r.boostDB += db
	r.SetPower(r.setDBm)
}

// Channel returns the channel that the radio is on, or about to move to.
func (r *Radio) Channel() int { return r.nextChannel }

// SetChannel retunes the radio, as soon as it has finished any frame that it is sending or wants.
func (r *Radio) SetChannel(channel int) {
	r.nextChannel = channel
	if r.state != nil {
		r.retuning = channel != r.channel
		r.retune()
	}
}

func (r *Radio) retune() {
	if !r.retuning {
		return
	}
	r.follow()
	if r.sending == nil && !r.wanted {
		r.tune()
		r.notifyListener()
	}
}

// tune takes the radio's carrier sense along, so that a change of channel cuts no space or reservation short.
func (r *Radio) tune() {
	kept, quietSince := lanes.State(0), -engine.Never
	if r.state != nil {
		if r.Busy() {
			r.busyUntil(r.medium.engine.Now())
		}
		r.unlock()
		kept, quietSince = *r.state, *r.quietSince
		*r.state, *r.alarm = lanes.Deaf, noAlarm
	}
	r.channel, r.retuning = r.nextChannel, false
	r.plane = r.medium.plane(r.nextChannel)
	r.findLane()
	*r.state, *r.quietSince = kept, quietSince
	r.setAlarm()
	if r.contest != nil {
		r.changeContest()
	}
	if r.medium.trace != nil {
		r.rewatchNoise()
	}
}

func (r *Radio) findLane() {
	at := r.plane.Lane(r.slot)
	r.total = at.Total()
	r.alarm = at.Alarm()
	r.state = at.State()
	r.signal = at.Signal()
	r.quietSince = at.QuietSince()
}

// setAlarm sets the alarm of a radio that is not locked on.
func (r *Radio) setAlarm() {
	sensing := r.is(lanes.Sensing)
	switch {
	case r.is(lanes.Deaf):
		*r.alarm = noAlarm
	case r.medium.trace != nil && (sensing || !r.modem.samples()):
		*r.alarm = 0 // any signal may take the recorded noise over the threshold
	case sensing:
		*r.alarm = r.busyAbove
	default:
		*r.alarm = noAlarm
	}
}

// is reports whether the radio has any of the flags.
func (r *Radio) is(flags lanes.State) bool { return *r.state&flags != 0 }

func (r *Radio) flag(f lanes.State, on bool) {
	*r.state &^= f
	if on {
		*r.state |= f
	}
}

// review tells the kernels which frames they must leave to the radio itself.
func (r *Radio) review() {
	if r.state == nil {
		return
	}
	r.follow()
	watched := r.Draw.onChange != nil || r.Draw.sleep != nil || r.onLock != nil || len(r.jams) > 0
	r.flag(lanes.Particular, r.overhear > 0 || r.tapped || r.medium.trace != nil || watched && r.monitors > 0)
	r.flag(lanes.Watched, watched)
}

// Flight returns how long its last frame took to reach the furthest radio that could decode it.
func (r *Radio) Flight() engine.Time { return r.flight }

// Sending reports whether a frame of its own is on the air.
func (r *Radio) Sending() bool { return r.sending != nil }

// Overhear starts or stops taking in frames addressed to others, and so implies Listen. Calls nest.
func (r *Radio) Overhear(on bool) {
	r.Listen(on)
	r.overhear += int32(nesting(on))
	r.review()
}

// Tap hands the listener every frame that the radio could decode, and changes nothing else.
func (r *Radio) Tap() {
	r.tapped = true
	r.review()
}

// OnLock calls fn whenever the radio starts to take in a frame that it wants, whose header tells it the addressee
// and the length. Like a Listener, fn may schedule a transmission but not start one.
func (r *Radio) OnLock(fn func(*Transmission)) {
	r.onLock = append(r.onLock, fn)
	r.review()
}

// OnDraw calls fn whenever the power drawn has changed, or a change has been planned. Nil stops that.
func (r *Radio) OnDraw(fn func()) {
	r.Draw.onChange = fn
	r.review()
}

// SINR returns the handed-over frame's ratio of signal to interference and noise, as it ended.
func (r *Radio) SINR() float64 { return level(*r.signal) / (*r.total + r.noise()) }

// SwitchOff ends whatever the radio is doing, even in mid-frame. The listener is not told.
func (r *Radio) SwitchOff() {
	r.off = true
	r.Sense(false)
	r.StopBackoff()
	r.deafen()
	for _, t := range append(slices.Clone(r.jams), r.sending) {
		if t != nil {
			t.Abort()
		}
	}
}

// SwitchOn undoes SwitchOff.
func (r *Radio) SwitchOn() {
	r.off = false
	r.listen()
	r.reviewBackoff()
}

// Sleep is for the MAC. It turns the receiver off until Wake, and gives up any frame being received.
// The radio can still send, and sleeps again afterwards. Listen and Overhear keep it awake for as long as they last.
func (r *Radio) Sleep() {
	if r.Draw.idling == nil {
		r.SetWakeUps(nil, 0)
	}
	r.macSleeps = true
	r.reviewSleep()
}

// Wake undoes Sleep. The radio senses a frame that is already on the air, but cannot decode it.
func (r *Radio) Wake() {
	r.macSleeps = false
	r.reviewSleep()
}

// Asleep reports whether Sleep has the receiver off.
func (r *Radio) Asleep() bool { return r.asleep }

// Receiving reports whether the radio is locked on to a frame, whoever it is for.
func (r *Radio) Receiving() bool { return r.is(lanes.Locked) }

func (r *Radio) reviewSleep() {
	asleep := r.macSleeps && r.listeners == 0
	if asleep == r.asleep {
		return
	}
	r.asleep = asleep
	if asleep {
		r.deafen()
	} else if r.sending == nil {
		r.unlock() // from a frame of Catch
		r.listen()
	}
	r.reviewBackoff()
}

func (r *Radio) deafen() {
	r.follow()
	*r.state |= lanes.Deaf
	r.unlock()
	r.meter()
}

func (r *Radio) listen() {
	r.flag(lanes.Deaf, r.off || r.asleep)
	r.busyUntil(r.medium.engine.Now())
	r.setAlarm()
	r.meter()
	r.retune()
	r.notifyListener()
}

// meter brings the energy meter in line with what the radio is doing.
func (r *Radio) meter() {
	r.follow()
	state, watts := Idle, r.profile.Idle
	switch {
	case r.off:
		state, watts = Off, 0
	case r.sending != nil || len(r.jams) > 0:
		state, watts = Sending, 0
		if r.sending != nil {
			watts = r.sending.watts
		}
		for _, t := range r.jams {
			watts += t.watts
		}
		if r.duplex {
			watts += r.profile.Receiving
		}
	case r.asleep:
		state, watts = Asleep, r.profile.Asleep
	case r.wanted:
		state, watts = Receiving, r.profile.Receiving
	}
	if state != r.Draw.state || watts != r.Draw.watts {
		r.Draw.set(r.medium.engine.Now(), state, watts)
	}
}
