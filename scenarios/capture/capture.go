// Package capture writes the frames of a run as a packet capture that Wireshark reads: real 802.15.4 and 802.11
// frames, of the lengths simulated, with AODV's messages as RFC 3561 lays them out. docs/traces.md gives the layout.
package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/mac"
)

// The link types, as tcpdump.org numbers them.
const (
	noLink       = 0
	radiotapLink = 127
	wpanLink     = 195 // 802.15.4 with its checksum
)

// ErrNoRadio is how a run with nothing to capture fails.
var ErrNoRadio = errors.New("no node has an 802.15.4 or 802.11b radio, so there are no real frames to capture")

// The header of a pcap file. Go's library for the format would add half a millisecond to the start of every command.
const (
	nanosecondMagic = 0xa1b23c4d
	version2dot4    = 4<<16 | 2
	snapLength      = 65535
)

// Capture records the frames of a run.
type Capture struct {
	// Frames counts those written, and Wired the crossings of wires, which are left out.
	Frames, Wired int64

	out         *bufio.Writer
	link        uint32      // a world's radios are all of one kind
	start       engine.Time // of the episode, as episodes follow one another
	head, frame []byte
}

// New returns a capture in the pcap format, with times in nanoseconds.
func New(out io.Writer) *Capture { return &Capture{out: bufio.NewWriterSize(out, 1<<16)} }

// Watch is for scenarios.Options.Prepare.
func (c *Capture) Watch(w *nodes.World) {
	for i := 0; c.link == noLink && i < len(w.Nodes); i++ {
		if c.link = linkOf(w.Nodes[i]); c.link != noLink {
			c.writeWords(nanosecondMagic, version2dot4, 0, 0, snapLength, c.link)
		}
	}
	if c.link == noLink {
		w.Engine.At(0, func() { w.Engine.Fail(ErrNoRadio) })
		return
	}
	w.OnAir = func(sender *nodes.Node, f *nodes.Frame, retry int) {
		switch {
		case f.Class == nodes.Wired:
			c.Wired++
			return
		case c.link == wpanLink:
			c.frame = appendWPAN(c.frame[:0], sender, f)
		default:
			c.frame = appendWiFi(c.frame[:0], sender, f, retry > 0)
		}
		at, length := c.start+w.Engine.Now(), uint32(len(c.frame))
		c.Frames++
		c.writeWords(uint32(at/engine.Second), uint32(at%engine.Second), length, length)
		if _, err := c.out.Write(c.frame); err != nil {
			w.Engine.Fail(err)
		}
	}
	w.OnEnd(func() { c.start += w.Duration })
}

func (c *Capture) writeWords(words ...uint32) {
	c.head = c.head[:0]
	for _, word := range words {
		c.head = binary.LittleEndian.AppendUint32(c.head, word)
	}
	_, _ = c.out.Write(c.head) // bufio keeps the error for the next write
}

// Close ends the capture. It does not close the writer.
func (c *Capture) Close() error { return c.out.Flush() }

func linkOf(n *nodes.Node) uint32 {
	band, ok := n.Link.(mac.Band)
	switch {
	case !ok:
	case sameBand(band, new(mac.WPAN)):
		return wpanLink
	case sameBand(band, new(mac.WiFi)):
		return radiotapLink
	}
	return noLink
}

func sameBand(a, b mac.Band) bool {
	first, last := a.Channels()
	otherFirst, otherLast := b.Channels()
	return first == otherFirst && last == otherLast
}
