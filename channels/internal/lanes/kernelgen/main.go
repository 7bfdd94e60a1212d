// Kernelgen writes the vector kernels of package lanes, each for AVX2 and for AVX-512 from one description.
// Run it with `go generate ./channels/internal/lanes`.
//
// Each kernel gives the results of its portable twin. None uses a fused multiply-add, which rounds differently.
// Operands are in Go's order: VSUBPD(a, b, c) is c = b - a.
package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // avo is written to be used so
)

func main() {
	ConstraintExpr("!purego")
	declareTypes()
	kernel("add", "func(air *byte, weak, strong []byte) int", add)
	kernel("begin", "func(air *byte, weak, strong []byte, f *byte) int", begin)
	kernel("end", "func(air *byte, weak, strong []byte, f *byte) (noticed, released int)", end)
	kernel("exceed", "func(air *byte, links []byte, limit float64) int", exceed)
	kernel("busy", "func(powers, receivers *byte, blocks int) uint64", busy)
	kernel("move", "func(to, shadows []byte, m, s *byte) (furthest float32)", move)
	kernel("moveAndSort",
		"func(strong, weak, shadows []byte, m, s, limits *byte) (strongBytes, weakBytes int, furthest float32)", moveAndSort)
	kernel("fade", "func(to, links, keys []byte, f *byte)", fade)
	kernel("sort", "func(strong, weak, from []byte, limits *byte) (strongBytes, weakBytes int)", sort)
	Generate()
}
