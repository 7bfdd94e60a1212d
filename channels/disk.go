package channels

import (
	"math"

	"fogwar/channels/internal/lanes"
	"fogwar/engine"
	"fogwar/engine/kind"
)

// UnitDisk is the unit disk graph medium of Cooja. Distance alone decides what a signal does, and frames that
// overlap destroy each other.
type UnitDisk struct {
	RangeM        float64  `toml:"range_m" required:"true" above:"0" max:"1e9" help:"distance within which a frame is sensed and can be decoded, whatever its power"`
	InterferenceM *float64 `toml:"interference_m" above:"0" max:"1e9" help:"distance within which a frame spoils other frames; by default twice the range"`
	EdgeSuccess   float64  `toml:"edge_success" default:"1" min:"0" max:"1" help:"chance that a frame arrives at the range; the chance of loss grows with the square of the distance"`
}

// Within range, the strength that a radio reports falls in a straight line between Cooja's two values.
// Beyond it a signal is so faint that no number of them is sensed.
const (
	diskCentreDBm = -10
	diskEdgeDBm   = -95
	diskRingDBm   = -140
	diskNoiseDBm  = -100
)

// Check implements the checks that tags cannot.
func (u *UnitDisk) Check() error {
	if u.interferenceM() < u.RangeM {
		return kind.Errorf("interference_m", "must be at least range_m, which is %g", u.RangeM)
	}
	return nil
}

func (u *UnitDisk) interferenceM() float64 {
	if u.InterferenceM == nil {
		return 2 * u.RangeM
	}
	return *u.InterferenceM
}

// Gain implements PathLoss. The medium takes every transmitter for one of 0 dBm.
func (u *UnitDisk) Gain(distanceSquared float64, _ engine.Stream) float64 {
	switch distance := math.Sqrt(distanceSquared); {
	case distance <= u.RangeM:
		return FromDB(diskCentreDBm + float64((diskEdgeDBm-diskCentreDBm)*(distance/u.RangeM)))
	case distance <= u.interferenceM():
		return FromDB(diskRingDBm)
	}
	return 0
}

// Reach implements PathLoss.
func (u *UnitDisk) Reach(gain float64) float64 {
	if gain > FromDB(diskRingDBm) {
		return u.RangeM
	}
	return u.interferenceM()
}

// sender returns the law as the kernel takes it.
func (u *UnitDisk) sender(sent level, reach float64) lanes.Sender {
	const (
		bitsPerDB = math.Ln10 / math.Ln2 / 10
		lift      = 0x1p-14 // more than the kernel's error, so that a signal at the range is still decoded
	)
	reach = min(reach, u.interferenceM())
	return lanes.Sender{
		Disk:         true,
		Centre:       logOf(sent*FromDB(diskCentreDBm)) + lift,
		Slope:        float32(max((diskEdgeDBm-diskCentreDBm)*bitsPerDB/u.RangeM, -math.MaxFloat32)),
		RangeSquared: float32(u.RangeM * u.RangeM),
		Ring:         logOf(sent * FromDB(diskRingDBm)),
		ReachSquared: float32(reach * reach),
	}
}

// lossy reports whether there is a disk, and it loses frames within its range.
func (u *UnitDisk) lossy() bool { return u != nil && u.EdgeSuccess < 1 }

// checkDisk refuses the settings that a unit disk leaves without a meaning.
func (s *Settings) checkDisk() error {
	for _, setting := range []struct {
		key string
		set bool
	}{
		{"noise_dbm", s.NoiseDBm != diskNoiseDBm},
		{"ignore_below_dbm", s.IgnoreBelowDBm != nil},
		{"ignore_jamming_below_dbm", s.IgnoreJammingBelowDBm != nil},
		{"shadowing_db", s.ShadowingDB > 0},
		{"multipath", s.Multipath != nil},
		{"fading", s.Fading != nil},
		{"noise_trace", s.NoiseTrace != nil},
	} {
		if setting.set {
			return kind.Errorf(setting.key, "does not apply to the unit-disk path loss, where distance alone decides")
		}
	}
	return nil
}

// IsUnitDisk reports whether distance alone decides who hears a signal, whatever the powers and thresholds.
func (m *Medium) IsUnitDisk() bool { return m.disk != nil }

// radiated returns the milliwatts to which the path loss applies.
func (m *Medium) radiated(powerDBm float64) float64 {
	if m.disk != nil {
		return 1
	}
	return FromDB(powerDBm)
}

// threshold returns the one that holds in place of a radio's own.
func (m *Medium) threshold(dbm float64) float64 {
	if m.disk != nil {
		return diskEdgeDBm
	}
	return dbm
}

// loseOnDisk draws which receivers in range lose the frame. They still sense it.
func (t *Transmission) loseOnDisk(l *links, now engine.Time) {
	m := t.From.medium
	here := t.From.site.At(now)
	draws := m.stream.Index(int(t.stream))
	lossPerSquareMetre := (1 - m.disk.EdgeSuccess) / (m.disk.RangeM * m.disk.RangeM)
	eachSignal(l.Strong, func(slot int32, signal *float32) {
		if *signal < m.sensitivities[slot] {
			return
		}
		site := m.radios[slot].site
		if draws.Index(int(site.Stream)).Uniform() < lossPerSquareMetre*here.DistanceSquared(site.At(now)) {
			*signal = -*signal
		}
	})
}
