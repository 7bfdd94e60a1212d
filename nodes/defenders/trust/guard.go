package trust

import (
	"slices"

	"fogwar/agents"
	"fogwar/internal/idmap"
	"fogwar/nodes"
	"fogwar/nodes/defenders/links"
	"fogwar/traces"
)

// guard is the defence at one node. It knows only what that node has sent and heard.
// Each of its hooks does nothing while an attacker keeps it from running.
type guard struct {
	*defence
	node       *nodes.Node
	keeper     *links.Keeper
	byID       idmap.Map[neighbour]
	neighbours []*neighbour            // in the order met
	directs    []float64               // their direct scores as last judged, kept together as they weigh every report
	forwarders map[nodes.ID]*forwarder // by destination
	probesDue  []*neighbour
	watchdog
}

// neighbour is what one node knows of another.
type neighbour struct {
	id               nodes.ID
	place            uint32 // among the guard's
	wired, unmetered bool
	barred           bool
	notable          bool // there is something to report: it has been watched, or has sent too much
	observations     int
	reported         []recommendation
	relayed, intact  outcomes
	unexcused        outcomes // a failure is a silence that it excused
	originated       traffic
	searches         traffic   // the route requests that its allowance for searching covers
	metered          recent    // its latest packets, so that retries and resends count once
	history          []float64 // of combined scores
	quality          float64   // as last judged
	admitter         *agents.Agent
	forgeries        forgeries
	standing
}

// recent is the latest few packets. An altered copy is another packet.
type recent struct {
	latest [8]version
	oldest int
}

type version struct {
	label  nodes.Label
	digest uint32
}

func (l *recent) has(p *nodes.Packet) bool {
	return slices.Contains(l.latest[:], version{p.Label(), p.Digest})
}

func (l *recent) add(p *nodes.Packet) {
	l.latest[l.oldest] = version{p.Label(), p.Digest}
	l.oldest = (l.oldest + 1) % len(l.latest)
}

func (d *defence) install(n *nodes.Node) {
	g := &guard{defence: d, node: n, keeper: links.Of(n), forwarders: map[nodes.ID]*forwarder{}}
	d.forwarding.Prepare(n.ID)
	if d.admission != nil {
		d.admission.Prepare(n.ID)
	}
	if d.barring != nil {
		d.barring.seat.Prepare(n.ID)
		d.barring.guards = append(d.barring.guards, g)
	}
	n.OnReceive(g.received)
	n.OnSubmit(g.submitted)
	n.OnTransmit(g.transmitting)
	n.OnFinish(g.finished)
	n.OnOverhear(g.overheard)
	n.ChooseNextHop(g.choose)
	d.Engine.Every(d.StreamAt(n, "round").Phase(d.Round), d.Round, g.endRound)
}

func (g *guard) neighbour(id nodes.ID) *neighbour {
	n := g.byID.Get(id)
	if n == nil {
		n = &neighbour{id: id, place: uint32(len(g.neighbours)), quality: 1,
			wired: g.wired[id], unmetered: g.wired[id] || g.unmetered[id]}
		g.byID.Add(id, n)
		g.neighbours, g.directs = append(g.neighbours, n), append(g.directs, 1)
	}
	return n
}

func (g *guard) received(f *nodes.Frame) nodes.Reason {
	if f.Class == nodes.Wired || f.From == g.node.ID || !g.node.Defends() {
		return nodes.Pass
	}
	receipt, isReceipt := f.Body.(nodes.Receipt)
	switch report, isReport := f.Body.(*Report); {
	case f.Class.Routing() && !g.known(f.From):
		return nodes.ByDefender
	case isReceipt:
		g.takeReceipt(receipt, f.From)
	case isReport:
		g.takeReport(report, g.neighbour(f.From))
	case f.Class.Routing():
		g.heardRouting(f)
	default:
		g.heard(f)
		if f.Routed && f.Source == f.From {
			n := g.neighbour(f.From)
			g.meter(n, f)
			if !g.admits(n, f.Number) {
				g.recordRefusal(n, f)
				return nodes.ByDefender
			}
		}
	}
	return nodes.Pass
}

func (g *guard) overheard(f *nodes.Frame) {
	if !g.node.Defends() {
		return
	}
	g.heard(f)
	if f.Routed && f.Source == f.From && g.Flooding == "bar" {
		g.meter(g.neighbour(f.From), f)
	}
}

// heardRouting takes what a routing message says of its sender.
func (g *guard) heardRouting(f *nodes.Frame) {
	n := g.neighbour(f.From)
	message, explains := f.Body.(nodes.RoutingMessage)
	if !explains {
		return
	}
	if message.StartsFlood(n.id) && !g.allowsSearch(n) {
		g.meter(n, f)
	}
	g.excuse(message, n)
}

// known reports whether an address is in the plan of the network, or need not be.
func (g *guard) known(address nodes.ID) bool {
	return g.Addresses == "any" || int(address) < len(g.limits)
}

// meter counts a frame that a neighbour originated.
func (g *guard) meter(n *neighbour, f *nodes.Frame) {
	if !n.unmetered && !n.metered.has(&f.Packet) {
		n.metered.add(&f.Packet)
		g.recordOrigin(n, f)
		n.originated.add(g.Engine.Now(), g.Round, int(f.Length))
		g.observe(n)
	}
}

func (g *guard) indicators(n *neighbour) indicators {
	packets, bytes := n.originated.since(g.Engine.Now() - g.Round)
	allowed := g.limitsFor(n.id)
	return indicators{
		relaying:  n.relayed.share(),
		integrity: n.intact.share(),
		intensity: moderation(packets, allowed.packets),
		volume:    moderation(bytes, allowed.bytes),
	}
}

// observe judges a neighbour after one more observation of it.
func (g *guard) observe(n *neighbour) {
	n.observations++
	g.judge(n)
}

// judge adds a combined score to a neighbour's history, and bars or readmits it unless an agent does that.
func (g *guard) judge(n *neighbour) {
	if len(n.history) == 0 {
		n.history = make([]float64, 0, g.History)
		g.met.Emit(traces.Event{Node: g.node.ID, Peer: n.id})
	}
	if len(n.history) == g.History {
		n.history = slices.Delete(n.history, 0, 1)
	}
	seen := g.indicators(n)
	g.directs[n.place] = g.direct(seen)
	n.notable = n.notable || seen != indicators{1, 1, 1, 1}
	n.history = append(n.history, g.combined(g.directs[n.place], g.indirect(n), n.observations))
	n.quality = g.quality(n.history)
	if g.barring == nil {
		g.setBarred(n, n.quality < g.Threshold)
	}
}

func (g *guard) endRound() bool {
	g.probesDue = g.probesDue[:0]
	if !g.node.Defends() {
		return true
	}
	for _, n := range g.neighbours {
		if n.barred && g.Probation {
			g.probesDue = append(g.probesDue, n)
		}
	}
	if g.Reports != "off" && g.node.Up() && g.node.Link != nil {
		g.report()
	}
	return true
}
