package channels

// detector is a second receiver that only notices frames.
type detector struct {
	threshold level
	notice    func()
}

// Detect calls notice at the start of each frame on a channel that arrives at that strength or more, whatever
// the radio itself is doing. Like a Listener, notice may schedule a transmission but not start one.
func (r *Radio) Detect(channel int, thresholdDBm float64, notice func()) {
	p := r.medium.plane(channel)
	if p.detectors == nil {
		p.detectors = map[int32][]detector{}
	}
	p.detectors[r.slot] = append(p.detectors[r.slot], detector{r.medium.level(FromDB(thresholdDBm)), notice})
	r.medium.detecting = append(r.medium.detecting, make([]bool, len(r.medium.radios)-len(r.medium.detecting))...)
	r.medium.detecting[r.slot] = true
}

func (t *Transmission) alert() {
	detecting := t.From.medium.detecting
	for _, l := range t.links.strong {
		if detecting[l.slot] {
			t.plane.alert(l.slot, l.signal)
		}
	}
	for _, l := range t.links.weak {
		if detecting[l.slot] {
			t.plane.alert(l.slot, level(l.signal))
		}
	}
}

func (p *plane) alert(slot int32, signal level) {
	for _, d := range p.detectors[slot] {
		if signal >= d.threshold {
			d.notice()
		}
	}
}
