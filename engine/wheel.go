package engine

import (
	"math/bits"

	"fogwar/internal/bit"
)

// The wheel has a bucket for each stretch of 16 µs, and comes round after 33 ms.
const (
	bucketBits = 14
	bucketSpan = 1 << bucketBits
	wheelWords = 32
	buckets    = 64 * wheelWords
)

// wheel holds the callbacks that are due soon, by bucket and in no order within one. Most of a MAC's timers are
// cancelled, and here that costs as little as setting them.
type wheel struct {
	// links has a ring for each bucket. The buckets' own links come first, and then those of the slots.
	links  []link
	filled [wheelWords]uint64 // a bit for each bucket that holds any
	words  uint32             // a bit for each of those words that is not 0
}

type link struct{ next, previous uint32 }

func bucketAt(t Time) uint32 { return uint32(t>>bucketBits) % buckets }

func (w *wheel) start(slots int) {
	w.links = make([]link, buckets+slots, buckets+2*slots)
	for bucket := range uint32(buckets) {
		w.links[bucket] = link{bucket, bucket}
	}
}

func (w *wheel) add(index uint32, at Time) {
	links, bucket := w.links, bucketAt(at)
	own, next := buckets+index, links[bucket].next
	links[own] = link{next, bucket}
	links[bucket].next = own
	links[next].previous = own
	w.filled[bucket/64] |= 1 << (bucket % 64)
	w.words |= 1 << (bucket / 64)
}

func (w *wheel) remove(index uint32, at Time) {
	own := w.links[buckets+index]
	w.links[own.previous].next = own.next
	w.links[own.next].previous = own.previous
	w.mark(bucketAt(at), own.next == own.previous)
}

// mark has no branch, as whether a bucket is left empty cannot be predicted.
func (w *wheel) mark(bucket uint32, empty bool) {
	word := bucket / 64 % wheelWords
	w.filled[word] &^= uint64(bit.Of(empty)) << (bucket % 64)
	w.words &^= uint32(bit.Of(w.filled[word] == 0)) << word
}

// first returns the earliest bucket, of which there must be one.
// The horizon is over a word short of a whole turn, so the present word holds nothing of the next turn.
func (w *wheel) first(now Time) (bucket uint32) {
	word := bucketAt(now) / 64
	word = (word + uint32(bits.TrailingZeros32(bits.RotateLeft32(w.words, -int(word))))) % wheelWords
	return 64*word + uint32(bits.TrailingZeros64(w.filled[word]))
}

// vacate leaves a bucket empty. Its slots' own links stay as they are.
func (w *wheel) vacate(bucket uint32) {
	w.links[bucket] = link{bucket, bucket}
	w.mark(bucket, true)
}
