package traces

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"fogwar/engine"
)

// The columns of a block. Those from colX on hold the bits of floats.
const (
	colTime = iota
	colType
	colNode
	colPeer
	colPacket
	colA
	colB
	colX
	colY
	colZ
	columnCount
)

func columnNames() [columnCount]string {
	return [...]string{"time", "type", "node", "peer", "packet", "a", "b", "x", "y", "z"}
}

// columns is the working space between events and their stored form.
type columns struct {
	values [columnCount][]int64
	packed [columnCount][]byte
}

func (c *columns) resize(n int) {
	for i := range c.values {
		c.values[i] = slices.Grow(c.values[i][:0], n)[:n]
	}
}

func (c *columns) store(events []Event) map[string]storedColumn {
	c.resize(len(events))
	v := &c.values
	for i := range events {
		e := &events[i]
		v[colTime][i], v[colType][i], v[colNode][i], v[colPeer][i] = int64(e.Time), int64(e.Type), int64(e.Node), int64(e.Peer)
		v[colPacket][i], v[colA][i], v[colB][i] = e.Packet, e.A, e.B
		v[colX][i], v[colY][i], v[colZ][i] = int64(math.Float64bits(e.X)), int64(math.Float64bits(e.Y)), int64(math.Float64bits(e.Z))
	}
	stored := make(map[string]storedColumn, columnCount)
	for i, name := range columnNames() {
		column := pack(v[i], c.packed[i], i >= colX)
		stored[name], c.packed[i] = column, column.Data
	}
	return stored
}

// pack stores values in the fewest bytes that span them. Floats are stored whole, or not at all if all are zero.
func pack(values []int64, space []byte, floats bool) storedColumn {
	low, high := values[0], values[0]
	for _, x := range values {
		low, high = min(low, x), max(high, x)
	}
	width := 8
	switch span := uint64(high - low); {
	case floats && low|high != 0 || span > math.MaxUint32:
		low = 0
	case span == 0:
		return storedColumn{Base: low, Data: space[:0]}
	case span <= math.MaxUint8:
		width = 1
	case span <= math.MaxUint16:
		width = 2
	default:
		width = 4
	}
	// Each value is written as eight bytes, and the next overwrites what is too much.
	size := width * len(values)
	data := slices.Grow(space[:0], size+8)[:size+8]
	for i, x := range values {
		binary.LittleEndian.PutUint64(data[i*width:], uint64(x-low))
	}
	return storedColumn{int64(width), low, data[:size]}
}

func (c *columns) load(block *storedBlock, types int, events []Event) error {
	c.resize(len(events))
	v := &c.values
	for i, name := range columnNames() {
		if err := unpack(block.Columns[name], v[i]); err != nil {
			return fmt.Errorf("column %q %w", name, err)
		}
	}
	for i := range events {
		e := &events[i]
		e.Time, e.Type, e.Node, e.Peer = engine.Time(v[colTime][i]), uint16(v[colType][i]), int32(v[colNode][i]), int32(v[colPeer][i])
		e.Packet, e.A, e.B = v[colPacket][i], v[colA][i], v[colB][i]
		e.X, e.Y, e.Z = math.Float64frombits(uint64(v[colX][i])), math.Float64frombits(uint64(v[colY][i])), math.Float64frombits(uint64(v[colZ][i]))
		if uint64(v[colType][i]) >= uint64(types) || int64(e.Node) != v[colNode][i] || int64(e.Peer) != v[colPeer][i] || e.Time < 0 {
			return fmt.Errorf("event %d has a time, type or node out of range", i)
		}
	}
	return nil
}

func unpack(column storedColumn, values []int64) error {
	if column.Width < 0 || column.Width > 8 || int64(len(column.Data)) != column.Width*int64(len(values)) {
		return fmt.Errorf("has %d bytes for %d values of width %d", len(column.Data), len(values), column.Width)
	}
	data := append(column.Data, make([]byte, 8)...) //nolint:gocritic // room to read eight bytes at the last value
	width, mask := int(column.Width), uint64(1)<<(8*column.Width)-1
	for i := range values {
		values[i] = column.Base + int64(binary.LittleEndian.Uint64(data[i*width:])&mask)
	}
	return nil
}
