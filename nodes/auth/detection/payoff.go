package detection

import "errors"

// Payoff is what each verdict on a packet or a window earns. It is the `payoff` table of the defenders that give verdicts.
type Payoff struct {
	AcceptGenuine float64 `toml:"accept_genuine" min:"-1e9" max:"1e9" help:"for each genuine one accepted"`
	RejectGenuine float64 `toml:"reject_genuine" min:"-1e9" max:"1e9" help:"for each false alarm"`
	AcceptForged  float64 `toml:"accept_forged" min:"-1e9" max:"1e9" help:"for each miss"`
	RejectForged  float64 `toml:"reject_forged" min:"-1e9" max:"1e9" help:"for each forged one rejected"`
}

// Check refuses a payoff under which testing is pointless.
func (p Payoff) Check() error {
	if p.AlarmCost() <= 0 || p.MissCost() <= 0 {
		return errors.New("each right verdict must earn more than the wrong one")
	}
	return nil
}

// AlarmCost returns what a false alarm loses.
func (p Payoff) AlarmCost() float64 { return p.AcceptGenuine - p.RejectGenuine }

// MissCost returns what a miss loses.
func (p Payoff) MissCost() float64 { return p.RejectForged - p.AcceptForged }

// Mean returns the payoff per packet, when the given share of them is forged.
func (p Payoff) Mean(share, falseAlarms, misses float64) float64 {
	genuine, forged := p.AcceptGenuine-float64(falseAlarms*p.AlarmCost()), p.RejectForged-float64(misses*p.MissCost())
	return genuine + float64(share*(forged-genuine))
}
