package trust

import (
	"math"
	"slices"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/traces"
)

// Report is the body of a frame in which a node tells its neighbours its direct scores.
type Report struct{ Scores []Score }

// Score is one line of a report.
type Score struct {
	About nodes.ID
	Level uint8 // the direct score, from 0 to FullTrust
}

// FullTrust is the level of a direct score of 1.
const FullTrust = math.MaxUint8

// On the air, a report has a type and a count, and each score a short address and a level.
const (
	reportBytes = 2
	scoreBytes  = 3
)

// Reporter sends reports. Whose flow they are on makes no difference to those who hear them.
type Reporter struct {
	flow *nodes.Flow
	free engine.FreeList[Report]
}

// NewReporter returns a reporter on a new control flow of the component's, with frames of that class.
func NewReporter(p *nodes.Part, class nodes.Class) *Reporter {
	r := &Reporter{flow: p.ControlFlow(class, nil)}
	r.flow.Recycle = r.free.Recycle
	return r
}

// Broadcast sends scores from a node in as many reports as they take, and calls sent with the bytes of each.
func (r *Reporter) Broadcast(from *nodes.Node, scores []Score, sent func(bytes int)) {
	for part := range slices.Chunk(scores, max(1, (from.Link.MaxPayload()-reportBytes)/scoreBytes)) {
		report := r.free.Get()
		bytes := reportBytes + scoreBytes*len(part)
		report.Scores = append(report.Scores[:0], part...)
		r.flow.SendDirect(from, nodes.Broadcast, bytes, report)
		sent(bytes)
	}
}

func (g *guard) report() {
	g.scores = g.scores[:0]
	for _, n := range g.neighbours {
		if n.notable {
			g.scores = append(g.scores, Score{n.id, uint8(math.Round(FullTrust * g.direct(g.indicators(n))))})
		}
	}
	g.reporter.Broadcast(g.node, g.scores, func(bytes int) {
		g.reported.Emit(traces.Event{Node: g.node.ID, A: int64(bytes)})
	})
}

// recommendation is the latest that one neighbour has said of another: its place, and under that the level.
// It is small, as a node that moves comes to hold one for most pairs of the others.
type recommendation uint32

const levelBits = 8

func (r recommendation) by() uint32     { return uint32(r >> levelBits) }
func (r recommendation) score() float64 { return float64(uint8(r)) / FullTrust }

type takenScore struct {
	about *neighbour
	said  recommendation
}

func (g *guard) takeReport(report *Report, by *neighbour) {
	if g.Reports == "off" {
		return
	}
	// A loop of its own lets the processor wait for many neighbours at once.
	taken := g.taken[:0]
	for _, score := range report.Scores {
		if n := g.byID.Get(score.About); n != nil && n != by && !n.wired {
			taken = append(taken, takenScore{n, recommendation(by.place<<levelBits | uint32(score.Level))})
		}
	}
	g.taken = taken
	for _, t := range taken {
		n, said := t.about, t.said
		if i := slices.IndexFunc(n.reported, func(r recommendation) bool { return r.by() == by.place }); i >= 0 {
			n.reported[i] = said
		} else {
			n.reported = append(n.reported, said)
		}
		if g.Reports == "believe" && n.observations == 0 && g.indirect(n) < g.Threshold {
			g.judge(n)
		}
	}
}

func (g *guard) indirect(n *neighbour) float64 {
	var all indirectScore
	for _, r := range n.reported {
		all.add(g.directs[r.by()], r.score())
	}
	return all.score()
}
