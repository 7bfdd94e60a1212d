package capture

import (
	"bufio"
	"encoding/binary"
	"slices"

	"fogwar/engine"
)

// file writes pcap or pcapng, with times in nanoseconds. Go's library for them would add half a
// millisecond to the start of every command.
type file struct {
	out    *bufio.Writer
	next   bool     // pcapng, the "next generation"
	links  []uint16 // in pcapng, an interface each
	record []byte
}

const (
	nanosecondMagic = 0xa1b23c4d
	byteOrderMagic  = 0x1a2b3c4d
	sectionBlock    = 0x0a0d0d0a
	interfaceBlock  = 1
	packetBlock     = 6
	snapLength      = 65535
	version2dot4    = 4<<16 | 2
	resolutionOf1   = 1<<16 | 9 // the option if_tsresol, one byte long
)

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// declare writes the headers that frames of a link type need. The buffer keeps any error for later.
func (f *file) declare(link uint16) {
	if slices.Contains(f.links, link) {
		return
	}
	switch f.links = append(f.links, link); {
	case !f.next:
		_, _ = f.out.Write(appendWords(nil, nanosecondMagic, version2dot4, 0, 0, snapLength, uint32(link)))
	case len(f.links) == 1:
		_ = f.block(sectionBlock, nil, byteOrderMagic, 1, ^uint32(0), ^uint32(0))
		fallthrough
	default:
		_ = f.block(interfaceBlock, nil, uint32(link), snapLength, resolutionOf1, 9, 0)
	}
}

func (f *file) write(link uint16, at engine.Time, frame []byte) error {
	length := uint32(len(frame))
	if f.next {
		return f.block(packetBlock, frame, uint32(slices.Index(f.links, link)), uint32(at>>32), uint32(at), length, length)
	}
	f.record = append(appendWords(f.record[:0], uint32(at/engine.Second), uint32(at%engine.Second), length, length), frame...)
	_, err := f.out.Write(f.record)
	return err
}

func (f *file) block(kind uint32, data []byte, fields ...uint32) error {
	padding := -len(data) & 3
	length := uint32(12 + 4*len(fields) + len(data) + padding)
	f.record = append(appendWords(appendWords(f.record[:0], kind, length), fields...), data...)
	f.record = appendWords(append(f.record, make([]byte, padding)...), length)
	_, err := f.out.Write(f.record)
	return err
}
