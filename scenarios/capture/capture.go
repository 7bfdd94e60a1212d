// Package capture writes the frames of a run as a packet capture that Wireshark reads: real 802.15.4 and 802.11
// frames, of the lengths simulated, with AODV's messages as RFC 3561 lays them out. docs/traces.md gives the layout.
package capture

import (
	"bufio"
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

// Faults of a run that a capture cannot hold.
var (
	ErrNoRadio   = errors.New("no node has an 802.15.4 or 802.11b radio, so there are no real frames to capture")
	ErrTwoRadios = errors.New("the run has both 802.15.4 and 802.11b radios, and a .pcap file holds one kind: use .pcapng")
)

// Capture records the frames of a run.
type Capture struct {
	// Frames counts those written, and LeftOut those on wires and idealised links, which have no real form.
	Frames, LeftOut int64

	file  file
	start engine.Time // of the episode, as episodes follow one another
	frame []byte
}

// New returns a capture in the pcap format, or else in pcapng.
func New(out io.Writer, pcapng bool) *Capture {
	return &Capture{file: file{out: bufio.NewWriterSize(out, 1<<16), next: pcapng}}
}

// Watch is for scenarios.Options.Prepare. A world that the capture cannot hold fails with ErrNoRadio or ErrTwoRadios.
func (c *Capture) Watch(w *nodes.World) {
	links := make([]uint16, len(w.Nodes))
	for i, n := range w.Nodes {
		if links[i] = linkOf(n); links[i] != noLink {
			c.file.declare(links[i])
		}
	}
	switch {
	case len(c.file.links) == 0:
		w.Engine.Fail(ErrNoRadio)
	case len(c.file.links) > 1 && !c.file.next:
		w.Engine.Fail(ErrTwoRadios)
	}
	w.OnAir = func(sender *nodes.Node, f *nodes.Frame, retry int) {
		switch link := links[sender.ID]; {
		case link == noLink || f.Class == nodes.Wired:
			c.LeftOut++
			return
		case link == wpanLink:
			c.frame = appendWPAN(c.frame[:0], sender, f)
		default:
			c.frame = appendWiFi(c.frame[:0], sender, f, retry > 0)
		}
		c.Frames++
		if err := c.file.write(links[sender.ID], c.start+w.Engine.Now(), c.frame); err != nil {
			w.Engine.Fail(err)
		}
	}
	w.OnEnd(func() { c.start += w.Duration })
}

// Close ends the capture. It does not close the writer.
func (c *Capture) Close() error { return c.file.out.Flush() }

func linkOf(n *nodes.Node) uint16 {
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
