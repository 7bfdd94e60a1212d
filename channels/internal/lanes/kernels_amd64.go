//go:build !purego

package lanes

import "golang.org/x/sys/cpu"

//go:generate go run -C kernelgen . -out ../kernels_amd64.s

var (
	vectors = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT
	// avx512 is read by the kernels. The processors that have AVX-512 without VBMI2 lower their clock for it.
	avx512 = cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VBMI2
)

//go:noescape
func addVectors(air *Air, weak, strong []Links) int

//go:noescape
func beginVectors(air *Air, weak, strong []Links, f *Frame) int

//go:noescape
func endVectors(air *Air, weak, strong []Links, f *Frame) (noticed, released int)

//go:noescape
func exceedVectors(air *Air, links []Links, limit float64) int

//go:noescape
func busyVectors(powers *Powers, receivers *Receivers, blocks int) uint64

//go:noescape
func moveVectors(to, shadows []Links, m *Motion, s *Sender) (furthest float32)

//go:noescape
func moveAndSortVectors(
	strong, weak, shadows []Links, m *Motion, s *Sender, limits *Limits,
) (strongBytes, weakBytes int, furthest float32)

//go:noescape
func fadeVectors(to, links []Links, keys [][Width]uint32, f *Fade)

//go:noescape
func sortVectors(strong, weak, from []Links, limits *Limits) (strongBytes, weakBytes int)
