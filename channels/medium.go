package channels

import (
	"math"
	"slices"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
	"fogwar/engine/kind"
)

// Medium is the air that a world's radios share.
type Medium struct {
	Settings *Settings

	engine        *engine.Engine
	stream        engine.Stream
	levelsPerMW   float64
	radios        []*Radio        // by slot once sealed: those that stand still, and then those that move
	ranked        []*Radio        // by rank
	streams       []engine.Stream // by slot, so that building a link costs no look at its radio
	sensitivities []float32       // likewise
	receptions    []reception     // likewise
	slots         []int32         // by address
	grid          *Grid           // of the radios that stand still
	planes        map[int]*plane
	transmissions []*Transmission // by id, where 0 stands for none
	free          []*Transmission
	linkCount     int
	detecting     []uint8       // a bit for each slot, once any radio has a detector
	heedFrom      []engine.Time // by slot, for HeedSignalsFrom
	summing       []uint8       // likewise, for SumWeakSignals
	dozing        []uint8       // likewise, for OnSignal
	onJamming     []func(Jamming)
	onMonitored   []func(*Transmission, []*Radio)
	monitors      int // calls of Monitor in force

	disk            *UnitDisk  // nil under any other path loss
	law             *powerLaw  // nil unless it is log-distance, among many radios
	terrain         *terrain   // nil unless gains follow from positions
	least           thresholds // of any radio
	greatestDBm     float64    // any radio's transmit power
	noise           level
	leastBusy       level // the lowest CCA threshold
	frames, jamming limits
	ceiling         float64 // the greatest fading gain allowed for

	moves    bool // whether any radio does
	measured bool // whether any link is
	varies   bool // whether links differ from one frame to the next
	motion   *motion
	fading   *tabledFading // nil unless the law is built in
	trace    *NoiseTrace
	watches  []noiseWatch // by slot

	// Room for work in progress.
	signals   []lanes.Links
	building  lanes.Sorted
	whole     []int32 // the addresses of radios that have decoded a frame, and have not been told of it
	decoded   []int32 // the ranks of those to which it is to be handed over
	audience  []*Radio
	changes   []level // by slot, while a transmission is refreshed
	touched   []int32
	stretches []stretch // kept empty
}

// plane is one channel as every radio would find it, in blocks of slots. Channels do not leak into each other.
type plane struct {
	lanes.Air
	contests  []*contest // nil until a radio backs off
	detectors map[*Radio][]detector

	channel       int
	linksChannel  int // under which radios keep their links to it: 0 if those of all channels are alike
	fades, noises engine.Stream
}

func blockOf(slot int32) int32 { return int32(uint32(slot) / lanes.Width) }
func laneOf(slot int32) int32  { return int32(uint32(slot) % lanes.Width) }

func (m *Medium) blocks() int { return (len(m.radios) + lanes.Width - 1) / lanes.Width }

// NewMedium returns empty air.
func NewMedium(e *engine.Engine, settings *Settings, stream engine.Stream) *Medium {
	m := &Medium{Settings: settings, engine: e, stream: stream, trace: settings.NoiseTrace,
		least: thresholds{math.Inf(1), math.Inf(1)}, greatestDBm: math.Inf(-1)}
	m.disk, _ = settings.PathLoss.(*UnitDisk)
	m.terrain = newTerrain(settings, stream)
	m.scale(settings.NoiseDBm)
	m.setLimits()
	return m
}

const (
	needsRadio       = "needs radios on the shared medium, such as 802.15.4"
	allLinksMeasured = "does not apply, as every link was measured"
)

// CheckUse refuses settings that none of the radios added would feel.
func (m *Medium) CheckUse() error {
	allMeasured := len(m.radios) > 0 && !slices.ContainsFunc(m.radios, func(r *Radio) bool {
		return !r.site.measuredWith(m.radios[0].site)
	})
	switch s := m.Settings; {
	case s.NoiseTrace != nil && len(m.radios) == 0:
		return kind.Errorf("noise_trace", needsRadio)
	case s.IgnoreJammingBelowDBm != nil && len(m.radios) == 0:
		return kind.Errorf("ignore_jamming_below_dbm", needsRadio)
	case m.disk != nil && len(m.radios) == 0:
		return kind.Errorf("path_loss", "unit-disk "+needsRadio)
	case m.disk != nil && m.measured:
		return kind.Errorf("path_loss", "unit-disk cannot be mixed with measured links")
	case s.Fading != nil && len(m.radios) == 0:
		return kind.Errorf("fading", needsRadio)
	case s.Fading != nil && allMeasured:
		return kind.Errorf("fading", allLinksMeasured)
	case s.ShadowingDB > 0 && allMeasured:
		return kind.Errorf("shadowing_db", allLinksMeasured)
	}
	return m.checkTerrain(allMeasured)
}

// Seal puts the radios on the air, once all have been added.
func (m *Medium) Seal() {
	if len(m.radios) == 0 {
		return
	}
	var still, moving []*Radio
	for _, r := range m.radios {
		if r.site.Moves() {
			moving = append(moving, r)
		} else {
			still = append(still, r)
		}
	}
	m.radios = m.radios[:0]
	m.grid = m.assignSlots(still)
	if len(moving) > 0 {
		m.sealMotion(len(still), m.assignSlots(moving))
	}
	m.ranked = slices.Clone(m.radios)
	m.moves = len(moving) > 0
	m.varies = m.measured || m.moves || m.Settings.Fading != nil || m.disk.lossy()
	m.fading = m.newTabledFading()
	if law, ok := m.Settings.PathLoss.(*LogDistance); ok && len(m.radios) >= fewestForTable {
		m.law = newPowerLaw(law)
	}
	if m.trace != nil {
		m.watches = make([]noiseWatch, len(m.radios))
	}
	m.planes = map[int]*plane{}
	m.transmissions = []*Transmission{{settled: engine.Never}}
	for _, r := range m.radios {
		r.tune()
		r.review()
	}
}

// assignSlots follows a grid, so that one frame touches a few runs of memory however large the world.
func (m *Medium) assignSlots(radios []*Radio) *Grid {
	positions := make([]Point, len(radios))
	for i, r := range radios {
		positions[i] = r.site.Position
	}
	grid := NewGrid(positions)
	for _, i := range grid.Order {
		r := radios[i]
		r.slot = int32(len(m.radios))
		r.rank = r.slot
		m.radios = append(m.radios, r)
		m.streams = append(m.streams, r.site.Stream)
		m.receptions = append(m.receptions, reception{address: r.address, stream: r.site.Stream})
		m.sensitivities = append(m.sensitivities, float32(r.sensitivity))
		for len(m.slots) <= int(r.address) {
			m.slots = append(m.slots, noSlot)
		}
		m.slots[r.address] = r.slot
	}
	return grid
}

const noSlot = -1

func (m *Medium) plane(channel int) *plane {
	p := m.planes[channel]
	if p != nil {
		return p
	}
	p = &plane{
		channel: channel,
		fades:   m.stream.Named("fading").Index(channel),
		noises:  m.stream.Named("noise").Index(channel),
	}
	p.Powers = make([]lanes.Powers, m.blocks())
	p.Receivers = make([]lanes.Receivers, m.blocks())
	if m.Settings.Multipath != nil {
		p.linksChannel = channel
	}
	for slot := range int32(m.blocks() * lanes.Width) {
		rx, lane := &p.Receivers[blockOf(slot)], laneOf(slot)
		p.Powers[blockOf(slot)].Alarm[lane] = noAlarm
		rx.State[lane] = lanes.Deaf
		rx.QuietSince[lane] = -engine.Never
		if int(slot) < len(m.radios) {
			rx.Sensitivity[lane] = m.sensitivities[slot]
			rx.BusyAbove[lane] = m.radios[slot].busyAbove
		}
	}
	m.planes[channel] = p
	return p
}
