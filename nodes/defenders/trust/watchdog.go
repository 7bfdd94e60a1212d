package trust

import (
	"slices"

	"fogwar/agents"
	"fogwar/engine"
	"fogwar/internal/bit"
	"fogwar/nodes"
	"fogwar/traces"
)

// watchdog listens for each packet that the node hands on to be relayed. Listening costs receive power, so it
// lasts from the packet's first transmission to the verdict. It cannot wait for the ACK, which may be lost while
// the neighbour relays. The radio misses whatever a collision or a weak signal takes from it.
type watchdog struct {
	watches      []*watch
	next         intent // of the frame about to be submitted
	resent       [32]resent
	oldestResent int
	passed       recent      // heard relayed, so that a second copy is never resent
	failed       engine.Time // when a frame of its own last did, or 0
}

// What a failed frame of the node's own does, in multiples of the patience. It is a sign of congestion,
// in which queues are long and relays are missed, and which resends and new searches would make worse.
const (
	excusedFor   = 2  // silence counts for nothing
	congestedFor = 60 // nor does that of a neighbour heard relaying others, and one that mostly relays causes no resend

	mostly, earnedAfter = 0.75, 4 // the share heard relayed, and of how many packets
)

// restsPerRelay is how many of its link keeper's rests a packet may wait out in a neighbour's queue.
const restsPerRelay = 4

// mostExcuses is how many of its latest packets a neighbour may answer by saying that it has no route.
const mostExcuses = 3

// intent is why a packet goes to a neighbour.
type intent struct {
	label  nodes.Label
	to     nodes.ID
	probe  bool
	agent  *agents.Agent // nil if there was no choice
	choice agents.Choice
}

// resent is a packet that this node has had to send again.
type resent struct {
	label nodes.Label
	times int
	avoid nodes.ID
}

// watch is one packet in a neighbour's hands.
type watch struct {
	intent
	guard                    *guard
	neighbour                *neighbour
	sent                     *nodes.Frame // while the MAC has it
	copy                     *nodes.Frame
	listening, altered, busy bool
	denied                   bool // the neighbour says that it has no route
	timer                    engine.Timer
	expire                   func()
}

// verdict is how a watch ended.
type verdict int64

const (
	relayed verdict = iota
	altered
	unheard
	excused
	unsent // the link failed, which is the keeper's affair
)

func (g *guard) submitted(f *nodes.Frame) {
	if !f.Routed || f.To == nodes.Broadcast || !g.node.Defends() {
		return
	}
	why := intent{label: f.Label(), to: f.To}
	if g.next.label == why.label && g.next.to == why.to {
		why, g.next = g.next, intent{}
	}
	g.intend(intent{})
	if len(g.probesDue) > 0 && !why.probe {
		g.probe(&f.Packet)
	}
	n := g.neighbour(f.To)
	if f.To == f.Target || n.wired {
		why.reward(true)
		return
	}
	w := g.free.Get()
	g.watches = append(g.watches, w)
	if w.expire == nil {
		w.expire = w.expired
	}
	*w = watch{intent: why, guard: g, neighbour: n, sent: f, copy: g.Hold(&f.Packet), expire: w.expire}
}

// watchOf returns the watch on a frame that the MAC has, or nil.
func (g *guard) watchOf(f *nodes.Frame) *watch {
	for _, w := range g.watches {
		if w.sent == f {
			return w
		}
	}
	return nil
}

func (g *guard) transmitting(f *nodes.Frame) {
	if w := g.watchOf(f); w != nil && !w.listening {
		w.listening = true
		g.node.Overhear(true)
	}
}

func (g *guard) finished(f *nodes.Frame, outcome nodes.Reason) {
	// Where links fade or move, a missing ACK is no sign of congestion.
	if outcome != nodes.Pass && (outcome != nodes.NoAck || !g.keeper.Varying()) {
		g.failed = g.Engine.Now()
	}
	if f.Pauses > 0 && g.keeper.Congestible() { // a late attempt hides that the MAC's own all failed
		g.failed = g.Engine.Now()
	}
	switch w := g.watchOf(f); {
	case w == nil:
	case outcome == nodes.Pass:
		w.sent = nil
		w.timer = g.Engine.After(g.Patience+g.Postponement()+restsPerRelay*g.keeper.Rest(), w.expire)
	default:
		g.close(w, unsent)
	}
}

// heard waits on after an altered relay, which may be of a copy that was altered before it reached the neighbour.
func (g *guard) heard(f *nodes.Frame) {
	if !g.known(f.To) {
		return
	}
	for _, w := range g.watches {
		if w.to != f.From {
			continue
		}
		if w.label != f.Label() {
			w.busy = w.busy || f.Routed && f.Source != f.From
			continue
		}
		if f.Digest == w.copy.Digest {
			g.close(w, relayed)
			return
		}
		w.altered = true
	}
}

// excuse stops listening for the packets in a neighbour's hands for which it says that it has no route.
func (g *guard) excuse(m nodes.RoutingMessage, n *neighbour) {
	if !g.Excuses {
		return
	}
	for _, w := range g.watches {
		if w.neighbour == n && w.listening && m.LacksRoute(n.id, w.copy.Target) {
			w.denied, w.listening = true, false
			g.node.Overhear(false)
		}
	}
}

// takeReceipt ends the watch on each packet that the neighbour proves to have arrived.
func (g *guard) takeReceipt(receipt nodes.Receipt, from nodes.ID) {
	for _, w := range slices.Backward(g.watches) {
		if w.to == from && receipt.Covers(w.label) {
			g.close(w, relayed)
		}
	}
}

func (w *watch) expired() {
	g := w.guard
	switch {
	case !g.node.Up() || !g.node.Defends():
		g.close(w, excused)
	case w.altered:
		g.close(w, altered)
	case w.denied && w.neighbour.unexcused.failed() >= mostExcuses:
		g.close(w, unheard)
	case w.denied || g.Excuses && g.failedWithin(excusedFor*g.Patience):
		g.close(w, excused)
	case w.busy && g.congested():
		g.close(w, excused)
	default:
		g.close(w, unheard)
	}
}

func (g *guard) close(w *watch, v verdict) {
	n, packet := w.neighbour, w.copy
	g.Engine.Cancel(w.timer)
	if w.listening {
		g.node.Overhear(false)
	}
	at := slices.Index(g.watches, w)
	g.watches = slices.Delete(g.watches, at, at+1)
	if e := g.watched.Next(); e != nil {
		e.Node = g.node.ID
		e.Peer = n.id
		e.Packet = packet.Number
		e.B = int64(v)
	}
	if v != unsent {
		n.unexcused.add(!w.denied, g.Window)
	}
	if v <= unheard {
		n.relayed.add(v != unheard, g.Window)
		if v != unheard {
			n.intact.add(v == relayed, g.Window)
		}
		n.notable = true
		g.observe(n)
	}
	if v <= unheard && !w.probe {
		n.handed++
		n.lost += bit.Of(v != relayed)
	}
	w.reward(v == relayed || g.Reward == "score" && !n.barred)
	if v == relayed {
		g.passed.add(&packet.Packet)
	}
	if !w.probe && g.worthResending(w, v) {
		g.resend(w)
	}
	packet.Release()
	g.free.Put(w)
}

// worthResending gives the benefit of the doubt only in congestion, and only to a neighbour that has earned it.
func (g *guard) worthResending(w *watch, v verdict) bool {
	record := &w.neighbour.relayed
	switch {
	case v == relayed || v == unsent || !g.node.Up() || !g.node.Defends() || g.passed.has(&w.copy.Packet):
		return false
	case v == altered || w.denied || !g.congested():
		return true
	case v == excused && (g.keeper.Congestible() || g.keeper.Congested()):
		return false
	}
	return record.count < earnedAfter || record.share() < mostly
}

func (g *guard) failedWithin(span engine.Time) bool {
	return g.failed > 0 && g.Engine.Now()-g.failed < span
}

// congested reports whether the channel has lately been busy enough to explain a silence.
func (g *guard) congested() bool {
	return g.Excuses && (g.keeper.Congested() || g.failedWithin(congestedFor*g.Patience))
}

// intend gives up the last choice if its packet never came to the MAC.
func (g *guard) intend(next intent) {
	if g.next.agent != nil {
		g.next.agent.Forget(g.next.choice)
	}
	g.next = next
}

func (i *intent) reward(won bool) {
	if i.agent != nil {
		i.agent.Report(i.choice, outcome(won))
	}
}

// resend routes the watch's copy again, unless that has been done too often.
func (g *guard) resend(w *watch) {
	r := g.resentAs(w.label)
	if r == nil {
		r = &g.resent[g.oldestResent]
		g.oldestResent = (g.oldestResent + 1) % len(g.resent)
		*r = resent{label: w.label}
	}
	if r.times < g.Resends {
		r.times++
		r.avoid, w.copy.Tries = w.to, 0
		g.events.resent.Emit(traces.Event{Node: g.node.ID, Peer: w.to, Packet: w.copy.Number})
		g.node.Reroute(&w.copy.Packet)
	}
}

func (g *guard) resentAs(l nodes.Label) *resent {
	for i := range g.resent {
		if r := &g.resent[i]; r.label == l {
			return r
		}
	}
	return nil
}

// probe gives a barred neighbour whose turn it is a spare copy of a packet.
func (g *guard) probe(p *nodes.Packet) {
	n := g.probesDue[0]
	if n.id == p.Target || n.id == p.Source {
		return
	}
	g.probesDue = slices.Delete(g.probesDue, 0, 1)
	if n.barred {
		g.probed.Emit(traces.Event{Node: g.node.ID, Peer: n.id, Packet: p.Number})
		g.intend(intent{label: p.Label(), to: n.id, probe: true})
		g.node.Transmit(p, n.id)
	}
}
