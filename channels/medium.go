package channels

import (
	"math"

	"fogwar/engine"
)

// level is a power in whole units, so that signals add and subtract exactly, in any order, on any processor.
type level = int64

const (
	noiseLevel level = 1 << 14 // the noise, by definition
	maxLevel   level = 1 << 54 // a signal is clipped 120 dB above it
	noAlarm    level = math.MaxInt64
)

// Site is where an antenna stands.
type Site struct {
	Position Point
	Stream   engine.Stream // the node's own, from which its links' streams derive
}

// Medium is the air that a world's radios share.
type Medium struct {
	Settings *Settings

	engine        *engine.Engine
	stream        engine.Stream
	levelsPerMW   float64
	radios        []*Radio // by slot once sealed
	ears          []ear    // by slot
	grid          *Grid
	planes        map[int]*plane
	transmissions []*Transmission // by id, from 1
	spare         []*Transmission
	decoded       []*Radio
	building      links
	linkCount     int
	detecting     []bool // by slot, once any radio has a detector
}

// ear is what building a link needs to know of its receiver, packed so that it costs no cache miss.
type ear struct {
	stream      engine.Stream
	sensitivity level
}

// plane is one channel as every radio would find it, by slot. Channels do not leak into each other.
type plane struct {
	powers    []power
	receivers []receiver
	detectors map[int32][]detector // by slot
}

// power is all that a signal too weak to decode touches. It is kept small and apart, as there are many such.
type power struct {
	total level // of every signal on the air, without the noise
	alarm level // while total stays at or under this, changes in it matter to no one
}

// receiver is what a signal strong enough to decode touches.
type receiver struct {
	signal     level       // of the frame locked on
	busyAbove  level       // the carrier sense threshold
	lastBusy   engine.Time // when the channel last fell quiet
	quietUntil engine.Time // announced by overheard frames, or kept after a damaged one
	lock       int32       // the transmission's id, or 0
	address    int32
	flags      flags
}

// flags say why a receiver needs more than the bookkeeping that a bystander gets.
type flags uint8

const (
	locked   flags = 1 << iota
	deaf           // sending, switched off, or tuned to another channel
	sensing        // its listener wants to know when the channel turns busy or quiet
	curious        // it wants frames addressed to others
	involved       // the frame locked on is wanted, or has met interference
)

// NewMedium returns empty air.
func NewMedium(e *engine.Engine, settings *Settings, stream engine.Stream) *Medium {
	return &Medium{Settings: settings, engine: e, stream: stream, levelsPerMW: float64(noiseLevel) / FromDB(settings.NoiseDBm)}
}

func (m *Medium) level(milliwatts float64) level {
	return level(min(milliwatts*m.levelsPerMW+0.5, float64(maxLevel)))
}

func (m *Medium) dbm(l level) float64 { return ToDB(float64(l) / m.levelsPerMW) }

// Seal puts the radios on the air, once all have been added.
func (m *Medium) Seal() {
	if len(m.radios) == 0 {
		return
	}
	positions := make([]Point, len(m.radios))
	for i, r := range m.radios {
		positions[i] = r.site.Position
	}
	// Slots follow the grid, so that one frame touches a few runs of memory however large the world.
	m.grid = NewGrid(positions)
	added := m.radios
	m.radios = make([]*Radio, len(added))
	for slot, i := range m.grid.Order {
		m.radios[slot], added[i].slot = added[i], int32(slot)
	}
	m.planes, m.transmissions = map[int]*plane{}, []*Transmission{nil}
	for _, r := range m.radios {
		r.tune()
		m.ears = append(m.ears, ear{r.site.Stream, r.sensitivity})
	}
}

func (m *Medium) plane(channel int) *plane {
	p := m.planes[channel]
	if p == nil {
		p = &plane{powers: make([]power, len(m.radios)), receivers: make([]receiver, len(m.radios))}
		for slot, r := range m.radios {
			p.powers[slot].alarm = noAlarm
			p.receivers[slot] = receiver{busyAbove: r.busyAbove, lastBusy: -engine.Never, address: r.address, flags: deaf}
		}
		m.planes[channel] = p
	}
	return p
}
