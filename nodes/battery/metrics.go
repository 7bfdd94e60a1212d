package battery

import (
	"cmp"
	"math"
	"strings"

	"fogwar/channels"
	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/traces"
)

// Owner owns the energy events of honest nodes. Those of an attacker's nodes are the attacker's.
const Owner = "energy"

// Spent is the event, at the end of an episode, of what one node's radio used after the warm-up.
func Spent() traces.Type {
	return traces.Type{Name: "spent", Node: "node", X: "sending_j", Y: "receiving_j", Z: "idle_j"}
}

// Record arranges for each radio's energy to be recorded.
func Record(w *nodes.World, from engine.Time) {
	read := func(n *nodes.Node) [3]float64 {
		draw, now := &n.Radio.Draw, w.Engine.Now()
		return [3]float64{draw.Joules(now, channels.Sending), draw.Joules(now, channels.Receiving), draw.Joules(now, channels.Idle)}
	}
	warmUp := map[nodes.ID][3]float64{}
	if from > 0 {
		w.Engine.At(from, func() {
			for _, n := range w.Nodes {
				if n.Radio != nil {
					warmUp[n.ID] = read(n)
				}
			}
		})
	}
	w.OnEnd(func() {
		for _, n := range w.Nodes {
			if n.Radio != nil {
				after, before := read(n), warmUp[n.ID]
				w.Log.Scope(cmp.Or(n.Captor, Owner)).Declare(Spent()).Emit(
					traces.Event{Node: n.ID, X: after[0] - before[0], Y: after[1] - before[1], Z: after[2] - before[2]})
			}
		}
	})
}

// Measure declares the metrics under "energy.". They leave out the nodes that any attacker picked, even a disabled one,
// or capturing a node would seem to save its energy.
func Measure(m traces.Meter) {
	m = m.Of(Owner)
	picked := map[nodes.ID]bool{}
	m.Of(traces.WorldOwner).OnAlways(traces.EpisodeStarted(), func(*traces.Event) { clear(picked) })
	m.Of(traces.AnyOwner).OnAlways(nodes.Picked(), func(e *traces.Event) { picked[e.Node] = true })
	var sending, receiving, idle, most, delivered float64
	radios := false
	m.On(Spent(), func(e *traces.Event) {
		if !picked[e.Node] {
			sending, receiving, idle, most, radios = sending+e.X, receiving+e.Y, idle+e.Z, max(most, e.X+e.Y+e.Z), true
		}
	})
	m.Of(traces.AnyOwner).On(nodes.PacketDelivered(), func(e *traces.Event) {
		if strings.HasPrefix(m.TypeOf(e).Owner, "apps.") && !picked[e.Peer] {
			delivered++
		}
	})
	joules := func(name, help string, value func() float64) {
		m.Metric(name, help, func() float64 {
			if !radios {
				return math.NaN()
			}
			return value()
		})
	}
	joules("used_j", "by the radios of honest nodes; null without radios on the medium", func() float64 { return sending + receiving + idle })
	joules("sending_j", "of that, while sending", func() float64 { return sending })
	joules("receiving_j", "while taking in frames that they wanted", func() float64 { return receiving })
	joules("idle_j", "while listening or asleep", func() float64 { return idle })
	joules("max_node_j", "by the node that used most in one episode", func() float64 { return most })
	joules("per_delivered_j", "used_j over the packets of those nodes that apps delivered", func() float64 { return traces.Ratio(sending+receiving+idle, delivered) })
	measureDeaths(m, picked)
}

func measureDeaths(m traces.Meter, picked map[nodes.ID]bool) {
	var first traces.Mean
	var deaths float64
	world := m.Of(traces.WorldOwner)
	died := false
	world.OnAlways(traces.EpisodeStarted(), func(*traces.Event) { died = false })
	world.OnAlways(nodes.WentDown(), func(e *traces.Event) {
		if e.B == int64(nodes.Exhausted) && !picked[e.Node] {
			if deaths++; !died {
				first.Add(e.Time.Seconds())
			}
			died = true
		}
	})
	m.Metric("deaths", "honest nodes whose battery ran out", func() float64 { return deaths })
	m.Metric("first_death_s", "when the first did; null unless one did in every episode", func() float64 {
		if int(first.Count) < m.Episodes() {
			return math.NaN()
		}
		return first.Value()
	})
}
