package mac

import (
	"math/rand/v2"

	"fogwar/channels"
	"fogwar/engine"
	"fogwar/nodes"
)

// Station is what all MACs share: the queue, ACKs, retries and the duplicate filter. A MAC embeds it, calls Init,
// and implements Access, which says when to send.
type Station struct {
	Node   *nodes.Node
	Engine *engine.Engine
	Radio  *channels.Radio
	PHY    *PHY
	// Timer is that of the head frame's next step. Halt cancels it.
	Timer engine.Timer
	// FiltersCopies is for a MAC that repeats frames: broadcast and overheard ones pass the duplicate filter too.
	FiltersCopies bool

	security *security // nil without the key
	access   Access
	random   rand.PCG
	queue    nodes.Queue
	paused   []pausedFrame
	ackWait  engine.Timer // before sending an ACK
	retry    int
	phase    phase
	serial   uint16
	acking   bool // from decoding a frame until its ACK has been sent
	ack      nodes.Frame
	ackFor   nodes.ID // the radio that waits for it, under whatever address
	seen     duplicates

	sendAck, missAck func()
	sendAgain        func(*nodes.Frame)
}

type phase uint8

const (
	contending  phase = iota // or idle, with an empty queue
	interrupted              // and contending again
	transmitting
	awaitingAck
)

// Access is a way of contending for the channel.
type Access interface {
	channels.Listener // which Station implements

	// Contend is called when a frame comes to an empty queue. In time it leads to Transmit or Finish.
	Contend()
	// Attempted is called after each attempt. If the frame is done with, it has left the queue, which may be empty.
	Attempted(done bool, length int32)
	// AboutToAcknowledge is called when the station is about to send an ACK. Station's does nothing.
	AboutToAcknowledge()
	// Deliver is given each decoded frame that is no ACK and has passed all checks. Station's hands it to the node.
	Deliver(f *nodes.Frame)
}

// Init gives the node its radio.
func (s *Station) Init(n *nodes.Node, radio Transceiver, access Access) {
	s.Node = n
	s.Engine = n.World.Engine
	s.PHY = radio.PHY()
	s.access = access
	s.sendAck = s.acknowledge
	s.missAck = s.MissAck
	s.sendAgain = s.resume
	s.ack = nodes.Frame{From: n.ID, Transmitter: n.ID, Class: nodes.Ack, Length: s.PHY.AckBytes}
	s.serial = uint16(n.Stream.Named("sequence")) // the standard starts at random
	s.random = n.Stream.Named("backoff").Source()
	s.initSecurity()
	config := radio.Config(n)
	config.Site = &n.Site
	config.Address = n.ID
	config.Modem = &s.PHY.Modem
	config.Profile = n.Profile
	config.Listener = access
	if s.PHY.Hopping != nil {
		config.Channel = s.startHopping(s.PHY.Hopping)
	}
	s.Radio = n.World.Medium.Add(config)
	n.Radio = s.Radio
	if n.World.Medium.IsUnitDisk() {
		n.NoteRadio("under unit-disk, transmit power only costs energy, " +
			"and no sensitivity or threshold changes who hears a frame")
	}
}

// allowSifting is for a MAC that leaves Decoded and Deliver to the station.
func (s *Station) allowSifting() {
	if s.security == nil {
		s.Node.AllowSifting()
	}
}

// startHopping returns the first channel.
func (s *Station) startHopping(h *Hopping) int {
	stream := s.Node.World.Stream.Named("hopping")
	channel := func() int { return h.Channels[stream.Index(int(s.Engine.Now()/h.Dwell)).Below(len(h.Channels))] }
	s.Engine.Every(h.Dwell, h.Dwell, func() bool {
		s.Radio.SetChannel(channel())
		return true
	})
	return channel()
}

// DrawBackoff returns a number of slots below the limit.
func (s *Station) DrawBackoff(limit int) int { return rand.New(&s.random).IntN(limit) }

// Head returns the frame that is to be sent next, or nil.
func (s *Station) Head() *nodes.Frame { return s.queue.Head() }

// Contending reports whether the head frame is waiting for the channel.
func (s *Station) Contending() bool { return s.phase <= interrupted && s.queue.Len() > 0 }

// Acking reports whether an ACK is due or on the air, so that no other frame may be sent.
func (s *Station) Acking() bool { return s.acking }

// Channels implements Band.
func (s *Station) Channels() (first, last int) { return s.PHY.Channels() }

// Hops serves the function Hops.
func (s *Station) Hops() bool { return s.PHY.Hopping != nil }

// Acknowledges serves the function Acknowledges.
func (s *Station) Acknowledges() bool { return s.PHY.Acks }

// FrameFormat implements nodes.FrameEncoder.
func (s *Station) FrameFormat() nodes.FrameFormat { return s.PHY.Format }

// EncodeFrame implements nodes.FrameEncoder.
func (s *Station) EncodeFrame(f *nodes.Frame, retry int, payload nodes.Payload) []byte {
	return s.PHY.Encode(f, retry, s.Radio.Channel(), payload)
}

// MaxPayload implements nodes.Link.
func (s *Station) MaxPayload() int { return int(s.PHY.MaxFrameBytes) - s.PHY.Format.Overhead }

// Reach implements nodes.Link.
func (s *Station) Reach() float64 { return s.Radio.Reach() }

// Reaches implements nodes.Link.
func (s *Station) Reaches(other *nodes.Node) bool {
	return other.Radio != nil && s.Radio.Reaches(other.Radio)
}

// Send implements nodes.Link.
func (s *Station) Send(f *nodes.Frame) {
	f.Length += int32(s.PHY.Format.Overhead)
	switch {
	case f.Length > s.PHY.MaxFrameBytes:
		s.Node.Finish(f, nodes.TooBig)
	case s.queue.Len() >= s.PHY.QueuePackets:
		s.Node.Finish(f, nodes.QueueFull)
	default:
		s.number(f)
		s.queue.Push(f)
		if s.queue.Len() == 1 {
			s.access.Contend()
		}
	}
}

func (s *Station) number(f *nodes.Frame) {
	if f.Pauses > 0 { // it may have arrived, and the receiver must know the copy
		return
	}
	s.serial++
	if !f.Replayed {
		f.Sequence = s.serial & (1<<s.PHY.SequenceBits - 1)
	}
}

// Halt implements nodes.Link.
func (s *Station) Halt() { s.Flush(nodes.NodeDown) }

// Flush finishes every frame held. None may be on the air.
func (s *Station) Flush(why nodes.Reason) {
	s.Engine.Cancel(s.Timer)
	s.Engine.Cancel(s.ackWait)
	s.phase, s.retry = contending, 0
	s.acking = false
	s.stopListening()
	for s.queue.Len() > 0 {
		s.Node.Finish(s.queue.Pop(), why)
	}
	s.flushPaused(why)
}

// keepListening holds the receiver on until the MAC plans otherwise.
func (s *Station) keepListening() { s.Radio.ListenBetween(0, engine.Never) }

func (s *Station) stopListening() { s.Radio.ListenBetween(0, 0) }

// Transmit puts the head frame on the air, and returns how long it lasts.
func (s *Station) Transmit() engine.Time {
	f := s.queue.Head()
	burst := channels.Burst{Frame: f, To: f.To, Airtime: s.PHY.Airtime(f.Length), Curve: s.PHY.Modem.Data}
	burst.Sieve = f.Sieve()
	f.AckRequest = f.To != nodes.Broadcast && s.PHY.Acks
	retry := s.retry + int(f.Earlier)
	f.Retry = retry > 0
	if f.AckRequest {
		burst.Reserve = s.PHY.Reserve
	}
	s.Secure(f)
	if s.phase == interrupted { // it has been on the air, though no attempt was counted
		s.Node.Emit(f, max(retry, 1))
		f.Attempts = uint8(retry + 1)
	} else {
		s.Node.Emit(f, retry)
	}
	s.phase = transmitting
	s.Radio.Transmit(burst)
	return burst.Airtime
}

// Repeat puts one more copy of the head frame on the air, within the same attempt.
// A capture shows it, and no event does.
func (s *Station) Repeat() {
	f := s.queue.Head()
	s.phase = transmitting
	if onAir := s.Node.World.OnAir; onAir != nil {
		onAir(s.Node, f, s.retry+int(f.Earlier))
	}
	s.Radio.Transmit(channels.Burst{Frame: f, To: f.To, Airtime: s.PHY.Airtime(f.Length), Curve: s.PHY.Modem.Data})
}

// AwaitAck is for a MAC that times the wait for an ACK itself, on Timer, in place of calling Transmitted.
// The ACK finishes the frame. Without one the MAC calls Repeat, Defer or MissAck.
func (s *Station) AwaitAck() { s.phase = awaitingAck }

// Defer gives up an attempt, and does not count it.
func (s *Station) Defer() { s.phase = min(s.phase, interrupted) }

// SendWithoutCCA implements Injector.
func (s *Station) SendWithoutCCA(f *nodes.Frame) engine.Time {
	if !s.Node.Up() || s.queue.Len() > 0 || s.acking {
		f.Release()
		return 0
	}
	f.Transmitter = s.Node.ID
	f.Length = f.Bytes + int32(s.PHY.Format.Overhead)
	s.number(f)
	s.queue.Push(f)
	s.Radio.Sense(false)
	s.Radio.StopBackoff()
	return s.Transmit() + s.Radio.Flight()
}

// Transmitted implements channels.Listener.
func (s *Station) Transmitted() {
	switch {
	case s.phase != transmitting:
		s.acking = false
	case s.queue.Head().AckRequest:
		s.keepListening()
		s.phase = awaitingAck
		s.Timer = s.Engine.After(s.PHY.AckTimeout+2*s.Radio.Flight(), s.missAck)
	default:
		s.Finish(nodes.Pass)
	}
}

// MissAck counts an attempt that got no ACK, and finishes the frame if that was the last.
func (s *Station) MissAck() {
	f := s.queue.Head()
	if f.Decoy {
		s.Finish(nodes.Pass)
		return
	}
	if s.retry == s.PHY.Retries || f.Pauses > 0 {
		s.Finish(nodes.NoAck)
		return
	}
	s.retry++
	s.phase = contending
	s.access.Attempted(false, 0)
}

// Finish takes the head frame off the queue. It tells the layers above last, as they may send at once.
func (s *Station) Finish(outcome nodes.Reason) {
	f := s.queue.Pop()
	s.retry, s.phase = 0, contending
	s.stopListening()
	s.access.Attempted(true, f.Length)
	if (outcome == nodes.NoAck || outcome == nodes.ChannelBusy) && s.worthMore(f) {
		s.pause(f, outcome)
		return
	}
	s.Node.Finish(f, outcome)
}

// Sensed implements channels.Listener, for a MAC that samples the channel and does not watch it.
func (*Station) Sensed() {}

// AboutToAcknowledge implements Access, for a MAC that need not make way for its own ACKs.
func (*Station) AboutToAcknowledge() {}

// Deliver implements Access, for a MAC that has no frames of its own.
func (s *Station) Deliver(f *nodes.Frame) { s.Node.Arrive(f) }

// Decoded implements channels.Listener.
func (s *Station) Decoded(t *channels.Transmission, wanted bool) {
	f := t.Frame.(*nodes.Frame) //nolint:forcetypeassert // only stations send frames
	if s.Node.Disbelieves(f) {
		return
	}
	s.Node.Witness(f, wanted)
	switch {
	case !wanted:
	case f.Class == nodes.Ack:
		if head := s.queue.Head(); s.phase == awaitingAck && f.To == head.From && f.Sequence == head.Sequence {
			s.Engine.Cancel(s.Timer)
			s.Finish(nodes.Pass)
		}
	case !s.Node.Answers(f.To):
		if s.Verify(f) && (!s.FiltersCopies || !s.Duplicate(f)) {
			s.access.Deliver(f)
		}
	default:
		s.accept(f)
	}
}

// accept acknowledges a frame for this node, and hands it up unless it is a duplicate.
func (s *Station) accept(f *nodes.Frame) {
	if f.AckRequest && !s.acking {
		s.acking = true
		s.ack.To, s.ack.Sequence = f.From, f.Sequence
		s.ackFor = f.Transmitter
		s.ackWait = s.Engine.After(s.PHY.AckGap, s.sendAck)
		if s.Radio.Sleeps() {
			s.Radio.ListenFor(s.PHY.AckGap)
		}
		s.access.AboutToAcknowledge()
	}
	// The radio acknowledges a frame before anything checks its tag.
	if s.Verify(f) && !s.Duplicate(f) {
		s.access.Deliver(f)
	}
}

// Duplicate notes a frame, and reports whether its header makes it a repeat of the last from its source address.
// A forged header can thus make a genuine frame pass for a duplicate.
func (s *Station) Duplicate(f *nodes.Frame) bool {
	return s.seen.repeats(f, s.Engine.Now()) && (f.Retry || !s.PHY.MarksRetries)
}

func (s *Station) acknowledge() {
	if s.Radio.Sending() {
		s.acking = false
		return
	}
	s.Node.Emit(&s.ack, 0)
	s.Radio.Transmit(channels.Burst{Frame: &s.ack, To: s.ackFor, Airtime: s.PHY.AckAirtime, Curve: s.PHY.Modem.Base})
}
