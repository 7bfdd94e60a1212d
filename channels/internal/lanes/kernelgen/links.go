package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// everywhere copies a 32-bit value to every lane of the widest register.
func everywhere(value Mem) Op { return into(cpu.widest(), VBROADCASTSS, value) }

// polynomial loads the terms, and returns what evaluates them.
func polynomial(name string, count int) func(x Op) Op {
	terms := make([]Op, count)
	for i := range terms {
		terms[i] = everywhere(variable(name).Offset(4 * i))
	}
	return func(x Op) Op {
		sum := apply(VMULPS, terms[count-1], x)
		for i := count - 2; i >= 0; i-- {
			sum = apply(VMULPS, x, apply(VADDPS, terms[i], sum))
		}
		return sum
	}
}

func log2(x Op, ofFraction func(Op) Op) Op {
	mantissaBits := named("mantissaBits")
	fraction := apply(VSUBPS, single(1), cpu.or(single(1), cpu.and(words(1<<mantissaBits-1), x)))
	whole := apply(VCVTDQ2PS, apply(VPSUBD, words(named("bias")), apply(VPSRLD, U8(mantissaBits), x)))
	return apply(VADDPS, whole, ofFraction(fraction))
}

// The modes of rounding.
const (
	nearest = U8(8)
	down    = U8(9)
)

func exp2(x Op, ofFraction func(Op) Op) Op {
	whole := cpu.round(down, x)
	fraction := apply(VADDPS, single(1), ofFraction(apply(VSUBPS, whole, x)))
	exponent := apply(VPSUBD, words(named("LogOffset")), apply(VCVTPS2DQ, whole))
	return apply(VPADDD, fraction, apply(VPSLLD, U8(named("mantissaBits")), exponent))
}

func squaredDistances(leg record, seconds doubles, here []doubles) Op {
	var sum doubles
	for i, axis := range []string{"X", "Y", "Z"}[:len(here)] {
		there := applyDoubles(VADDPD, leg.doubles(axis), applyDoubles(VMULPD, leg.doubles("V"+axis), seconds))
		offset := applyDoubles(VSUBPD, here[i], there)
		square := applyDoubles(VMULPD, offset, offset)
		if sum != nil {
			square = applyDoubles(VADDPD, sum, square)
		}
		sum = square
	}
	return cpu.narrow(sum)
}

func copyBlock(from, to record) {
	block := GP32()
	MOVL(from.field("Block"), block)
	MOVL(block, to.field("Block"))
}

const rowBytes = 32 // of a block of singles

// eachRow changes rows of numbers, as many at once as a register holds.
func eachRow(from, to, bytes reg.Register, change func(Op) Op) {
	at := zero()
	loop(at, bytes, cpu.bytes(), func() {
		VMOVUPS(change(cpu.loadRows(Mem{Base: from, Index: at, Scale: 1})), Mem{Base: to, Index: at, Scale: 1})
	})
}

func move() {
	signals := moved()
	to := slice("to", "Links")
	signals(func(shadows record, signal Op) {
		VMOVUPS(signal, to.field("Signal"))
		copyBlock(shadows, to)
		to.advance()
	})
}

func moveAndSort() {
	signals := moved()
	out := newSorter()
	signals(func(shadows record, signal Op) { out.put(shadows, signal, nil) })
	out.finish()
}

// alongLines and onDisk load a law, and return what takes squared distances to the logarithms of signals.
func alongLines(sender record) func(squared Op) Op {
	line := func(name string) func(Op) Op {
		start, slope := everywhere(sender.field(name)), everywhere(sender.field(name+"Slope"))
		return func(log Op) Op { return apply(VADDPS, start, apply(VMULPS, slope, log)) }
	}
	logTerms, most := polynomial("logTerms", 5), everywhere(sender.field("Most"))
	near, far := line("Near"), line("Far")
	return func(squared Op) Op {
		log := log2(squared, logTerms)
		return apply(VMAXPS, single(0), apply(VMINPS, most, apply(VMINPS, near(log), far(log))))
	}
}

func onDisk(sender record) func(squared Op) Op {
	centre, slope := everywhere(sender.field("Centre")), everywhere(sender.field("Slope"))
	edge, ring := everywhere(sender.field("RangeSquared")), everywhere(sender.field("Ring"))
	return func(squared Op) Op {
		inRange := apply(VADDPS, centre, apply(VMULPS, slope, apply(VSQRTPS, squared)))
		return cpu.choose(compareSingles(squared, atMost, edge), inRange, ring)
	}
}

// moved works in passes. One would be so long a chain of operations that the processor could not overlap blocks.
// It returns the last, which hands on each block's signals.
func moved() func(put func(shadows record, signal Op)) {
	motion, sender := pointer("m", "Motion"), pointer("s", "Sender")
	legs := record{"Legs", motion.address("Legs")}
	squares, gains := motion.address("squares"), motion.address("gains")
	end := zero()
	seconds, here := sender.double("Seconds"), []doubles{sender.double("X"), sender.double("Y"), sender.double("Z")}
	measure := func(here []doubles) func() {
		return func() {
			eachLinks("shadows", func(shadows record) {
				VMOVUPS(squaredDistances(legs.at(shadows), seconds, here), Mem{Base: squares, Index: end, Scale: 1})
				ADDQ(U8(rowBytes), end)
			})
		}
	}
	CMPB(sender.field("Level"), U8(0))
	either(JEQ, measure(here[:2]), measure(here))

	CMPB(sender.field("Disk"), U8(0))
	either(JNE,
		func() { eachRow(squares, gains, end, alongLines(sender)) },
		func() { eachRow(squares, gains, end, onDisk(sender)) })
	expTerms := polynomial("expTerms", 4)
	eachRow(gains, gains, end, func(log Op) Op { return exp2(log, expTerms) })

	reach, decodable := sender.single("ReachSquared"), sender.single("Decodable")
	return func(put func(record, Op)) {
		at, furthest := zero(), into(YMM(), VMOVUPS, single(0))
		eachLinks("shadows", func(shadows record) {
			squared := loadSingles(Mem{Base: squares, Index: at, Scale: 1})
			signal := apply(VMULPS, shadows.field("Signal"), loadSingles(Mem{Base: gains, Index: at, Scale: 1}))
			signal = cpu.keep(compareSingles(squared, atMost, reach), signal)
			ADDQ(U8(rowBytes), at)
			VMAXPS(cpu.keep(compareSingles(signal, atLeast, decodable), squared), furthest, furthest)
			put(shadows, signal)
		})
		Store(greatestOf(furthest), Return("furthest"))
	}
}

func greatestOf(singles reg.VecVirtual) reg.Register {
	greatest := XMM()
	VEXTRACTF128(U8(1), singles, greatest)
	VMAXPS(singles.AsX(), greatest, greatest)
	for _, order := range []U8{0b01_00_11_10, 0b10_11_00_01} {
		VMAXPS(into(XMM(), VPERMILPS, order, greatest), greatest, greatest)
	}
	return greatest
}

func fade() {
	keys, f := Load(Param("keys").Base(), GP64()), pointer("f", "Fade")
	rows, end := f.address("rows"), zero()
	own := f.single("Key")
	eachLinks("links", func(links record) {
		offset := GP64()
		IMUL3L(U32(rowBytes), links.field("Block"), offset.As32())
		VMOVUPS(apply(VPADDD, Mem{Base: keys, Index: offset, Scale: 1}, own), Mem{Base: rows, Index: end, Scale: 1})
		ADDQ(U8(rowBytes), end)
	})

	turned := everywhere(f.field("Turned"))
	present, next := everywhere(f.field("Present")), everywhere(f.field("Next"))
	stir := func(hash Op, shift U8) Op { return cpu.xor(hash, apply(VPSRLD, shift, hash)) }
	eachRow(rows, rows, end, func(key Op) Op {
		hash := cpu.xor(key, cpu.choose(mask{cpu.compare(VPCMPGTD, turned, key)}, next, present))
		hash = apply(VPMULLD, words(named("firstMultiplier")), stir(hash, 16))
		hash = apply(VPMULLD, words(named("secondMultiplier")), stir(hash, 15))
		return fadeIndex(stir(hash, 16))
	})

	to, gains := slice("to", "Links"), f.address("Gains")
	eachLinks("links", func(links record) {
		VMOVUPS(apply(VMULPS, links.field("Signal"), gather(gains, rows)), to.field("Signal"))
		copyBlock(links, to)
		to.advance()
		ADDQ(U8(rowBytes), rows)
	})
}

// gather looks up a row of indices one by one, which takes under half the time of the instruction for it.
func gather(table, indices reg.Register) Op {
	halves := [2]reg.VecVirtual{YMM(), YMM()}
	for lane := range 8 {
		index, half := GP64(), halves[lane/4].AsX()
		MOVL(Mem{Base: indices, Disp: 4 * lane}, index.As32())
		if value := (Mem{Base: table, Index: index, Scale: 4}); lane%4 == 0 {
			VMOVSS(value, half)
		} else {
			VINSERTPS(U8(lane%4<<4), value, half, half)
		}
	}
	VINSERTF128(U8(1), halves[1].AsX(), halves[0], halves[0])
	return halves[0]
}

func fadeIndex(draw Op) Op {
	dropped, least := named("mantissaBits")-named("FadeStepBits"), named("leastDraw")
	size := apply(VCVTDQ2PS, apply(VPMAXSD, words(least), apply(VPSRLD, U8(1), draw)))
	first := uint64(math.Float32bits(float32(least))) >> dropped
	step := apply(VPMINSD, words(named("FadeHalf")-1), apply(VPSUBD, words(first), apply(VPSRLD, U8(dropped), size)))
	upper := apply(VPSRAD, U8(31), apply(VPSLLD, U8(31), draw))
	return apply(VPADDD, cpu.and(words(named("FadeHalf")), upper), step)
}
