package aodv_test

import (
	"slices"
	"testing"

	"fogwar/engine"
	"fogwar/nodes"
	"fogwar/nodes/aodv"
	"fogwar/scenarios"
	"fogwar/scenarios/scenariotest"
)

// floods is a dense network whose links fade, so that it searches for routes all the time.
const floods = `
duration = 10
field.size_m = [300, 300]
channel.path_loss = { kind = "log-distance", exponent = 2.87, reference_loss_db = 40 }
channel.fading.kind = "rayleigh"
routing.kind = "aodv"
nodes = { base.count = 1, motes.count = 25, others.count = 10 }
apps.up = { kind = "periodic", from = "motes", to = "base", interval = 2 }
`

func countSifted(count *int) func(*nodes.World) {
	return func(w *nodes.World) {
		w.OnAir = func(_ *nodes.Node, f *nodes.Frame, _ int) {
			if f.Flow == nil || f.Flow.Sift == nil {
				return
			}
			w.OnAir = nil
			sift := f.Flow.Sift
			f.Flow.Sift = func(f *nodes.Frame, receivers []nodes.ID) []nodes.ID {
				left := sift(f, receivers)
				*count += len(receivers) - len(left)
				return left
			}
		}
	}
}

// A hook on each decoded frame, though it does nothing, sends every duplicate the plain way, and lends no route.
func plainFingerprint(t *testing.T, s *scenarios.Scenario, prepare func(*nodes.World)) string {
	plain, err := s.Run(t.Context(), scenarios.Options{Seed: 1, Prepare: func(w *nodes.World) {
		if prepare != nil {
			prepare(w)
		}
		for _, n := range w.Nodes {
			n.OnDecode(func(*nodes.Frame) {})
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return plain.Fingerprint
}

func TestSiftingChangesNothing(t *testing.T) {
	const security = "radio.security=mic-32"
	for _, sets := range [][]string{
		{},
		{"radio.kind=802.11b"},
		{"routing.multipath=spread"},
		{"nodes.others.routing={ kind = 'aodv', hellos = true }"},
		{"nodes.others.routing={ kind = 'rpl', root = 'others[0]' }"},
		{"nodes.others.routing={ kind = 'aodv', active_route_timeout = 1 }"},
		{"routing.active_route_timeout=0.2", "nodes.motes.mobility={ kind = 'random-waypoint' }"},
		{security},
		{"failures.some={ nodes = 'others', start = 3, stop = 6 }"},
		{"attackers.a={ kind = 'black-hole', among = 'others', count = 3 }", "defenders.d={ kind = 'trust', on = 'motes' }"},
		{"attackers.a={ kind = 'sybil', among = 'others', count = 3 }"},
		{"attackers.a={ kind = 'rushing', among = 'others', count = 3 }"},
	} {
		s := scenariotest.Load(t, floods, sets...)
		count := 0
		sifted, err := s.Run(t.Context(), scenarios.Options{Seed: 1, Prepare: countSifted(&count)})
		if err != nil {
			t.Fatal(err)
		}
		if plain := plainFingerprint(t, s, nil); sifted.Fingerprint != plain {
			t.Errorf("%v: the fingerprint is %v with sifting, and %v without", sets, sifted.Fingerprint, plain)
		}
		if secured := slices.Contains(sets, security); secured != (count == 0) {
			t.Errorf("%v: %d frames were sifted", sets, count)
		}
	}
}

func TestAHookThatComesLateSeesEveryDuplicate(t *testing.T) {
	const start = 5 * engine.Second
	s := scenariotest.Load(t, floods)
	seen := func(first, second engine.Time) (decoded, messages int) {
		_, err := s.Run(t.Context(), scenarios.Options{Seed: 1, Prepare: func(w *nodes.World) {
			count := func(n *int) {
				if w.Engine.Now() >= start {
					*n++
				}
			}
			w.Engine.At(first, func() { w.Nodes[1].OnDecode(func(*nodes.Frame) { count(&decoded) }) })
			w.Engine.At(second, func() {
				aodv.Of(w.Nodes[2]).OnMessage(func(*aodv.Message, nodes.ID) bool {
					count(&messages)
					return true
				})
			})
		}})
		if err != nil {
			t.Fatal(err)
		}
		return decoded, messages
	}
	wantDecoded, wantMessages := seen(0, 0)
	decoded, _ := seen(start, 0)
	_, messages := seen(0, start)
	if decoded != wantDecoded || messages != wantMessages || messages == 0 {
		t.Errorf("late hooks saw %d frames and %d messages, and early ones %d and %d", decoded, messages, wantDecoded, wantMessages)
	}
}

func TestANodeThatMayDisbelieveIsAskedOfEveryDuplicate(t *testing.T) {
	asked := func(plain bool) (count int) {
		_, err := scenariotest.Load(t, floods).Run(t.Context(), scenarios.Options{Seed: 1, Prepare: func(w *nodes.World) {
			if plain {
				w.Nodes[1].OnDecode(func(*nodes.Frame) {})
			}
			w.Nodes[1].Disbelieve(func(*nodes.Frame) bool {
				count++
				return false
			})
		}})
		if err != nil {
			t.Fatal(err)
		}
		return count
	}
	if got, want := asked(false), asked(true); got != want || want == 0 {
		t.Errorf("it was asked of %d frames, and without sifting of %d", got, want)
	}
}
