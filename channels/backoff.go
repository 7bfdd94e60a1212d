package channels

import (
	"math/bits"
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
)

// Countdown is the timing of a backoff that stands still while the channel is busy, as in IEEE 802.11.
type Countdown struct {
	Slot      engine.Time
	Space     engine.Time // for which the channel must be quiet before the slots count
	Detection engine.Time // before which a new signal goes unnoticed
}

const contestRadios = lanes.MaskBlocks * lanes.Width

// contest is the backoffs of 64 neighbouring radios on one channel, with a bit for each radio. Each frame freezes
// and resumes many of them, so they share one timer, and their MACs hear nothing until a turn has come.
type contest struct {
	counting, frozen uint64
	awaited          uint64 // those whose end calls Radio.expire
	sleeping         uint64 // those of radios with an ideal duty cycle

	latest engine.Time // by when all that are counting are due

	Countdown
	medium *Medium
	plane  *plane
	first  int32 // slot

	timer  engine.Timer
	next   engine.Time // for which the timer is set, or engine.Never
	winner int32       // whose turn that is
	fire   func()

	slots [contestRadios]uint32      // left when it last began to count
	due   [contestRadios]engine.Time // if it is counting
}

func lowest(mask uint64) int32 { return int32(bits.TrailingZeros64(mask) % contestRadios) }

func (r *Radio) place() (place int32, bit uint64) {
	place = int32(uint32(r.slot) % contestRadios)
	return place, 1 << place
}

func (r *Radio) joinContest() {
	p, index := r.plane, r.slot/contestRadios
	if p.contests == nil {
		p.contests = make([]*contest, (len(r.medium.radios)+contestRadios-1)/contestRadios)
	}
	if p.contests[index] == nil {
		c := &contest{Countdown: r.modem.Countdown, medium: r.medium, plane: p, first: index * contestRadios}
		c.next, c.fire = engine.Never, c.fired
		p.contests[index] = c
	}
	r.contest = p.contests[index]
	_, bit := r.place()
	r.contest.sleeping &^= bit
	if r.Sleeps() {
		r.contest.sleeping |= bit
	}
}

// backoff is one radio's part of a contest, with its bits in the lowest place.
type backoff struct {
	counting, frozen, awaited uint64
	slots                     uint32
	due                       engine.Time
}

func (r *Radio) leaveContest() backoff {
	c := r.contest
	place, bit := r.place()
	b := backoff{c.counting >> place & 1, c.frozen >> place & 1, c.awaited >> place & 1, c.slots[place], c.due[place]}
	c.drop(bit)
	return b
}

// enterContest leaves it to the caller to set the timer.
func (r *Radio) enterContest(b backoff) {
	r.joinContest()
	c := r.contest
	place, _ := r.place()
	c.counting |= b.counting << place
	c.frozen |= b.frozen << place
	c.awaited |= b.awaited << place
	c.slots[place], c.due[place] = b.slots, b.due
	c.latest = max(c.latest, b.due)
}

// changeContest takes a backoff along to the channel that the radio has just moved to.
func (r *Radio) changeContest() {
	r.enterContest(r.leaveContest())
	r.contest.review()
	r.contest.setTimer()
}

func (r *Radio) contends() bool {
	_, bit := r.place()
	return r.contest != nil && (r.contest.counting|r.contest.frozen)&bit != 0
}

// reviewBackoff follows a change in Busy that no transmission has made.
func (r *Radio) reviewBackoff() {
	if r.contends() {
		r.contest.review()
	}
}

// BackOff starts a backoff of that many slots, in place of any other. The radio listens until it is over.
// It needs no event unless AwaitBackoff follows.
func (r *Radio) BackOff(slots int) {
	if r.contest == nil {
		r.joinContest()
	}
	c := r.contest
	place, bit := r.place()
	c.drop(bit)
	c.slots[place] = uint32(slots)
	c.frozen |= bit
	if !r.Busy() {
		c.resume(bit)
	}
	if c.sleeping&bit != 0 {
		c.planListening(bit)
	}
	if r.medium.trace != nil {
		r.watchNoise()
	}
}

// BackingOff reports whether a backoff has yet to end.
func (r *Radio) BackingOff() bool {
	c := r.contest
	place, bit := r.place()
	return c != nil && (c.frozen&bit != 0 || c.counting&bit != 0 && c.due[place] > r.medium.engine.Now())
}

// AwaitBackoff calls expire at the end of a backoff that has just begun, or of which BackingOff is true.
// The radio listens on after that.
func (r *Radio) AwaitBackoff(expire func()) {
	c := r.contest
	place, bit := r.place()
	r.expire = expire
	c.awaited |= bit
	r.ListenBetween(0, engine.Never)
	if c.counting&bit != 0 && c.due[place] < c.next {
		c.schedule(c.due[place], place)
	}
}

// StopBackoff gives up any backoff.
func (r *Radio) StopBackoff() {
	if _, bit := r.place(); r.contest != nil {
		r.contest.drop(bit)
	}
}

func (c *contest) drop(bit uint64) {
	timed := c.counting & c.awaited & bit
	c.counting &^= bit
	c.frozen &^= bit
	c.awaited &^= bit
	if timed != 0 {
		c.setTimer()
	}
}

// reviewContests follows the start or the end of the transmission.
func (t *Transmission) reviewContests() {
	p := t.plane
	if len(p.contests) <= fewContests {
		for _, c := range p.contests {
			c.reviewAny()
		}
		return
	}
	l := t.links
	if len(l.contests) == 0 {
		t.listContests()
	}
	for _, index := range l.contests {
		p.contests[index].reviewAny()
	}
}

// reviewAny is review for a contest that may be nil or empty.
func (c *contest) reviewAny() {
	if c != nil && c.counting|c.frozen != 0 {
		c.review()
	}
}

// fewContests is up to how many it is quicker to review them all than to find those that a signal reaches.
const fewContests = 2

func (t *Transmission) listContests() {
	l := t.links
	l.contests = append(l.contests, t.From.slot/contestRadios)
	for _, links := range [...][]lanes.Links{l.Strong, l.Weak} {
		for i := range links {
			if index := links[i].Block / lanes.MaskBlocks; index != l.contests[len(l.contests)-1] {
				l.contests = append(l.contests, index)
			}
		}
	}
	slices.Sort(l.contests)
	l.contests = slices.Compact(l.contests)
}

// review freezes the backoffs at which the channel has turned busy, and resumes those at which it has turned quiet.
func (c *contest) review() {
	if c.frozen|c.awaited == 0 && c.latest <= c.medium.engine.Now() {
		c.counting = 0 // they have all run out unnoticed
		return
	}
	busy := c.busy()
	freezing, resuming := c.counting&busy, c.frozen&^busy
	if freezing != 0 {
		freezing = c.freeze(freezing)
	}
	if resuming != 0 {
		c.resume(resuming)
	}
	if (freezing|resuming)&c.sleeping != 0 {
		c.planListening((freezing | resuming) & c.sleeping)
	}
	if (freezing|resuming)&c.awaited != 0 {
		c.setTimer()
	}
}

// fewContenders is up to how many it is quicker to look at each than to have the kernel look at all.
const fewContenders = 4

func (c *contest) busy() (busy uint64) {
	contenders := c.counting | c.frozen
	if bits.OnesCount64(contenders) > fewContenders && c.medium.trace == nil {
		return c.plane.Busy(int(blockOf(c.first)))
	}
	for mask := contenders; mask != 0; mask &= mask - 1 {
		slot := c.first + lowest(mask)
		busy |= mask & -mask & -c.plane.BusyBit(slot)
		if c.medium.trace != nil && c.medium.radios[slot].noiseIsLoud() {
			busy |= mask & -mask
		}
	}
	return busy
}

// freeze returns those that it has frozen. The turn of the others has passed, or comes before they can notice the
// signal, so that the two collide.
func (c *contest) freeze(chosen uint64) uint64 {
	noticed, slot := c.medium.engine.Now()+c.Detection, uint32(c.Slot)
	var over uint64
	for mask := chosen; mask != 0; mask &= mask - 1 {
		place := lowest(mask)
		left := c.due[place] - noticed
		over |= mask & -mask & uint64(left>>63)
		c.slots[place] = min(c.slots[place], uint32(left)/slot+1)
	}
	c.frozen |= chosen &^ over
	c.counting &^= chosen &^ (over & c.awaited)
	return chosen &^ over
}

func (c *contest) resume(chosen uint64) {
	m, now := c.medium, c.medium.engine.Now()
	receivers := c.plane.Receivers[blockOf(c.first):]
	for mask := chosen; mask != 0; mask &= mask - 1 {
		place := lowest(mask)
		quiet := receivers[blockOf(place)].QuietSince[laneOf(place)]
		if m.trace != nil {
			quiet = m.radios[c.first+place].QuietSince()
		}
		c.due[place] = max(now, quiet+c.Space) + engine.Time(c.slots[place])*c.Slot
		c.latest = max(c.latest, c.due[place])
	}
	c.frozen &^= chosen
	c.counting |= chosen
}

// planListening lets radios sleep from the end of a backoff that nothing awaits.
func (c *contest) planListening(chosen uint64) {
	for mask := chosen; mask != 0; mask &= mask - 1 {
		place := lowest(mask)
		if r := c.medium.radios[c.first+place]; mask&-mask&c.counting&^c.awaited != 0 {
			r.ListenBetween(c.medium.engine.Now(), c.due[place])
		} else {
			r.ListenBetween(0, engine.Never)
		}
	}
}

func (c *contest) setTimer() {
	next, winner := engine.Never, int32(0)
	for mask := c.counting & c.awaited; mask != 0; mask &= mask - 1 {
		place := lowest(mask)
		due := c.due[place]
		if due < next {
			winner = place
		}
		next = min(next, due)
	}
	c.schedule(next, winner)
}

func (c *contest) schedule(next engine.Time, winner int32) {
	c.winner = winner
	if next == c.next {
		return
	}
	c.medium.engine.Cancel(c.timer)
	c.next = next
	if next != engine.Never {
		c.timer = c.medium.engine.At(next, c.fire)
	}
}

// fired sets the timer again only afterwards, as the winner's frame usually freezes all the others.
func (c *contest) fired() {
	bit, r := uint64(1)<<c.winner, c.medium.radios[c.first+c.winner]
	c.counting &^= bit
	c.awaited &^= bit
	c.next = engine.Never
	r.expire()
	c.setTimer()
}
