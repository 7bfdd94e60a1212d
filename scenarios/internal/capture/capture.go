// Package capture writes the frames of a run as a packet capture that Wireshark reads. Each link and router says what
// its own bytes are. docs/traces.md gives the layout.
package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"fogwar/engine"
	"fogwar/nodes"
)

// ErrNoRadio is how a run with nothing to capture fails.
var ErrNoRadio = errors.New("no node has a radio with frames of a standard form, " +
	"so there are no real frames to capture")

// fileHeader and frameHeader are those of the pcap format. Package pcapgo would write them, but it brings gopacket's
// layers, whose tables slow every start and every collection of garbage.
type fileHeader struct {
	Magic                uint32
	Major, Minor         uint16
	_                    [2]uint32
	SnapLength, LinkType uint32
}

type frameHeader struct{ Seconds, Nanoseconds, Captured, Length uint32 }

const (
	nanosecondMagic = 0xa1b23c4d
	snapLength      = 65535
)

// Capture records the frames of a run.
type Capture struct {
	// Frames counts those written, and Wired the crossings of wires, which are left out.
	Frames, Wired int64

	out    *bufio.Writer
	opened bool        // once a world has had a radio
	start  engine.Time // of the episode, as episodes follow one another
}

// New returns a capture in the pcap format, with times in nanoseconds.
func New(out io.Writer) *Capture { return &Capture{out: bufio.NewWriterSize(out, 1<<16)} }

// Watch is for scenarios.Options.Prepare.
func (c *Capture) Watch(w *nodes.World) {
	if err := c.open(w); err != nil {
		w.Engine.At(0, func() { w.Engine.Fail(err) })
		return
	}
	w.OnAir = func(sender *nodes.Node, f *nodes.Frame, retry int) {
		if f.Class == nodes.Wired {
			c.Wired++
		} else if err := c.write(sender, f, retry); err != nil {
			w.Engine.Fail(err)
		}
	}
	w.OnEnd(func() { c.start += w.Duration })
}

// open writes the file's header. A world's radios are all of one kind, so the first tells the type of link.
func (c *Capture) open(w *nodes.World) error {
	if c.opened {
		return nil
	}
	for _, n := range w.Nodes {
		if link, ok := n.Link.(nodes.FrameEncoder); ok {
			c.opened = true
			return binary.Write(c.out, binary.LittleEndian, fileHeader{Magic: nanosecondMagic, Major: 2, Minor: 4,
				SnapLength: snapLength, LinkType: uint32(link.FrameFormat().LinkType)})
		}
	}
	return ErrNoRadio
}

func (c *Capture) write(sender *nodes.Node, f *nodes.Frame, retry int) error {
	link, ok := sender.Link.(nodes.FrameEncoder)
	if !ok {
		return errors.New("only some of the nodes have frames of a standard form")
	}
	payload, err := payloadOf(sender, f, link.FrameFormat())
	if err != nil {
		return err
	}
	frame := link.EncodeFrame(f, retry, payload)
	c.Frames++
	at, length := c.start+sender.World.Engine.Now(), uint32(len(frame))
	header := frameHeader{uint32(at / engine.Second), uint32(at % engine.Second), length, length}
	if err := binary.Write(c.out, binary.LittleEndian, header); err != nil {
		return err
	}
	_, err = c.out.Write(frame)
	return err
}

func payloadOf(sender *nodes.Node, f *nodes.Frame, format nodes.FrameFormat) (nodes.Payload, error) {
	if f.Class == nodes.Ack {
		return nodes.Payload{}, nil
	}
	if router, ok := sender.Router.(nodes.PacketEncoder); ok && (f.Routed || f.Class.Routing()) {
		return router.EncodePacket(f, format)
	}
	headerBytes := 0
	if f.Routed && sender.Router != nil {
		headerBytes = sender.Router.Header()
	}
	return f.CompactPayload(format, headerBytes, f.TimeToLive())
}

// Close ends the capture. It does not close the writer.
func (c *Capture) Close() error { return c.out.Flush() }
