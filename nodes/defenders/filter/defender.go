package filter

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"fogwar/agents"
	"fogwar/engine/kind"
	"fogwar/internal/bit"
	"fogwar/internal/series"
	"fogwar/nodes"
	"fogwar/nodes/apps/windows"
	"fogwar/nodes/defenders"
	"fogwar/traces"
)

const (
	decisionHelp = "accept or reject a window, from its scaled score and staleness and those of the sensor's last three"
	seenWindows  = 4
	// suspectLevel is where the discrete state starts to count an earlier window as suspect.
	suspectLevel = 1
)

// defender is the filter in one world.
type defender struct {
	*Settings
	*nodes.Part
	app    *windows.App
	scorer *scorer
	seat   *agents.Seat // nil for a fixed threshold
	// current is the stream whose window is being decided, for the rules.
	current *stream
	parts   [defenders.Verdicts]float64 // of its reward

	judged, valued, classified, reweighted, graded traces.Emitter
}

// evidence is what an edge node has found out about a window, with the window's ticket.
type evidence struct {
	windows.Ticket
	score, level float64
	stale        bool
	// These are about standard normal for a clean window. The second is NaN unless other sensors' came with it.
	novelty, disagreement float64
}

// stream is what an edge node keeps for one sensor.
type stream struct {
	*defender
	sensor *windows.Sensor
	agent  *agents.Agent
	recent series.Recent

	latest   evidence
	features [2 * seenWindows]float32
	suspects int // a bit for each earlier window
	seen     agents.Observation
	moment   *agents.Moment // of seen
	values   [2]float64
	track    track
	planned  windows.Verdict // by the mean-variance rule

	ruleSum                     float64 // of the cusum or agreement rule
	noveltySum, disagreementSum float64
	extras                      [3]float32
}

func (d *defender) decision() *agents.Decision {
	always := func(verdict windows.Verdict) agents.Rule {
		return func(*agents.Observation, *rand.Rand) int { return int(verdict) }
	}
	p := d.Payoff
	deep := kind.Table{"hidden": []any{int64(32), int64(32)}, "discount": 0.5, "anneal_to": 0.05, "replay": int64(50000)}
	table := kind.Table{
		"discount":          0.0,
		"averaging":         true,
		"learning_rate":     0.001,
		"exploration":       0.3,
		"final_exploration": 0.02,
	}
	decision := &agents.Decision{
		Name: d.Name, Help: decisionHelp, States: cells << (seenWindows - 1),
		Actions: 2, Labels: []string{"accept", "reject"}, RivalActions: 2,
		RewardLow: min(p.RejectGenuine, p.AcceptForged), RewardHigh: max(p.AcceptGenuine, p.RejectForged),
		RewardParts: defenders.VerdictNames(), Truth: []string{"reward"}, Extras: d.extraNames(),
		Rules: map[string]agents.Rule{
			"accept-all": always(windows.Accepted), "reject-all": always(windows.Rejected),
			"oracle": func(*agents.Observation, *rand.Rand) int { return int(d.current.bestVerdict()) },
		},
		Defaults: map[string]kind.Table{"dqn": deep, "double-dqn": deep, "q-learning": table, "sarsa": table},
	}
	if d.app.HarmUnit != nil { // a small false window earns what a clean one does, and a large one costs without bound
		decision.RewardLow, decision.RewardHigh = 0, 0
	}
	for age := range seenWindows {
		decision.Features = append(decision.Features, fmt.Sprint("level_", age), fmt.Sprint("stale_", age))
	}
	return decision
}

// guard screens the sensors that send to the edge nodes.
func (d *defender) guard(edges []*nodes.Node) error {
	groups := make(map[*nodes.Node]*group, len(edges))
	for _, n := range edges {
		groups[n] = nil
	}
	comparisons := map[*nodes.Node]*comparison{}
	for _, sensor := range d.app.Sensors {
		g, guarded := groups[sensor.To]
		if !guarded {
			continue
		}
		if sensor.Screen != nil {
			return kind.Errorf("on", "another defender already screens the windows at %s[%d]",
				sensor.To.Group.Name, sensor.To.Index)
		}
		s := &stream{defender: d, sensor: sensor, recent: series.Recent{Limit: d.Remember}}
		sensor.Screen, sensor.Payoff = s.screen, d.Payoff
		if d.seat == nil {
			continue
		}
		s.agent = d.seat.Agent(sensor.To.ID, traces.NoNode)
		s.moment = s.agent.Moment(&s.seen)
		if rule, ok := s.agent.Learner().(*meanVariance); ok {
			if d.Distance != "dtw" {
				return kind.Errorf("distance", "mean-variance compares rounds by dtw alone")
			}
			groups[sensor.To] = rule.addSensor(g, s)
		} else if d.app.SameQuantity {
			if comparisons[sensor.To] == nil {
				comparisons[sensor.To] = newComparison()
			}
			comparisons[sensor.To].add(s)
		}
	}
	return d.checkComparisons(edges, comparisons)
}

func (d *defender) checkComparisons(edges []*nodes.Node, comparisons map[*nodes.Node]*comparison) error {
	byAgreement := d.seat != nil && d.seat.MayPlay(agreementName)
	if byAgreement && !d.app.SameQuantity {
		return kind.Errorf("agent", "%s compares sensors, so set same_quantity = true in apps.%s", agreementName, d.App)
	}
	for _, n := range edges {
		switch c := comparisons[n]; {
		case c == nil:
		case len(c.streams) > maxCompared:
			return kind.Errorf("on", "%s[%d] has %d sensors to compare, and the limit is %d",
				n.Group.Name, n.Index, len(c.streams), maxCompared)
		case len(c.streams) == 1 && byAgreement:
			d.Events.Note(fmt.Sprintf("%s[%d] has one sensor, so agreement tests nothing there", n.Group.Name, n.Index))
		}
	}
	return nil
}

func (s *stream) screen(w *windows.Window) {
	s.latest = s.examine(w)
	s.decide()
}

func (s *stream) examine(w *windows.Window) evidence {
	nearest, level := s.scorer.score(w.Readings)
	stale := slices.ContainsFunc(s.recent.Windows, func(old []float64) bool { return s.scorer.copies(old, w.Readings) })
	s.recent.Add(w.Readings)
	if s.classified.Wanted() && s.scorer.Labels != nil && w.Label != "" && !w.Forged() {
		s.classified.Emit(traces.Event{Node: s.sensor.To.ID, Peer: s.sensor.From.ID, Packet: w.Packet,
			A: int64(nearest.Index), B: int64(bit.Of(s.scorer.Labels[nearest.Index] != w.Label))})
	}
	return evidence{w.Ticket, nearest.Distance, level, stale, s.scorer.novelty(nearest.Distance), math.NaN()}
}

// bestVerdict is the oracle's on the latest window. Where payoffs follow the error, a small one is not worth rejecting.
func (s *stream) bestVerdict() windows.Verdict {
	ticket := &s.latest.Ticket
	rejects := ticket.Forged()
	if s.app.HarmUnit != nil {
		rejects = s.sensor.Earns(ticket, windows.Rejected) > s.sensor.Earns(ticket, windows.Accepted)
	}
	return windows.Verdict(bit.Of(rejects))
}

// decide settles the latest window.
func (s *stream) decide() {
	e := &s.latest
	choice := agents.Choice{Action: bit.Of(e.stale || e.score > s.Agent.Number)}
	if s.agent != nil {
		s.observe()
		if own, ok := s.agent.Learner().(interface{ serve(*stream) }); ok {
			own.serve(s)
		}
		s.current = s
		choice = s.agent.Decide(&s.seen)
		s.recordValue(choice.Action)
	}
	s.judged.Emit(traces.Event{Node: s.sensor.To.ID, Peer: s.sensor.From.ID, Packet: e.Packet,
		A: int64(choice.Action), B: int64(e.Attack), X: e.score, Y: e.level, Z: float64(bit.Of(e.stale))})
	verdict := windows.Verdict(choice.Action)
	payoff := s.sensor.Settle(&e.Ticket, verdict)
	if s.app.HarmUnit != nil {
		s.graded.Emit(traces.Event{Node: s.sensor.To.ID, Peer: s.sensor.From.ID, Packet: e.Packet, X: payoff,
			Y: s.sensor.Earns(&e.Ticket, windows.Accepted), Z: s.sensor.Earns(&e.Ticket, s.bestVerdict())})
	}
	if s.agent != nil {
		clear(s.parts[:])
		s.parts[e.Judged(verdict)] = payoff
		s.agent.Report(choice, agents.Outcome{Reward: payoff, Parts: s.parts[:], Rival: bit.Of(e.Forged())})
	}
}

func (s *stream) observe() {
	e := &s.latest
	copy(s.features[2:], s.features[:])
	s.features[0] = float32(e.level / 2)
	s.features[1] = float32(bit.Of(e.stale))
	s.seen = agents.Observation{Features: s.features[:], State: cellOf(e.level, e.stale) + cells*s.suspects}
	s.seen.Extras = s.observeExtras()
	s.suspects = (s.suspects<<1 | bit.Of(e.stale || e.level > suspectLevel)) % (1 << (seenWindows - 1))
}

func (s *stream) recordValue(action int) {
	if learner, ok := s.agent.Learner().(agents.Discounter); ok && s.valued.Wanted() {
		learner.Values(s.moment, s.values[:])
		s.valued.Emit(traces.Event{
			Node: s.sensor.To.ID,
			Peer: s.sensor.From.ID,
			X:    s.values[action],
			Y:    learner.Discounting(),
		})
	}
}
