// Package trust defends routing: each node watches its neighbours relay, scores them, bars those that score badly,
// and learns which of the rest to forward to. It uses the public hooks alone. docs/trust-routing.md gives the model.
package trust

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"fogwar/agents"
	"fogwar/engine"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/nodes/defenders/links"
	"fogwar/nodes/mac"
)

// Kinds returns the defender.
func Kinds() []kind.Kind {
	return []kind.Kind{kind.Of[Settings](nodes.DefenderFamily, "trust",
		"Watches neighbours relay, bars those that drop, alter or flood, and learns which next hop to use."),
		agents.RuleKind(thresholdRule, "For trust's barring: bars a neighbour whose score is under the threshold.")}
}

// Settings is a [defenders.NAME] table of kind "trust".
type Settings struct {
	On             nodes.Selection `toml:"on" required:"true" help:"the nodes that run it"`
	Unmetered      nodes.Selection `toml:"unmetered" help:"nodes that may originate any amount; those with wires always may"`
	Agent          agents.Ref      `toml:"agent" default:"learning-automaton" help:"the agent that takes the forwarding decision"`
	AdmissionAgent *agents.Ref     `toml:"admission_agent" help:"the agent that takes the paper's admission decision; without it, a barred neighbour's own packets are refused"`
	Barring

	Threshold   float64     `toml:"threshold" default:"0.85" min:"0" max:"1" help:"score under which a neighbour is barred"`
	Weights     []float64   `toml:"weights" default:"[0.35, 0.35, 0.15, 0.15]" min:"0" max:"1" help:"weights of relaying, integrity, intensity and volume in the direct score"`
	Window      int         `toml:"window" default:"20" min:"1" max:"64" help:"number of latest packets over which relaying and integrity are judged"`
	Confidence  float64     `toml:"confidence" default:"5" min:"0" max:"1e6" help:"number of observations at which a node's own count as much as reports"`
	History     int         `toml:"history" default:"10" min:"1" max:"1000" help:"number of latest combined scores that make up the score"`
	Fading      float64     `toml:"fading" default:"0.9" above:"0" max:"1" help:"weight of each combined score against the next"`
	Round       engine.Time `toml:"round" default:"100s" min:"100ms" help:"time between reports and between probes; traffic is counted over one"`
	PacketLimit *int        `toml:"packet_limit" min:"1" help:"packets and route requests that a neighbour may originate in a round; by default 20 more than twice what its apps are meant to send and receive, and the requests of one endless search on top"`
	ByteLimit   *int        `toml:"byte_limit" min:"1" help:"bytes of frames that a neighbour may originate in a round; by default 1280, and a full frame for each further packet"`
	Patience    engine.Time `toml:"patience" default:"500ms" min:"1us" help:"how long after the acknowledgement the watchdog listens for the relay"`
	Probation   bool        `toml:"probation" default:"true" help:"whether, once a round, each barred neighbour gets a spare copy of a packet, to earn its way back"`

	TagBytes    int    `toml:"tag_bytes" default:"8" min:"0" max:"64" help:"size of the tag on its nodes' packets, without which a destination keeps an altered copy; the paper has 0"`
	Resends     int    `toml:"resends" default:"8" min:"0" max:"100" help:"times that a node sends a packet again, by another neighbour if it can, when no intact relay is heard; and as many when its MAC gives up or it has no route; the paper has 0"`
	Reports     string `toml:"reports" default:"confirm" oneof:"confirm,believe,off" help:"how neighbours' reports count: with confirm, reports cannot put a neighbour below the node's own direct score; the paper has believe"`
	Reward      string `toml:"reward" default:"relay" oneof:"relay,score" help:"when the forwarding agent is rewarded: a next hop wins if its relay was heard intact, or, as in the paper, if it is not barred afterwards"`
	Flooding    string `toml:"flooding" default:"bar" oneof:"bar,weigh" help:"how flooding counts: with bar, the direct score is no higher than intensity or volume, and overheard packets count in them; the paper has weigh"`
	StrongLinks bool   `toml:"strong_links" default:"true" help:"whether nodes prefer links whose signal leaves room for the fading or movement that they measure; the paper has false"`
	Addresses   string `toml:"addresses" default:"known" oneof:"known,any" help:"with known, a node takes no routing message from an address that no node has, and a relay to one counts as none; the paper has any"`
	Excuses     bool   `toml:"excuses" default:"true" help:"whether silence is excused when a neighbour says, and not too often, that it has no route, or when the node's own failed frames point to congestion; the paper has false"`
}

// Check implements the checks that tags cannot.
func (s *Settings) Check() error {
	if len(s.Weights) != len(indicators{}) {
		return kind.Errorf("weights", "must list 4 weights, for relaying, integrity, intensity and volume, not %d",
			len(s.Weights))
	}
	if total := floats.Sum(s.Weights); math.Abs(total-1) > 1e-9 {
		return kind.Errorf("weights", "must add up to 1, not %.6g", total)
	}
	return nil
}

// defence is what the nodes of one defender share in one world: settings and plumbing, but no knowledge.
type defence struct {
	*Settings
	*nodes.Part
	events
	wired, unmetered      map[nodes.ID]bool
	limits                []limits     // by node
	forwarding, admission *agents.Seat // the second is nil if the rule decides
	barring               *barring     // nil if the threshold decides
	reporter              *Reporter
	scores                []Score      // being reported
	taken                 []takenScore // from a report
	seen                  observations
	noted                 bool
	free                  engine.FreeList[watch]
}

// Build implements nodes.Component.
func (s *Settings) Build(p *nodes.Part) error {
	members, err := p.Select("on", s.On)
	if err != nil {
		return err
	}
	d := &defence{Settings: s, Part: p, events: declare(p.Events), reporter: NewReporter(p, nodes.Control)}
	if err := d.findExempt(); err != nil {
		return err
	}
	d.findLimits()
	if err := d.seat(); err != nil {
		return err
	}
	if err := d.seatBarring(); err != nil {
		return err
	}
	if err := (links.Settings{Resends: s.Resends, StrongLinks: s.StrongLinks}).Keep(p, members); err != nil {
		return err
	}
	for _, n := range members {
		switch {
		case s.Patience < mac.WakeUpInterval(n.Link):
			return kind.Errorf("patience", "must be at least %v, which an honest relay may wait for its next hop to wake",
				mac.WakeUpInterval(n.Link))
		case n.HasChooser():
			return kind.Errorf("on", "another defender already chooses the next hops of %s[%d]", n.Group.Name, n.Index)
		}
		if err := mac.CheckOverhearing(n.Link); err != nil {
			return kind.Under(err, "on")
		}
		if err := n.TagPackets("tag_bytes", s.TagBytes); err != nil {
			return err
		}
		d.install(n)
	}
	return nil
}

// findExempt lists the nodes with wires, whose relays no watchdog could hear, and those with no limit on their traffic.
func (d *defence) findExempt() error {
	d.wired = map[nodes.ID]bool{}
	d.unmetered = map[nodes.ID]bool{}
	if d.Wires != nil {
		d.Wires.Ends(func(a, b *nodes.Node) { d.wired[a.ID], d.wired[b.ID] = true, true })
	}
	if d.Unmetered == nil {
		return nil
	}
	listed, err := d.Select("unmetered", d.Unmetered)
	for _, n := range listed {
		d.unmetered[n.ID] = true
	}
	return err
}
