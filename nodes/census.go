package nodes

import (
	"math"

	"fogwar/channels"
	"fogwar/engine"
	"fogwar/traces"
)

// exactCensus is the most nodes for which each death is followed by a census at once.
// Larger worlds gather the deaths of 1/200 of the run, as a census looks at every node.
const exactCensus = 1000

// counted is the world's event of who is alive and connected.
func counted() traces.Type {
	return traces.Type{Name: "census", A: "live_nodes", B: "connected_senders", X: "senders", Y: "nodes"}
}

// StartCensus records the honest nodes that are alive and connected, at the start and whenever one goes or comes.
func (w *World) StartCensus() {
	census := w.Log.Scope(traces.WorldOwner).Declare(counted())
	if !census.Wanted() {
		return
	}
	take := func() {
		e := traces.Event{Node: traces.NoNode}
		for _, n := range w.Nodes {
			if n.Captor == "" {
				if e.Y++; n.Up() {
					e.A++
				}
			}
		}
		connected := w.Connectivity()
		for _, pair := range w.traffic {
			if pair.From.Captor == "" {
				if e.X++; connected(pair.From, pair.To) {
					e.B++
				}
			}
		}
		census.Emit(e)
	}
	take()
	var pending engine.Timer
	var wait engine.Time
	if len(w.Nodes) > exactCensus {
		wait = w.Duration / 200
	}
	w.OnChange(func(*Node) {
		if !w.Engine.Pending(pending) {
			pending = w.Engine.After(wait, take)
		}
	})
}

// Connectivity returns a test of whether any path now leads from one live node to another.
// A relayed path needs links that work both ways, and never passes through an attacker's own nodes.
func (w *World) Connectivity() func(from, to *Node) bool {
	sets := newDisjointSets(len(w.Nodes))
	var relays, gateways []*Node
	for _, n := range w.Nodes {
		if n.Up() && n.Router != nil && !n.Group.Intruder {
			relays = append(relays, n)
		}
	}
	sets.joinNeighbours(relays)
	if w.Wires != nil {
		w.Wires.Ends(func(a, b *Node) {
			if a.Up() && b.Up() {
				sets.join(a.ID, b.ID)
				gateways = append(gateways, a, b)
			}
		})
	}
	hears := func(from, to *Node) bool { return from.Link != nil && to.Link != nil && from.Link.Reaches(to) }
	return func(from, to *Node) bool {
		if !from.Up() || !to.Up() {
			return false
		}
		if sets.find(from.ID) == sets.find(to.ID) || from.Router == nil && hears(from, to) {
			return true
		}
		for i := 0; (from.Router == nil && from.Link != nil || to.Router == nil && to.Link != nil) && i < len(gateways); i++ {
			if g := sets.find(gateways[i].ID); g == sets.find(to.ID) && hears(from, gateways[i]) || g == sets.find(from.ID) && hears(gateways[i], to) {
				return true
			}
		}
		return false
	}
}

type disjointSets []int32

func newDisjointSets(size int) disjointSets {
	sets := make(disjointSets, size)
	for i := range sets {
		sets[i] = int32(i)
	}
	return sets
}

func (s disjointSets) find(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s disjointSets) join(a, b int32) { s[s.find(a)] = s.find(b) }

func (s disjointSets) joinNeighbours(relays []*Node) {
	if len(relays) == 0 {
		return
	}
	grid, apart := channels.NewGrid(Positions(relays)), len(relays)-1
	for i := 0; i < len(relays) && apart > 0; i++ {
		n := relays[i]
		grid.Within(n.Position(), n.Link.Reach(), func(place int32, _ float64) {
			if other := relays[grid.Order[place]]; s.find(n.ID) != s.find(other.ID) && n.Link.Reaches(other) && other.Link.Reaches(n) {
				s.join(n.ID, other.ID)
				apart--
			}
		})
	}
}

// MeasureCensus declares network.reachable, energy.uptime_s, and the live nodes over time.
func MeasureCensus(m traces.Meter) {
	var reachable, uptime, live traces.Mean
	var last *traces.Event
	var fell bool
	network, world := m.Of("network"), m.Of(traces.WorldOwner)
	liveNodes, connected := network.Timeline("live_nodes", 2*timelinePoints), network.Timeline("connected_share", 2*timelinePoints)
	step, sampled := m.Duration()/(2*timelinePoints)+1, engine.Time(0)
	sampleUpTo := func(now engine.Time) {
		for ; last != nil && sampled < min(now, m.Duration()); sampled += step {
			if liveNodes.At(sampled).Add(float64(last.A)); last.X > 0 {
				connected.At(sampled).Add(float64(last.B) / last.X)
			}
		}
	}
	world.OnAlways(counted(), func(e *traces.Event) {
		if last == nil {
			reachable.Sum, reachable.Count = reachable.Sum+float64(e.B), reachable.Count+e.X
			last, fell, sampled = new(traces.Event), false, step/2
		}
		sampleUpTo(e.Time)
		if *last = *e; !fell && 2*float64(e.B) < e.X {
			uptime.Add(e.Time.Seconds())
			fell = true
		}
	})
	world.OnAlways(traces.EpisodeEnded(), func(e *traces.Event) {
		if sampleUpTo(e.Time); last != nil {
			live.Add(float64(last.A))
		}
		last = nil
	})
	network.Metric("reachable", "share of honest senders with any path to their destination, at the start", reachable.Value)
	network.Metric("live_nodes", "honest nodes that are up at the end", live.Value)
	m.Of("energy").Metric("uptime_s", "when fewer than half of the honest senders were first alive and connected; null unless that came in every episode", func() float64 {
		if int(uptime.Count) < m.Episodes() {
			return math.NaN()
		}
		return uptime.Value()
	})
}
