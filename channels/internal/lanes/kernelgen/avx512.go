package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// avx512 holds doubles in one register, and has registers of its own for masks.
type avx512 struct{}

func (avx512) bytes() int             { return 64 }
func (avx512) widest() reg.VecVirtual { return ZMM() }

// loadRows takes each row apart, as one load of two stores must wait for them to reach the cache.
func (avx512) loadRows(from Mem) Op {
	rows := ZMM()
	VMOVUPS(from, rows.AsY())
	VINSERTF32X8(U8(1), from.Offset(rowBytes), rows, rows)
	return rows
}

func (avx512) and(a, b Op) Op         { return apply(VPANDD, a, b) }
func (avx512) or(a, b Op) Op          { return apply(VPORD, a, b) }
func (avx512) xor(a, b Op) Op         { return apply(VPXORD, a, b) }
func (avx512) round(mode U8, x Op) Op { return apply(VRNDSCALEPS, mode, x) }

func (avx512) widen(singles Op) doubles { return doubles{into(ZMM(), VCVTPS2PD, singles)} }
func (avx512) narrow(d doubles) Op      { return into(YMM(), VCVTPD2PS, d[0]) }

func (avx512) compare(instruction func(...Op), operands ...Op) Op {
	truths := K()
	instruction(append(operands, truths)...)
	return truths
}

func (s avx512) disjoint(a, b Op) mask { return mask{s.compare(VPTESTNMD, b, a)} }

func (avx512) join(instruction func(a, b, to Op), a, b mask) mask {
	truths := K()
	instruction(a[0], b[0], truths)
	return mask{truths}
}

func (s avx512) both(a, b mask) mask    { return s.join(KANDW, a, b) }
func (s avx512) any(a, b mask) mask     { return s.join(KORW, a, b) }
func (s avx512) without(a, b mask) mask { return s.join(KANDNW, a, b) }

func (avx512) forSingles(m mask) mask { return m }
func (avx512) forDoubles(m mask) mask { return m }

func (avx512) bits(m mask) reg.GPVirtual {
	bits := GP64()
	KMOVB(m[0], bits.As32())
	return bits
}

func (avx512) keep(m mask, singles Op) Op {
	kept := like(singles)
	VMOVAPS_Z(singles, m[0], kept)
	return kept
}

func (avx512) choose(m mask, yes, no Op) Op { return into(like(no), VBLENDMPS, yes, no, m[0]) }

func (avx512) chooseDoubles(m mask, yes, no doubles) doubles {
	return applyDoubles(VBLENDMPD, yes, no, doubles(m))
}

func (avx512) later(a, b doubles) doubles { return applyDoubles(VPMAXSQ, b, a) }
