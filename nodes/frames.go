package nodes

import (
	"gonum.org/v1/gonum/floats"

	"fogwar/traces"
)

// RoutingOwner prefixes the metrics of routing kinds.
const RoutingOwner = "routing"

// MeasureFrames declares the metrics under "frames.", and counts the classes that routing kinds bring.
func MeasureFrames(m traces.Meter) {
	var retries float64
	frames := m.Of(FramesOwner)
	first, failures := frames.CountLabels(FrameSent()), frames.CountLabels(FrameFailed())
	frames.On(FrameResent(), func(*traces.Event) { retries++ })
	frames.Metric("sent", "all frames on the air, with retries and ACKs, counting the copies in one attempt once",
		func() float64 { return floats.Sum(first.Of[:]) - first.Of[Wired] + retries })
	frames.Metric("retries", "frames that were retries by a MAC", func() float64 { return retries })
	frames.Metric("no_ack", "frames that a MAC gave up after its last retry", func() float64 { return failures.Of[NoAck] })
	frames.Metric("channel_busy", "frames that a MAC gave up because the channel was never clear",
		func() float64 { return failures.Of[ChannelBusy] })
	count := func(name, what string, class Class) {
		frames.Metric(name, what+countedAtEveryHop, func() float64 { return first.Of[class] })
	}
	count("acks", "acknowledgements", Ack)
	count("data", "frames with apps' packets", Data)
	count("control", "defenders' and apps' own messages", Control)
	count("attack", "attackers' own frames", Attack)
	count("wired", "crossings of wired links", Wired)
	m.Of(RoutingOwner).Metrics("CLASS", "frames of each class that a routing kind brings"+countedAtEveryHop,
		func(set func(string, float64)) {
			for class := firstOwnClass; first.Type != nil && class.Routing(); class++ {
				if name := first.Type.Label(int64(class)); name != "" {
					set(name, first.Of[class])
				}
			}
		})
}

const countedAtEveryHop = ", at every hop, without MAC retries"

// CountFrames declares a metric that counts the frames of one class. What names them in its help.
func CountFrames(m traces.Meter, name, what string, class Class) {
	first := m.Of(FramesOwner).CountLabels(FrameSent())
	m.Metric(name, what+countedAtEveryHop, func() float64 { return first.Of[class] })
}
