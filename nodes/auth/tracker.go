package auth

import (
	"math"
	"slices"

	"fogwar/channels/csi"
	"fogwar/engine"
)

// tracker needs no trusted pilot. It follows each transmitter that uses an address as a track of estimates, rejected
// ones too, and compares frames with the track that holds the address. The threshold has no say in the tracks, so a
// poor one does no lasting harm. The holder loses the address once its record is too old to prove anything.
type tracker struct {
	tracks []*track // the holder, and then its rivals
	tenure int      // frames that the holder has had since it took the address
}

const (
	maxTracks = 4
	// While a holder has had fewer frames than settled, or its record has expired, a rival that is ahead of it by
	// overtaking frames takes the address.
	settled, overtaking = 32, 4
	// A frame continues a track if it lies within gateSteps of that track's usual steps, kept within these bounds.
	gateSteps, narrowestGate, widestGate = 6, 0.25, 0.8
	// longestLife bounds how long a node that was moved while it was silent stays locked out.
	longestLife = 600 * engine.Second
)

// track is the recent past of one transmitter. Its distances are in units of its power.
type track struct {
	last, anchor         csi.State
	power, step, noise   float64 // its running means, and the noise in last
	born, seen, anchored engine.Time
	life                 engine.Time // how long its channel has been seen to stay within the gate
	frames, lead         int
}

func (t *tracker) compare(h *heard) float64 {
	if t.tracks == nil {
		t.start(h)
		return 0
	}
	holder := t.tracks[0]
	distance := holder.excess(h, h.byRecord)
	expired := h.now-holder.seen > min(holder.life, longestLife)
	switch i := t.nearest(h); {
	case i == 0:
		t.tenure++
		for _, rival := range t.tracks[1:] {
			rival.lead = max(0, rival.lead-1)
		}
		holder.extend(h)
	case i > 0:
		rival := t.tracks[i]
		rival.extend(h)
		rival.lead++
		// A rival that was heard while the holder still was is another transmitter, and not the holder's next stretch.
		succeeds := expired && (rival.born > holder.seen || holder.frames == 1)
		if succeeds || rival.lead >= overtaking && (expired || t.tenure < settled) {
			t.promote(i, !succeeds && t.tenure >= settled)
			return 0
		}
	default:
		if i = t.start(h); expired {
			t.promote(i, false)
			return 0
		}
	}
	return distance
}

// nearest returns the track that the frame continues, or -1.
func (t *tracker) nearest(h *heard) int {
	found, least := -1, math.Inf(1)
	for i, candidate := range t.tracks {
		if distance := candidate.excess(h, false); distance <= candidate.gate() && distance < least {
			found, least = i, distance
		}
	}
	return found
}

// start begins a track with the frame, in place of the rival heard longest ago if there is no room.
func (t *tracker) start(h *heard) (place int) {
	if place = len(t.tracks); place < maxTracks {
		t.tracks = append(t.tracks, &track{last: slices.Clone(h.estimate), anchor: slices.Clone(h.estimate)})
	} else {
		place = slices.Index(t.tracks, slices.MinFunc(t.tracks[1:], func(a, b *track) int { return int(a.seen - b.seen) }))
	}
	fresh := t.tracks[place]
	copy(fresh.last, h.estimate)
	copy(fresh.anchor, h.estimate)
	*fresh = track{last: fresh.last, anchor: fresh.anchor, power: h.estimate.Power(), step: widestGate / gateSteps,
		noise: h.noise, born: h.now, seen: h.now, anchored: h.now, frames: 1, lead: 1}
	return place
}

// promote gives a rival the address. A usurper of a settled holder never settles, so that the holder can return.
func (t *tracker) promote(i int, usurps bool) {
	t.tracks[0], t.tracks[i] = t.tracks[i], t.tracks[0]
	if t.tenure, t.tracks[i].lead = 0, 0; usurps {
		t.tenure = math.MinInt
	}
}

func (k *track) gate() float64 { return min(max(gateSteps*k.step, narrowestGate), widestGate) }

// excess returns the frame's distance from the track, less the part that noise explains.
func (k *track) excess(h *heard, byRecord bool) float64 {
	power := k.power
	if byRecord {
		power = k.last.Power()
	}
	return max(0, h.estimate.Distance(k.last)-h.noise-k.noise) / power
}

func (k *track) extend(h *heard) {
	const memory = 16 // frames
	k.frames++
	rate := 1 / float64(min(k.frames, memory))
	k.step += float64(rate * (k.excess(h, false) - k.step))
	k.power += float64(rate * (h.estimate.Power() - k.power))
	if age := h.now - k.anchored; h.estimate.Distance(k.anchor)-2*h.noise > widestGate*k.power {
		copy(k.anchor, h.estimate)
		k.life, k.anchored = age, h.now
	} else {
		k.life = max(k.life, age)
	}
	copy(k.last, h.estimate)
	k.noise, k.seen = h.noise, h.now
}
