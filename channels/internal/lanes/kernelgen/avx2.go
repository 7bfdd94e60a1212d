package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// avx2 holds doubles in two registers. Its masks are vectors too: one of 32-bit lanes, or two of 64-bit lanes.
type avx2 struct{}

func (avx2) bytes() int             { return 32 }
func (avx2) widest() reg.VecVirtual { return YMM() }

func (avx2) loadRows(from Mem) Op { return loadSingles(from) }

func (avx2) and(a, b Op) Op         { return binary(VPAND, a, b) }
func (avx2) or(a, b Op) Op          { return binary(VPOR, a, b) }
func (avx2) xor(a, b Op) Op         { return binary(VPXOR, a, b) }
func (avx2) round(mode U8, x Op) Op { return binary(VROUNDPS, mode, x) }

// stretch runs an instruction that makes 64-bit values on each half of a register.
func stretch(instruction func(...Op), singles Op) []Op {
	upper := XMM()
	VEXTRACTF128(U8(1), singles, upper)
	return []Op{into(YMM(), instruction, singles.(reg.VecVirtual).AsX()), into(YMM(), instruction, upper)}
}

func (avx2) widen(singles Op) doubles { return stretch(VCVTPS2PD, singles) }

func (avx2) narrow(d doubles) Op {
	singles := YMM()
	VCVTPD2PSY(d[0], singles.AsX())
	VINSERTF128(U8(1), into(XMM(), VCVTPD2PSY, d[1]), singles, singles)
	return singles
}

func (avx2) compare(instruction func(...Op), operands ...Op) Op {
	return apply(instruction, operands...)
}

func (s avx2) disjoint(a, b Op) mask { return equalWords(s.and(b, a), words(0)) }

func (s avx2) join(instruction func(a, b, to Op), a, b mask) mask {
	return mask{binary(instruction, s.forSingles(a)[0], s.forSingles(b)[0])}
}

func (s avx2) both(a, b mask) mask {
	if len(a) == 2 && len(b) == 2 {
		return mask{s.and(a[0], b[0]), s.and(a[1], b[1])}
	}
	return s.join(VPAND, a, b)
}

func (s avx2) any(a, b mask) mask     { return s.join(VPOR, a, b) }
func (s avx2) without(a, b mask) mask { return s.join(VPANDN, a, b) }

func (avx2) forSingles(m mask) mask {
	if len(m) == 1 {
		return m
	}
	return mask{apply(VPERMQ, U8(0b11_01_10_00), apply(VSHUFPS, U8(0b10_00_10_00), m[1], m[0]))}
}

func (avx2) forDoubles(m mask) mask {
	if len(m) == 2 {
		return m
	}
	return stretch(VPMOVSXDQ, m[0])
}

func (s avx2) bits(m mask) reg.GPVirtual {
	bits := GP64()
	VMOVMSKPS(s.forSingles(m)[0], bits.As32())
	return bits
}

func (s avx2) keep(m mask, singles Op) Op { return s.and(singles, s.forSingles(m)[0]) }

func blend(truths, yes, no Op) Op {
	chosen := YMM()
	VBLENDVPS(truths, yes, no, chosen)
	return chosen
}

func (s avx2) choose(m mask, yes, no Op) Op { return blend(s.forSingles(m)[0], yes, no) }

func (s avx2) chooseDoubles(m mask, yes, no doubles) doubles {
	m = s.forDoubles(m)
	return doubles{blend(m[0], yes[0], no[0]), blend(m[1], yes[1], no[1])}
}

func (s avx2) later(a, b doubles) doubles {
	return s.chooseDoubles(mask(applyDoubles(VPCMPGTQ, b, a)), a, b)
}
