package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// kernel writes a function with a body for each instruction set. The signature need only have the layout of the one
// in kernels_amd64.go, which go vet checks.
func kernel(name, signature string, body func()) {
	TEXT(name+"Vectors", NOSPLIT, signature)
	with := func(set instructionSet) func() {
		return func() {
			cpu = set
			body()
		}
	}
	CMPB(variable("avx512"), U8(0))
	either(JEQ, with(avx512{}), with(avx2{}))
	VZEROUPPER()
	RET()
}

func variable(name string) Mem { return NewDataAddr(Symbol{Name: "·" + name}, 0) }

var labels int // so far

func newLabel() string {
	labels++
	return fmt.Sprint("label", labels)
}

// unless runs the body if the jump is not taken.
func unless(jump func(Op), body func()) {
	after := newLabel()
	jump(LabelRef(after))
	body()
	Label(after)
}

// either runs the first body if the jump is not taken, and the second if it is.
func either(jump func(Op), first, second func()) {
	after := newLabel()
	unless(jump, func() {
		first()
		JMP(LabelRef(after))
	})
	second()
	Label(after)
}

// ifSet runs the body if a field of type bool is true.
func ifSet(flag Mem, body func()) {
	CMPB(flag, U8(0))
	unless(JEQ, body)
}

// loop runs the body, and moves the cursor on, until that reaches the end.
func loop(cursor, end reg.Register, step int, body func()) {
	CMPQ(cursor, end)
	unless(JCC, func() {
		again := newLabel()
		Label(again)
		body()
		ADDQ(U32(step), cursor)
		CMPQ(cursor, end)
		JCS(LabelRef(again))
	})
}

// eachLinks runs the body for each element of a parameter of type []Links.
func eachLinks(parameter string, body func(links record)) {
	links := slice(parameter, "Links")
	end := GP64()
	IMUL3Q(U32(sizeOf("Links")), Load(Param(parameter).Len(), GP64()), end)
	ADDQ(links.base, end)
	loop(links.base, end, sizeOf("Links"), func() { body(links) })
}

func zero() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}
