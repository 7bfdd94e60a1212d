package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// A block of 32-bit values is one YMM register. A block of 64-bit values, and a truth for each lane, take one
// register or two, as the instruction set has it.
type (
	doubles []Op
	mask    []Op
)

const blockBytes = 64 // of doubles

// instructionSet is what AVX2 and AVX-512 do differently.
type instructionSet interface {
	bytes() int // of its widest registers
	widest() reg.VecVirtual
	loadRows(from Mem) Op // fills one, from blocks of singles that have just been stored

	and(a, b Op) Op
	or(a, b Op) Op
	xor(a, b Op) Op
	round(mode U8, x Op) Op
	widen(singles Op) doubles
	narrow(d doubles) Op

	// compare takes an instruction whose last operand is the result.
	compare(instruction func(...Op), operands ...Op) Op
	disjoint(a, b Op) mask
	both(a, b mask) mask
	any(a, b mask) mask
	without(a, b mask) mask
	// forSingles and forDoubles return a mask in the form that is quickest for such values.
	forSingles(m mask) mask
	forDoubles(m mask) mask
	bits(m mask) reg.GPVirtual

	keep(m mask, singles Op) Op // with 0 in the other lanes
	choose(m mask, yes, no Op) Op
	chooseDoubles(m mask, yes, no doubles) doubles
	later(a, b doubles) doubles // of times
}

// cpu is the set for which code is being written.
var cpu instructionSet

func into(result reg.VecVirtual, instruction func(...Op), operands ...Op) reg.VecVirtual {
	instruction(append(operands, result)...)
	return result
}

// like returns a new register of the same size.
func like(register Op) reg.VecVirtual {
	if IsZMM(register) {
		return ZMM()
	}
	return YMM()
}

// apply and its kin run an instruction into a new register, so that kernels read as expressions.
// The last operand must be a register.
func apply(instruction func(...Op), operands ...Op) Op {
	return into(like(operands[len(operands)-1]), instruction, operands...)
}

func binary(instruction func(a, b, to Op), a, b Op) Op {
	result := like(b)
	instruction(a, b, result)
	return result
}

func loadSingles(from Op) Op { return into(YMM(), VMOVUPS, from) }

func spread(double Op) doubles {
	return slices.Repeat(doubles{into(cpu.widest(), VBROADCASTSD, double)}, blockBytes/cpu.bytes())
}

// applyDoubles is apply for each register of a block.
func applyDoubles(instruction func(...Op), operands ...doubles) (results doubles) {
	for part := range operands[0] {
		var parts []Op
		for _, operand := range operands {
			parts = append(parts, operand[part])
		}
		results = append(results, into(cpu.widest(), instruction, parts...))
	}
	return results
}

func loadDoubles(from doubles) doubles { return applyDoubles(VMOVUPD, from) }

func storeDoubles(from, to doubles) {
	for part := range from {
		VMOVUPD(from[part], to[part])
	}
}

// The predicates of VCMPPS and VCMPPD.
const (
	below     = U8(0x11)
	atMost    = U8(0x12)
	different = U8(0x0c)
	atLeast   = U8(0x1d)
	above     = U8(0x1e)
)

func compareSingles(a Op, predicate U8, b Op) mask { return mask{cpu.compare(VCMPPS, predicate, b, a)} }

func compareDoubles(a doubles, predicate U8, b doubles) (m mask) {
	for part := range a {
		m = append(m, cpu.compare(VCMPPD, predicate, b[part], a[part]))
	}
	return m
}

func equalWords(a, b Op) mask { return mask{cpu.compare(VPCMPEQD, b, a)} }

func magnitude(singles Op) Op { return cpu.and(words(math.MaxInt32), singles) }

var constants = map[uint64]Mem{}

// repeated returns the address of a vector that repeats 64 bits.
func repeated(bits uint64) Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = GLOBL(fmt.Sprintf("repeated%016x", bits), RODATA|NOPTR)
		for offset := 0; offset < blockBytes; offset += 8 {
			DATA(offset, U64(bits))
		}
	}
	return constants[bits]
}

func words(word uint64) Mem { return repeated(word<<32 | word) }
func single(x float32) Mem  { return words(uint64(math.Float32bits(x))) }
