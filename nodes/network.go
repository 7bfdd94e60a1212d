package nodes

import (
	"strings"

	"fogwar/traces"
)

// MeasureNetwork declares the metrics that are over the packets of all apps.
func MeasureNetwork(m traces.Meter) {
	var sent, delivered, arrivals float64
	every := m.Of(traces.AnyOwner)
	ofApp := func(e *traces.Event) bool { return strings.HasPrefix(m.TypeOf(e).Owner, "apps.") }
	every.On(PacketSent(), func(e *traces.Event) {
		if ofApp(e) && m.Counts(e.Node) {
			sent++
		}
	})
	every.On(PacketDelivered(), func(e *traces.Event) {
		if !ofApp(e) {
			return
		}
		// Routing serves the senders that delivery leaves out too, so its load is over all arrivals.
		arrivals++
		if end := (traces.PacketEnd{Event: e}); end.Offered() >= m.From() && m.Counts(end.Source()) {
			delivered++
		}
	})
	frames := m.Of(FramesOwner).CountLabels(FrameSent())
	routingFrames := func() (sum float64) {
		for class, count := range frames.Of {
			if Class(class).Routing() {
				sum += count
			}
		}
		return sum
	}
	m.Of("network").Label("delivery_ratio", "Packet delivery ratio of all apps (%)")
	m.Of("network").Metric("delivery_ratio", "packet delivery ratio: delivered over sent, for the packets of all apps",
		func() float64 { return traces.Ratio(delivered, sent) })
	m.Of(RoutingOwner).Label("load", "Normalised routing load")
	m.Of(RoutingOwner).Metric("load", "normalised routing load: routing frames, at every hop, "+
		"for each packet that apps delivered",
		func() float64 { return traces.Ratio(routingFrames(), arrivals) })
}
