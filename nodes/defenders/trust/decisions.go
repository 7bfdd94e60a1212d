package trust

import (
	"cmp"
	"fmt"
	"slices"

	"fogwar/agents"
	"fogwar/engine/kind"
	"fogwar/internal/bit"
	"fogwar/nodes"
)

// slots is the number of forwarding actions. A neighbour keeps its slot, so that what was learned of it
// outlasts a change of routes, until the slots run out.
const slots = 2 * nodes.MaxNextHops

// slotFeatures is how many features describe each slot.
const slotFeatures = 3

// The admission actions.
const (
	accept = iota
	reset
)

// observations are reused from one decision to the next.
type observations struct {
	forwarding, admission agents.Observation
	allowed               [slots]bool
}

// Decisions implements agents.Decider.
func (*Settings) Decisions() []string {
	return []string{"forwarding: " + forwardingHelp, "admission: " + admissionHelp, "barring: " + barringHelp}
}

const (
	forwardingHelp = "which next hop gets a packet, for each node and destination"
	admissionHelp  = "only with admission_agent, whether to accept a packet from a neighbour that is barred or " +
		"sends too much, for each node and neighbour"
)

func forwardingDecision(owner string) *agents.Decision {
	features := []string{"resend"}
	for slot := range slots {
		for _, name := range [slotFeatures]string{"score", "relayed_intact", "confidence"} {
			features = append(features, fmt.Sprintf("%s_%d", name, slot))
		}
	}
	values := kind.Table{"use_state": false, "initial_value": 1.0, "exploration": 0.02}
	return &agents.Decision{
		Name:        owner + ".forwarding",
		Help:        forwardingHelp,
		Features:    features,
		States:      2,
		Actions:     slots,
		Neighbours:  slots,
		PerPacket:   true,
		FeatureHigh: 1,
		RewardHigh:  1,
		Local:       true,
		Defaults: map[string]kind.Table{
			"learning-automaton": {"use_state": false}, "bandit": {"use_state": false}, "q-learning": values, "sarsa": values},
	}
}

func admissionDecision(owner string) *agents.Decision {
	values := kind.Table{"initial_value": 1.0, "exploration": 0.01}
	return &agents.Decision{
		Name:        owner + ".admission",
		Help:        admissionHelp,
		States:      2,
		Actions:     2,
		Neighbours:  1,
		PerPacket:   true,
		FeatureHigh: 1,
		Labels:      []string{"accept", "reset"},
		Features:    []string{"barred", "score", "relaying", "integrity", "intensity", "volume", "indirect", "confidence"},
		RewardHigh:  1,
		Local:       true,
		Defaults: map[string]kind.Table{"q-learning": values, "sarsa": values,
			"learning-automaton": {"inaction": []any{int64(reset)}}},
	}
}

func (d *defence) seat() (err error) {
	d.forwarding, err = d.Agents.Seat(d.Agent, forwardingDecision(d.Name))
	if err != nil {
		return kind.Under(err, "agent")
	}
	d.seen.forwarding.Features = make([]float32, 1+slots*slotFeatures)
	// The paper's admission automaton can only learn to refuse a barred neighbour, so by default that is the rule.
	if d.AdmissionAgent == nil && !d.Agents.Takes(d.Name+".admission") {
		return nil
	}
	d.admission, err = d.Agents.Seat(*cmp.Or(d.AdmissionAgent, &agents.Ref{Name: "learning-automaton"}),
		admissionDecision(d.Name))
	return kind.Under(err, "admission_agent")
}

// outcome is terminal, as a choice about one packet has no bearing on the next.
func outcome(won bool) agents.Outcome {
	return agents.Outcome{Reward: float64(bit.Of(won)), Terminal: true}
}

// forwarder is the forwarding decision for one destination.
type forwarder struct {
	agent   *agents.Agent
	holders []*neighbour // by slot
}

// slot returns a neighbour's slot. When all are held, it takes one whose holder is not among the candidates.
func (f *forwarder) slot(g *guard, id nodes.ID, candidates []nodes.ID) int {
	slot := slices.IndexFunc(f.holders, func(n *neighbour) bool { return n.id == id })
	switch {
	case slot >= 0:
	case len(f.holders) < slots:
		slot = len(f.holders)
		f.holders = append(f.holders, g.neighbour(id))
	default:
		slot = slices.IndexFunc(f.holders, func(n *neighbour) bool { return !slices.Contains(candidates, n.id) })
		f.holders[slot] = g.neighbour(id)
	}
	return slot
}

func (g *guard) choose(p *nodes.Packet, usual nodes.ID) nodes.ID {
	if !g.node.Defends() {
		return usual
	}
	label := p.Label()
	again := g.resentAs(label)
	candidates := g.node.NextHops(p.Target)
	if again == nil {
		candidates = g.keeper.Best(candidates)
	}
	if len(candidates) < 2 {
		return usual
	}
	f := g.forwarders[p.Target]
	if f == nil {
		f = &forwarder{agent: g.forwarding.Agent(g.node.ID, p.Target)}
		g.forwarders[p.Target] = f
	}
	o := &g.seen.forwarding
	allowed := &g.seen.allowed
	clear(allowed[:])
	clear(o.Features)
	for _, id := range candidates {
		if again == nil || id != again.avoid {
			slot := f.slot(g, id, candidates)
			n := f.holders[slot]
			features := o.Features[1+slot*slotFeatures:]
			allowed[slot], features[0] = true, float32(n.quality)
			features[1] = float32(n.relayed.share() * n.intact.share())
			features[2] = float32(g.confidence(n.relayed.count))
		}
	}
	o.State, o.Packet = bit.Of(again != nil), p.Number
	o.Allowed = allowed[:len(f.holders)]
	o.Features[0] = float32(o.State)
	o.Neighbours = o.Neighbours[:0]
	for _, n := range f.holders {
		o.Neighbours = append(o.Neighbours, n.id)
	}
	g.intend(intent{})
	choice := f.agent.Decide(o)
	g.next = intent{label: label, to: f.holders[choice.Action].id, agent: f.agent, choice: choice}
	return g.next.to
}

// admits decides on a packet that a neighbour originated. One that is good and within its limits is not in question.
func (g *guard) admits(n *neighbour, packet int64) bool {
	if g.admission == nil {
		return !n.barred
	}
	seen := g.indicators(n)
	if !n.barred && !seen.flooding() {
		return true
	}
	if n.admitter == nil {
		n.admitter = g.admission.Agent(g.node.ID, n.id)
	}
	o := &g.seen.admission
	o.State, o.Packet = bit.Of(n.barred), packet
	o.Features = append(o.Features[:0], float32(o.State), float32(n.quality), float32(seen[relaying]),
		float32(seen[integrity]),
		float32(seen[intensity]), float32(seen[volume]), float32(g.indirect(n)), float32(g.confidence(n.observations)))
	choice := n.admitter.Decide(o)
	n.admitter.Report(choice, outcome(n.barred == (choice.Action == reset)))
	return choice.Action == accept
}
