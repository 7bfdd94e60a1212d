package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

func sort() {
	out := newSorter()
	eachLinks("from", func(from record) {
		signal := loadSingles(from.field("Signal"))
		out.put(from, magnitude(signal), cpu.and(words(1<<31), signal))
	})
	out.finish()
}

// sorter fills the parameters strong and weak.
type sorter struct {
	strongs, weaks record
	floor, strong  Op
}

func newSorter() sorter {
	limits := pointer("limits", "Limits")
	floor := limits.single("Floor")
	return sorter{slice("strong", "Links"), slice("weak", "Links"), floor, apply(VMAXPS, floor, limits.single("Strong"))}
}

// put writes a block to both lists, and moves on in the one that it belongs to. The signs may be nil.
func (s sorter) put(from record, sizes, signs Op) {
	size := apply(VMINPS, single(float32(named("MaxSignal"))), cpu.round(nearest, sizes))
	kept, signal := compareSingles(size, atLeast, s.floor), size
	if signs != nil {
		signal = cpu.or(size, signs)
	}
	signal = cpu.keep(kept, signal)
	block := GP32()
	MOVL(from.field("Block"), block)
	var following [2]reg.GPVirtual
	for i, list := range []record{s.strongs, s.weaks} {
		VMOVUPS(signal, list.field("Signal"))
		MOVL(block, list.field("Block"))
		following[i] = GP64()
		LEAQ(Mem{Base: list.base, Disp: sizeOf("Links")}, following[i])
	}
	keptBits, strongBits := cpu.bits(kept), cpu.bits(compareSingles(size, atLeast, s.strong))
	TESTQ(keptBits, keptBits)
	CMOVQEQ(s.weaks.base, following[1])
	TESTQ(strongBits, strongBits)
	CMOVQNE(following[0], s.strongs.base)
	CMOVQEQ(following[1], s.weaks.base)
}

func (s sorter) finish() {
	for i, list := range []record{s.strongs, s.weaks} {
		SUBQ(Load(ParamIndex(i).Base(), GP64()), list.base)
		Store(list.base, ReturnIndex(i))
	}
}
