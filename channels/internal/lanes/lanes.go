// Package lanes is the medium's inner loops. Radios are kept in blocks of eight, one in each lane, so that a
// processor with AVX2 or AVX-512 handles a block at once. Each kernel has a portable twin that gives the same bits.
//
// A power is a whole number of units. Totals stay under 2^53, so sums are exact in any order.
package lanes

import "fogwar/engine"

// Width is the number of radios in a block.
const Width = 8

// MaskBlocks is how many blocks have a bit for each radio in one word.
const MaskBlocks = 64 / Width

// Links is one sender's signals at a block of radios. A signal of 0 is no link, and a negative one brings its
// energy but cannot be decoded.
type Links struct {
	Signal [Width]float32
	Block  int32
}

// Sorted is all of a sender's signals.
type Sorted struct {
	Strong []Links // the blocks in which a radio may be able to decode it
	Weak   []Links
}

// Powers is all that a signal too weak to decode touches.
type Powers struct {
	Total [Width]float64 // of every signal on the air, without the noise
	Alarm [Width]float64 // while the total stays at or under this, changes in it matter to no one
}

// Receivers is what a signal strong enough to decode touches.
type Receivers struct {
	State       [Width]State
	Signal      [Width]float32 // of the frame locked on
	Sensitivity [Width]float32
	_           [Width]float32
	BusyAbove   [Width]float64     // the carrier sense threshold
	QuietSince  [Width]engine.Time // when the channel last fell quiet, or when its reservation ends
}

// State is a receiver's flags, and above them the id of the transmission that it is locked on to.
type State uint32

// The flags. The kernels lock and release a receiver that has none that they heed, and report the others.
const (
	Locked     State = 1 << iota
	Deaf             // sending, asleep, switched off, or tuned to another channel
	Sensing          // its listener wants to know when the channel turns busy or quiet
	Particular       // it must look at every frame, as it overhears or its noise varies
	Watched          // something must know at once when it starts on a frame that it wants
	Followed         // its Radio has taken over the lock
	Unsettled        // its frame has met interference, or is addressed to it

	FlagBits       = 8
	Flags    State = 1<<FlagBits - 1
)

// Powers that the medium holds.
const (
	MaxSignal = 1 << 50
	// NearClip is the signal, 20 dB under that, from which the clip can decide a frame's fate.
	NearClip = MaxSignal / 100
	// NoAlarm goes off only when one more signal could make a sum inexact.
	NoAlarm = 1<<53 - 2*MaxSignal
)

// Air is one channel as every radio finds it, and what the last kernel has reported.
type Air struct {
	Powers    []Powers
	Receivers []Receivers

	// The radios that the caller must see to, each by its slot, which is Block * Width + lane, and with its signal.
	// A list costs no branch to write, and only one to read.
	slots   []int32
	signals []float32
	// Those that End has released.
	released []int32

	shortlist []shortlisted
}

// shortlisted is a vector kernel's note of a block that has something to report. It means nothing once that returns.
type shortlisted struct{ Links, Bits uintptr }

// Frame says how receivers take a transmission.
type Frame struct {
	// A receiver locks on while its total is at most signal * LockFactor - Noise. Its alarm is then
	// signal * CleanFactor - Noise, or LeastAlarm if that is more.
	LockFactor, CleanFactor, Noise, LeastAlarm float64

	End, Reserved engine.Time
	Timed         bool // whether receivers keep QuietSince
	Listed        bool // whether those released are wanted

	Lock   State // of a receiver that the kernel has locked on to it
	Whole  State // the same, unless the frame was cut short
	Heeded State // the bits of a state that keep the kernel from locking or releasing
}

// Legs is where a block of radios is: at X + VX * seconds, and so on.
type Legs struct{ X, Y, Z, VX, VY, VZ [Width]float64 }

// Motion is where all radios are.
type Motion struct {
	Legs []Legs

	// For work in progress.
	squares, gains []row
	reached        []reached
}

// row is room for a number for each lane.
type row [Width]float32

// reached is a radio within a sender's reach.
type reached struct {
	place  uint32 // in the sender's links, counted in lanes
	square float32
	log    float32 // of that squared distance, and later of the signal
}

// LogOffset keeps the logarithms of all signals that matter positive.
const LogOffset = 24

// Sender is a transmitter, and a law of path loss: the lowest of three lines on logarithmic axes, or a unit disk.
type Sender struct {
	X, Y, Z, Seconds float64

	// With L the binary logarithm of the squared distance, that of the signal plus LogOffset is
	// the least of Most, Near + NearSlope * L and Far + FarSlope * L.
	Most, Near, NearSlope, Far, FarSlope float32

	// On a disk, it is Centre + Slope * distance as far as the range, and Ring beyond.
	Centre, Slope, RangeSquared, Ring float32
	Disk                              bool

	ReachSquared float32 // beyond which there is no link
	Decodable    float32 // the least signal that counts towards Furthest
	Level        bool    // whether all radios have always been at one height, so that Z can be left out
}

// The table of fading gains has the lower half of the distribution and then the upper, each from its tail inwards.
// Each halving of the chance has the same number of steps.
const (
	FadeOctaves  = 20
	FadeStepBits = 8
	FadeHalf     = FadeOctaves << FadeStepBits
)

// Fade says which gain each link has now.
type Fade struct {
	Gains *[2 * FadeHalf]float32
	Key   uint32 // the sender's. A link's key is the sum of its two ends'
	// A link whose key is above Turned has moved on to the next coherence time.
	Turned        int32
	Present, Next uint32 // keys of the two coherence times

	rows []row // for work in progress
}

// Limits sort signals by strength. Each is at least 1.
type Limits struct {
	Floor  float32 // under which they are left out
	Strong float32 // from which some radio could decode them
}

// Constants that both versions of the kernels use.
const (
	mantissaBits = 23 // of a float32
	bias         = 127

	// The multipliers of a 32-bit hash with low bias, found by Chris Wellons's search.
	firstMultiplier  = 0x7feb352d
	secondMultiplier = 0x846ca68b

	leastDraw = 1 << (31 - FadeOctaves) // the first whole number of the outermost octave, as draws have 31 bits
)
