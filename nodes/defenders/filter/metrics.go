package filter

import (
	"math"
	"slices"

	"fogwar/internal/bit"
	"fogwar/nodes/apps/windows"
	"fogwar/nodes/defenders"
	"fogwar/traces"
)

func judged() traces.Type {
	return traces.Type{
		Name:   "judged",
		Role:   traces.RoleScreened,
		Node:   "edge",
		Peer:   "sensor",
		Packet: traces.PacketNumber,
		A:      "rejected",
		B:      "attack",
		X:      "score",
		Y:      "level",
		Z:      "stale",
		Labels: windows.AttackNames(),
	}
}

func valued() traces.Type {
	return traces.Type{Name: "valued", Node: "edge", Peer: "sensor", X: "value", Y: "discount"}
}

func classified() traces.Type {
	return traces.Type{
		Name:   "classified",
		Node:   "edge",
		Peer:   "sensor",
		Packet: traces.PacketNumber,
		A:      "nearest",
		B:      "class",
		Labels: []string{"right", "wrong"},
	}
}

func reweighted() traces.Type {
	return traces.Type{
		Name:   "reweighted",
		Node:   "edge",
		B:      "moment",
		X:      "change",
		Y:      "size",
		Labels: []string{"mean", "covariance"},
	}
}

// graded follows each judged event where payoffs depend on the size of the error.
func graded() traces.Type {
	return traces.Type{
		Name:   "graded",
		Node:   "edge",
		Peer:   "sensor",
		Packet: traces.PacketNumber,
		X:      "payoff",
		Y:      "accept_payoff",
		Z:      "oracle_payoff",
	}
}

// record is the fold over verdicts. The baselines are worked out from it in hindsight.
type record struct {
	payoff     defenders.Payoff
	rejected   [windows.Attacks]traces.Mean
	levels     [windows.Attacks][bins]float64
	all, fresh histogram
	stale      [2]float64
	highest    [bins]float64 // score in each bin
	hindsight  hindsight
	hits       traces.Mean // false windows rejected
	graded     struct{ actual, acceptAll, oracle traces.Mean }
}

func (r *record) addGraded(e *traces.Event) {
	r.graded.actual.Add(e.X)
	r.graded.acceptAll.Add(e.Y)
	r.graded.oracle.Add(e.Z)
}

// ifFlat returns a figure that takes every false window to cost the same, or NaN if they did not.
func (r *record) ifFlat(figure float64) float64 {
	if r.graded.actual.Count > 0 {
		return math.NaN()
	}
	return figure
}

// gradedOr returns the mean of graded payoffs, or without any the figure for flat ones.
func gradedOr(graded traces.Mean, flat float64) float64 {
	if graded.Count > 0 {
		return graded.Value()
	}
	return flat
}

// judgement reads the event of a window being judged.
type judgement struct{ *traces.Event }

func (j judgement) attack() uint8 { return min(uint8(j.B), uint8(windows.Attacks-1)) }

func (j judgement) rejected() bool { return j.A != 0 }

func (j judgement) score() float64 { return j.X }

func (j judgement) level() float64 { return j.Y }

func (j judgement) stale() bool { return j.Z != 0 }

func (r *record) add(e *traces.Event) {
	j := judgement{e}
	attack, bin := j.attack(), binOf(j.level())
	forged := bit.Of(attack != 0)
	r.rejected[attack].AddBool(j.rejected())
	r.levels[attack][bin]++
	r.all[forged][bin]++
	r.highest[bin] = max(r.highest[bin], j.score())
	if j.stale() {
		r.stale[forged]++
	} else {
		r.fresh[forged][bin]++
	}
	if forged == 1 {
		r.hits.AddBool(j.rejected())
	}
	r.hindsight.add(e.Peer, cellOf(j.level(), j.stale()), forged)
}

// earned returns the mean payoff of a policy that gains this much in all over accepting every window.
func (r *record) earned(gain float64) float64 {
	clean := r.rejected[windows.Genuine].Count
	forged := r.hits.Count
	return r.ifFlat(traces.Ratio(clean*r.payoff.AcceptGenuine+forged*r.payoff.AcceptForged+gain, clean+forged))
}

// gain returns what rejecting so many clean and false windows gains over accepting them.
func (r *record) gain(clean, forged float64) float64 {
	return forged*r.payoff.MissCost() - clean*r.payoff.AlarmCost()
}

func (r *record) actual() float64 {
	return gradedOr(r.graded.actual, r.earned(r.gain(r.rejected[windows.Genuine].Sum, r.hits.Sum)))
}

func (r *record) bayes() float64 {
	_, rejected := r.hindsight.judge()
	return r.earned(r.gain(rejected[0], rejected[1]))
}

// auc returns the chance that a window of these levels scores above a clean one, with ties as half.
func (r *record) auc(levels *[bins]float64) float64 {
	var below, above, count float64
	for bin, clean := range r.all[0] {
		above += levels[bin] * (below + clean/2)
		count += levels[bin]
		below += clean
	}
	return traces.Ratio(above, below*count)
}

// Measure implements traces.Measured.
func (s *Settings) Measure(m traces.Meter) {
	r := &record{payoff: s.Payoff, hindsight: hindsight{payoff: s.Payoff, open: map[int32]*sensorHistory{}}}
	m.On(judged(), r.add)
	m.On(graded(), r.addGraded)
	m.Of(traces.WorldOwner).OnAlways(traces.EpisodeEnded(), func(*traces.Event) { clear(r.hindsight.open) })
	r.declareRates(m)
	r.declarePayoffs(m)

	var value, wrong traces.Mean
	var discount float64
	m.On(valued(), func(e *traces.Event) {
		value.Add(e.X)
		discount = e.Y
	})
	m.Metric("value_bias", "the learner's mean value of its choices, less the discounted payoff that follows them",
		func() float64 {
			return value.Value() - r.actual()/(1-discount)
		})
	m.On(classified(), func(e *traces.Event) { wrong.Add(float64(e.B)) })
	m.Label("class_error_rate", "Classification error rate (%)")
	m.Metric("class_error_rate", "share of clean windows whose label differs from that of the nearest in the library",
		wrong.Value)
	var change, size [2]float64
	m.On(reweighted(), func(e *traces.Event) {
		moment := e.B & 1
		change[moment] += e.X
		size[moment] += e.Y
	})
	for i, moment := range reweighted().Labels {
		m.Metric("weighting."+moment, "with mean-variance, how much weighting changes the "+moment+", as a share of its size",
			func() float64 { return traces.Ratio(change[i], size[i]) })
	}
}

func (r *record) declareRates(m traces.Meter) {
	alarms := &r.rejected[windows.Genuine]
	m.Metric("genuine", "clean windows judged", func() float64 { return alarms.Count })
	m.Metric("forged", "false windows judged", func() float64 { return r.hits.Count })
	m.Metric("false_alarm_rate", "share of clean windows rejected", alarms.Value)
	m.Metric("miss_rate", "share of false windows accepted", func() float64 { return 1 - r.hits.Value() })
	m.Label("auc.all", "AUC, all attacks (ratio)")
	for _, name := range windows.AttackNames()[1:] {
		m.Label("auc."+name, "AUC, "+name+" (ratio)")
		m.Label("detection."+name, "Detection rate, "+name+" (%)")
	}
	m.Metrics("detection.ATTACK", "share of that attack's windows rejected", func(set func(string, float64)) {
		for attack, name := range windows.AttackNames()[1:] {
			set("detection."+name, r.rejected[1+attack].Value())
		}
	})
	m.Metric("deterring_rate", "the detection above which an attack pays the attacker less than keeping quiet",
		func() float64 {
			return r.ifFlat((r.payoff.Mean(0, alarms.Value(), 0) - r.payoff.AcceptForged) / r.payoff.MissCost())
		})
	m.Metrics("auc.ATTACK", "chance that the attack's window has a higher score than a clean one; all for any attack",
		func(set func(string, float64)) {
			set("auc.all", r.auc(&r.all[1]))
			for attack, name := range windows.AttackNames()[1:] {
				set("auc."+name, r.auc(&r.levels[1+attack]))
			}
		})
}

func (r *record) declarePayoffs(m traces.Meter) {
	m.Label("payoff", "Payoff per window")
	m.Label("threshold_payoff", "Payoff of the best threshold")
	m.Metric("payoff", "mean payoff of a window", r.actual)
	m.Metric("best_payoff", "what the Bayes filter would have earned on the same windows, with odds counted from them",
		r.bayes)
	m.Benchmark("regret", "best_payoff")
	m.Metric("regret", "best_payoff less payoff; a learner that uses more than the filter's two states can make it "+
		"negative",
		func() float64 { return r.bayes() - r.actual() })
	m.Metric("accept_all_payoff", "what accepting every window would have earned", func() float64 {
		return gradedOr(r.graded.acceptAll, r.earned(0))
	})
	m.Metric("oracle_payoff", "what knowing the truth would have earned", func() float64 {
		return gradedOr(r.graded.oracle, r.earned(r.gain(0, r.hits.Count)))
	})
	m.Metric("threshold", "the fixed threshold on the score that would have paid best", func() float64 {
		cut, _ := r.all.bestCut(r.payoff)
		if math.IsNaN(r.earned(0)) {
			return math.NaN()
		}
		return slices.Max(append(r.highest[:cut:cut], 0))
	})
	m.Metric("threshold_payoff", "what the best fixed threshold would have earned", func() float64 {
		_, gain := r.all.bestCut(r.payoff)
		return r.earned(gain)
	})
	m.Metric("stale_threshold_payoff", "what the best threshold would have earned with stale windows rejected too",
		func() float64 {
			_, gain := r.fresh.bestCut(r.payoff)
			return r.earned(gain + r.gain(r.stale[0], r.stale[1]))
		})
}
