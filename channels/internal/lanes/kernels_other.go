//go:build !amd64 || purego

package lanes

const vectors = false

var avx512 = false

// These are never called. They let kernels.go compile on every processor.
var (
	addVectors    = addPortable
	beginVectors  = beginPortable
	endVectors    = endPortable
	exceedVectors = exceedPortable
	busyVectors   func(powers *Powers, receivers *Receivers, blocks int) uint64
	moveVectors   = movePortable
	fadeVectors   = fadePortable
	sortVectors   = sortPortable

	moveAndSortVectors func(strong, weak, shadows []Links, m *Motion, s *Sender, limits *Limits) (_, _ int, _ float32)
)
