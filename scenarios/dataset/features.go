package dataset

import (
	"math"
	"slices"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
	"fogwar/traces"
	"fogwar/traces/export"
)

// features is what an observer saw of one address in one window. It comes from what frames carry and from their
// strength. Whether a frame is an app's, a defender's or an attacker's is ground truth, so all three count as data.
type features struct {
	frames, bytes, repeats, broadcasts, toObserver       int64
	data, requests, ownRequests, replies, errors, hellos int64
	sentTo, resentTo, handed, relayed, altered           int64
	topSequence                                          int64
	replyHops, signal, signalSquared                     traces.Mean
}

func featureColumns() []export.Column {
	return slices.Concat(export.Columns(export.Int, "frames", "bytes", "repeats", "broadcasts", "to_observer",
		"data", "requests", "own_requests", "replies", "errors", "hellos", "sent_to", "resent_to", "handed", "relayed", "altered",
		"max_reply_sequence"), export.Columns(export.Float, "mean_reply_hops", "mean_signal_dbm", "sd_signal_db"))
}

func (f *features) write(rows *export.Rows) {
	rows.Int(f.frames, f.bytes, f.repeats, f.broadcasts, f.toObserver, f.data, f.requests, f.ownRequests, f.replies, f.errors,
		f.hellos, f.sentTo, f.resentTo, f.handed, f.relayed, f.altered)
	rows.IntIf(f.replies > 0, f.topSequence)
	mean := f.signal.Value()
	spread := math.Sqrt(max(0, f.signalSquared.Value()-mean*mean))
	rows.Float(f.replyHops.Value(), hundredths(mean), hundredths(spread))
}

// hundredths is finer than any radio reports, and hides the last bits, which differ between processors.
func hundredths(db float64) float64 { return math.Round(100*db) / 100 }

// handover is a packet that a neighbour was given to relay. Its source and time stand for its header.
type handover struct {
	created engine.Time
	source  nodes.ID
	digest  uint32
}

// watched is how many of those an observer remembers for each neighbour.
const watched = 16

// neighbour is one address as one observer knows it.
type neighbour struct {
	features
	address      nodes.ID
	heardBefore  bool
	lastSequence uint16
	pending      []handover

	forged int64 // ground truth: frames under this address that another node sent
}

func toBeRelayed(f *nodes.Frame) bool {
	return f.Routed && f.To != nodes.Broadcast && f.To != f.Target
}

// heard counts a frame from the neighbour, and reports whether it is more than a repeat of the last.
func (n *neighbour) heard(at *nodes.Node, f *nodes.Frame) bool {
	n.frames, n.bytes = n.frames+1, n.bytes+int64(f.Length)
	if f.Transmitter != f.From {
		n.forged++
	}
	if at.Radio != nil {
		dbm := at.Radio.SignalDBm()
		n.signal.Add(dbm)
		n.signalSquared.Add(dbm * dbm)
	}
	if f.AckRequest && n.heardBefore && f.Sequence == n.lastSequence {
		n.repeats++
		return false
	}
	switch n.heardBefore, n.lastSequence = true, f.Sequence; f.To {
	case nodes.Broadcast:
		n.broadcasts++
	case at.ID:
		n.toObserver++
	}
	if m := aodv.MessageIn(f); m != nil {
		n.heardMessage(m)
		return true
	}
	n.data++
	if i := slices.IndexFunc(n.pending, func(h handover) bool { return h.source == f.Source && h.created == f.Created() }); i >= 0 {
		if n.relayed++; n.pending[i].digest != f.Digest {
			n.altered++
		}
		n.pending = slices.Delete(n.pending, i, i+1)
	}
	return true
}

func (n *neighbour) heardMessage(m *aodv.Message) {
	switch m.Class {
	case nodes.RouteRequest:
		if n.requests++; m.Origin == n.address {
			n.ownRequests++
		}
	case nodes.RouteReply:
		n.replies, n.topSequence = n.replies+1, max(n.topSequence, int64(m.Sequence))
		n.replyHops.Add(float64(m.Hops))
	case nodes.RouteError:
		n.errors++
	default:
		n.hellos++
	}
}

// wasSent counts a frame that the observer itself sent to the neighbour.
func (n *neighbour) wasSent(f *nodes.Frame, retry int) {
	if retry > 0 {
		n.resentTo++
		return
	}
	if n.sentTo++; toBeRelayed(f) {
		n.wasHanded(f)
	}
}

func (n *neighbour) wasHanded(f *nodes.Frame) {
	h := handover{f.Created(), f.Source, f.Digest}
	if slices.Contains(n.pending, h) {
		return
	}
	if n.handed++; len(n.pending) == watched {
		n.pending = slices.Delete(n.pending, 0, 1)
	}
	n.pending = append(n.pending, h)
}
