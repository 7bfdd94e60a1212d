package links

import (
	"math"
	"slices"

	"fogwar/engine"
	"fogwar/internal/idmap"
	"fogwar/nodes"
	"fogwar/nodes/mac"
)

// Keeper measures one node's links, and chooses among them. It is a part of the network's routing, so a captured
// node keeps it: lost frames would only give that node away.
type Keeper struct {
	settings    Settings
	node        *nodes.Node
	engine      *engine.Engine
	random      engine.Stream
	byID        idmap.Map[link]
	links       []*link // in the order met
	best        []nodes.ID
	congestible bool

	// swing is the mean change in a neighbour's signal from one sample to the next, in dB.
	swing   float64
	samples int

	recovery
	pacing
}

// link is what a node knows of the way to one neighbour.
type link struct {
	neighbour          nodes.ID
	dbm, sampleDBm     float64 // the mean of late, and the last sample
	heardAt, sampledAt engine.Time
	measured           bool
	answered           bool // it has acknowledged a frame, and so can hear this node
	failures           int  // frames in a row that it has not acknowledged
}

const (
	// sampleGap is long enough for a walker to have moved, and for any fade to have passed.
	sampleGap = 10 * engine.Second
	// swingSamples is about how many samples the swing covers.
	swingSamples = 32
	// steadySwingDB is a little above the swing that a radio's own errors of reading cause.
	steadySwingDB = 1.7
	// The margin that a strong link has over the sensitivity grows with the swing beyond that, up to a limit.
	marginPerSwing, mostMarginDB = 5, 6

	// staleAfter is the silence after which a moving neighbour may have gone.
	staleAfter = 30 * engine.Second

	// The penalties, in hops.
	weakPenalty, faintPenalty, failurePenalty, stalePenalty = 1, 3, 2, 1
)

func newKeeper(p *nodes.Part, n *nodes.Node) *Keeper {
	k := &Keeper{node: n, engine: p.Engine, random: n.Stream.Named("links")}
	k.pacing = newPacing()
	k.congestible = mac.WakeUpInterval(n.Link) > 0
	k.release, k.endSurvey = k.released, k.surveyEnded
	n.KeepLinks(k)
	n.OnTakeIn(k.decoded)
	n.OnOriginate(k.originated)
	n.OnFinish(k.relayed)
	n.OnFinish(k.finished)
	return k
}

func (k *Keeper) link(neighbour nodes.ID) *link {
	l := k.byID.Get(neighbour)
	if l == nil {
		l = &link{neighbour: neighbour}
		k.byID.Add(neighbour, l)
		k.links = append(k.links, l)
	}
	return l
}

// decoded leaves out the frames for others, so that a watchdog's listening does not change the links.
func (k *Keeper) decoded(f *nodes.Frame) {
	if f.To != k.node.ID && f.To != nodes.Broadcast {
		return
	}
	l, now := k.link(f.From), k.engine.Now()
	if k.settings.StrongLinks && k.node.Radio != nil {
		k.measure(l, k.node.Radio.SignalDBm(), now)
	}
	l.heardAt = now
	l.failures = max(0, l.failures-1)
}

func (k *Keeper) measure(l *link, dbm float64, now engine.Time) {
	if !l.measured {
		l.measured, l.dbm = true, dbm
		l.sampleDBm, l.sampledAt = dbm, now
		return
	}
	weight := 0.25
	if now-l.heardAt > sampleGap {
		weight = 0.6
	}
	l.dbm += float64(weight * (dbm - l.dbm))
	if now-l.sampledAt >= sampleGap {
		k.samples = min(k.samples+1, swingSamples)
		k.swing += (math.Abs(dbm-l.sampleDBm) - k.swing) / float64(max(k.samples, swingSamples/4))
		l.sampleDBm, l.sampledAt = dbm, now
	}
}

// Varying reports whether the node has seen its neighbours' signals fade or move.
func (k *Keeper) Varying() bool { return k.swing > steadySwingDB }

// Congestible reports whether the MAC sleeps. Each frame then holds the channel for so long that most losses are to
// other senders, and more frames would add to them.
func (k *Keeper) Congestible() bool { return k.congestible }

// Penalty implements nodes.LinkKeeper. A signal's strength says nothing of congestion, which is left to the router.
func (k *Keeper) Penalty(neighbour nodes.ID) (hops int, ok bool) {
	return k.weakness(k.byID.Get(neighbour)), k.settings.StrongLinks && k.Resends() && !k.congestible
}

// weakness is 0 while signals are steady, as a weak link then serves as well as a strong one.
func (k *Keeper) weakness(l *link) int {
	if l == nil || !l.measured || !k.Varying() {
		return 0
	}
	margin := min(marginPerSwing*(k.swing-steadySwingDB), mostMarginDB)
	switch headroom := l.dbm - k.node.Radio.SensitivityDBm(); {
	case headroom >= margin:
		return 0
	case 2*headroom >= margin:
		return weakPenalty
	}
	return faintPenalty
}

// Doubt returns how much speaks against the link to a neighbour: its weakness, its silence and its latest failures.
// It is 0 for a good one.
func (k *Keeper) Doubt(neighbour nodes.ID) int {
	l := k.byID.Get(neighbour)
	if l == nil {
		return 0
	}
	doubt := failurePenalty*l.failures + k.weakness(l)
	if k.Varying() && k.engine.Now()-l.heardAt > staleAfter {
		doubt += stalePenalty
	}
	return doubt
}

// Broken reports whether the neighbour has left too many frames in a row unacknowledged, and not been heard since.
func (k *Keeper) Broken(neighbour nodes.ID) bool {
	l := k.byID.Get(neighbour)
	return l != nil && l.failures >= brokenAfter && (k.Varying() || k.engine.Now()-l.heardAt > silentFor)
}

// Best returns those of the neighbours whose links are least in doubt, in their order. It is good until the next call.
func (k *Keeper) Best(neighbours []nodes.ID) []nodes.ID {
	k.best = k.best[:0]
	least := math.MaxInt
	for _, id := range neighbours {
		doubt := k.Doubt(id)
		if doubt < least {
			least, k.best = doubt, k.best[:0]
		}
		if doubt == least {
			k.best = append(k.best, id)
		}
	}
	return k.best
}

// Prefer implements nodes.LinkKeeper.
func (k *Keeper) Prefer(target, usual nodes.ID) nodes.ID {
	if k.Doubt(usual) == 0 {
		return usual
	}
	best := k.Best(k.node.NextHops(target))
	if len(best) == 0 || slices.Contains(best, usual) {
		return usual
	}
	return best[0]
}
