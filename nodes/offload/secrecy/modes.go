package secrecy

import "math"

// Mode is a rule by which a fog node shares its noise among its terminals.
type Mode int

// Modes is how many there are. Mode 0 gives equal shares.
const Modes = 8

// ModeNames says what each mode makes a terminal's share proportional to.
func ModeNames() []string {
	return []string{"equal", "size", "leak", "leak/signal", "sqrt(leak)", "sqrt(leak/signal)", "sqrt(size*leak)", "sqrt(size*leak)/capacity"}
}

// faint keeps the weights finite and above zero where a node is out of range or nobody listens.
const faint = 1e-12

// Need returns the terminal's weight in the last mode, which grows with how much noise would help it.
func (t *Terminal) Need(fog int) float64 { return t.weights(fog)[Modes-1] }

func (t *Terminal) weights(fog int) [Modes]float64 {
	_, leak := t.Closest()
	leak, signal := max(leak, faint), max(t.Signal[fog], faint)
	exposure := math.Sqrt(t.SizeMbit * leak)
	return [Modes]float64{
		1, t.SizeMbit, leak, leak / signal, math.Sqrt(leak), math.Sqrt(leak / signal),
		exposure, exposure / (t.BandwidthMHz * Capacity(signal, 0)),
	}
}

// Cell is one fog node and the terminals attached to it.
type Cell struct {
	snapshot *Snapshot
	fog      int
	members  []member
}

type member struct {
	terminal int
	weights  [Modes]float64
}

// Cells returns each fog node's cell under an association.
func (s *Snapshot) Cells(association []int) []Cell {
	cells := make([]Cell, len(s.Jamming))
	members := make([]member, len(association))
	for fog := range cells {
		count := 0
		for _, other := range association {
			if other == fog {
				count++
			}
		}
		cells[fog], members = Cell{s, fog, members[:0:count]}, members[count:]
	}
	for terminal, fog := range association {
		cells[fog].Attach(terminal)
	}
	return cells
}

// Total returns the sum of the terminals' times under a plan.
func (s *Snapshot) Total(plan Plan) (sum float64) {
	for fog, cell := range s.Cells(plan.Fog) {
		sum += cell.Seconds(plan.Modes[fog])
	}
	return sum
}

// Attach adds a terminal.
func (c *Cell) Attach(terminal int) {
	c.members = append(c.members, member{terminal, c.snapshot.Terminals[terminal].weights(c.fog)})
}

// Len returns the number of terminals attached.
func (c *Cell) Len() int { return len(c.members) }

// Shares yields each terminal with its share of the noise.
func (c *Cell) Shares(mode Mode, yield func(terminal int, share float64)) {
	total := c.weight(mode)
	for i := range c.members {
		yield(c.members[i].terminal, c.members[i].weights[mode]/total)
	}
}

func (c *Cell) weight(mode Mode) (total float64) {
	for i := range c.members {
		total += c.members[i].weights[mode]
	}
	return total
}

// Seconds returns the sum of the terminals' times.
func (c *Cell) Seconds(mode Mode) (sum float64) {
	total := c.weight(mode)
	for i := range c.members {
		m := &c.members[i]
		sum += c.snapshot.seconds(m.terminal, c.fog, m.weights[mode]/total)
	}
	return sum
}

// Best returns the lowest mode with the least sum of times, and that sum.
func (c *Cell) Best() (Mode, float64) { return c.best(Modes) }

func (c *Cell) best(modes Mode) (best Mode, least float64) {
	least = c.Seconds(0)
	for mode := Mode(1); mode < modes && len(c.members) > 1; mode++ {
		if seconds := c.Seconds(mode); seconds < least*(1-tie) {
			best, least = mode, seconds
		}
	}
	return best, least
}

// tie is the relative difference below which two sums are equal but for rounding.
const tie = 1e-12
