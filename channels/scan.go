package channels

// ScanDBm returns the power on any channel, noise included, as if the radio tuned to it and back in no time.
func (r *Radio) ScanDBm(channel int) float64 {
	tuned := r.plane
	r.plane = r.medium.plane(channel)
	total := *r.plane.Lane(r.slot).Total() + r.noise()
	r.plane = tuned
	return r.medium.dbm(total)
}
