package main

import (
	"sync"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// list is one of an Air's lists of slots, with or without their signals.
type list struct {
	slots, signals, orders, length reg.GPVirtual
}

func newList(air record, slots string) *list {
	l := &list{slots: air.address(slots), orders: GP64(), length: zero()}
	LEAQ(laneOrders(), l.orders)
	return l
}

// add packs the lanes of a mask, given its bits, at the list's end.
func (l *list) add(links record, bits reg.GPVirtual) {
	order := into(YMM(), VPMOVZXBD, Mem{Base: l.orders, Index: bits, Scale: 8})
	first := into(YMM(), VPSLLD, U8(3), links.single("Block"))
	VMOVUPS(cpu.or(first, order), Mem{Base: l.slots, Index: l.length, Scale: 4})
	if l.signals != nil {
		VMOVUPS(apply(VPERMPS, links.field("Signal"), order), Mem{Base: l.signals, Index: l.length, Scale: 4})
	}
	POPCNTQ(bits, bits)
	ADDQ(bits, l.length)
}

// laneOrders is a table that has, for each mask, a byte for each of its lanes.
var laneOrders = sync.OnceValue(func() Mem {
	table := GLOBL("laneOrders", RODATA|NOPTR)
	for bits := range 256 {
		var order uint64
		for lane := 7; lane >= 0; lane-- {
			if bits>>lane&1 != 0 {
				order = order<<8 | uint64(lane)
			}
		}
		DATA(8*bits, U64(order))
	}
	return table
})

// shortlist notes the few blocks that have something to report, with no branch, for a second loop to list.
type shortlist struct{ first, next reg.GPVirtual }

func newShortlist(air record) shortlist {
	s := shortlist{air.address("shortlist"), GP64()}
	MOVQ(s.first, s.next)
	return s
}

func (s shortlist) note(links record, m mask) {
	entry, bits := record{"shortlisted", s.next}, cpu.bits(m)
	MOVQ(links.base, entry.field("Links"))
	MOVQ(bits, entry.field("Bits"))
	TESTQ(bits, bits)
	following := GP64()
	LEAQ(Mem{Base: s.next, Disp: sizeOf("shortlisted")}, following)
	CMOVQNE(following, s.next)
}

func (s shortlist) report(air record) *list {
	out, entry := newList(air, "slots"), record{"shortlisted", s.first}
	out.signals = air.address("signals")
	loop(s.first, s.next, sizeOf("shortlisted"), func() {
		links := record{"Links", entry.address("Links")}
		linked := cpu.bits(compareSingles(loadSingles(links.field("Signal")), different, single(0)))
		ANDQ(entry.field("Bits"), linked)
		out.add(links, linked)
	})
	return out
}
