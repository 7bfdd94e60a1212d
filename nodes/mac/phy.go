package mac

import (
	"fogwar/channels"
	"fogwar/engine"
	"fogwar/nodes"
)

// Transceiver is the settings of a radio on the shared medium, as a MAC sees them.
type Transceiver interface {
	// PHY returns what all nodes with these settings share. It must not be changed.
	PHY() *PHY
	// Config returns one node's channel, power and thresholds.
	Config(n *nodes.Node) channels.RadioConfig
}

// Common holds the keys that every radio on the shared medium has, for whichever MAC it uses.
type Common struct {
	Acks         bool     `toml:"acks" default:"true" help:"whether unicast frames are acknowledged and retried"`
	QueuePackets int      `toml:"queue_packets" default:"50" min:"1" max:"1000000" help:"most frames that the MAC holds"`
	Hopping      *Hopping `toml:"hopping" help:"a seeded schedule of channels, which all radios with these keys share"`
}

// Hopping is a schedule of channels.
type Hopping struct {
	Channels []int       `toml:"channels" required:"true" help:"the channels to hop among; each is drawn with equal chance"`
	Dwell    engine.Time `toml:"dwell" default:"100ms" min:"1ms" help:"time on each channel"`
}

// PHY is a radio's band and modem, and the sizes and times of its standard's frames.
type PHY struct {
	Common
	FirstChannel, LastChannel int
	Modem                     channels.Modem

	Format                  nodes.FrameFormat
	MaxFrameBytes, AckBytes int32
	SequenceBits            int
	// MarksRetries says that a header tells a retry from a first attempt, which is then never taken for a duplicate.
	MarksRetries bool
	// Encode returns a frame's bytes for a packet capture.
	Encode func(f *nodes.Frame, retry, channel int, payload nodes.Payload) []byte

	ByteTime            float64     // in ns, after the preamble
	Preamble            engine.Time // with the PHY's header
	AckGap, AckAirtime  engine.Time
	AckTimeout, Reserve engine.Time // from the end of the frame
	Retries             int

	Security SecurityLevel // its bytes are in Format.Overhead

	Unslotted *Unslotted // nil unless the standard is 802.15.4
}

// Channels implements Band.
func (p *PHY) Channels() (first, last int) { return p.FirstChannel, p.LastChannel }

// Airtime returns how long a frame of that many bytes lasts.
func (p *PHY) Airtime(bytes int32) engine.Time {
	return p.Preamble + engine.Time(float64(bytes)*p.ByteTime)
}

// Check refuses a hopping schedule that leaves the band.
func (p *PHY) Check() error {
	if p.Hopping == nil {
		return nil
	}
	return CheckChannels("hopping.channels", p.Hopping.Channels, p)
}
