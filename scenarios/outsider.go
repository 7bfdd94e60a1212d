package scenarios

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"fogwar/agents"
	"fogwar/traces"
)

const outsiderOwner = "external"

// answered is an action of the external agent, in training too.
func answered() traces.Type {
	return traces.Type{Name: "answered", Node: "node", Peer: "about", B: "action"}
}

// recorded is an Outsider whose actions become events.
type recorded struct {
	agents.Outsider
	answered traces.Emitter
}

func (r *recorded) New(d *agents.Decision, random *rand.Rand) agents.Learner {
	return recordedLearner{r.Outsider.New(d, random), r.answered}
}

type recordedLearner struct {
	agents.Learner
	answered traces.Emitter
}

func (l recordedLearner) Act(m *agents.Moment) (int, error) {
	action, err := l.Learner.Act(m)
	if err == nil {
		l.answered.Emit(traces.Event{Node: m.Place.Node, Peer: m.Place.About, B: int64(action)})
	}
	return action, err
}

// understudy is the Outsider that repeats the actions in a trace. It reads the file a second time,
// since it needs each action before the events that follow from it can be compared.
type understudy struct {
	file   io.Reader
	reader *traces.Reader
	block  traces.Block
}

func (*understudy) Begin(agents.Episode)                              {}
func (*understudy) Fits(*agents.Decision) error                       { return nil }
func (u *understudy) New(*agents.Decision, *rand.Rand) agents.Learner { return u }
func (*understudy) Learn(*agents.Step) error                          { return nil }
func (*understudy) Horizon() agents.Horizon                           { return agents.Immediate }

func (u *understudy) Act(*agents.Moment) (action int, err error) {
	if u.reader == nil {
		file, ok := u.file.(io.ReaderAt)
		if !ok {
			return 0, errors.New("an external agent's actions can be read only from a file")
		}
		u.reader, err = traces.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	}
	for ; err == nil; u.block, err = u.reader.Next() {
		for i, e := range u.block.Events {
			if t := &u.block.Types[e.Type]; t.Owner == outsiderOwner && t.Name == answered().Name {
				u.block.Events = u.block.Events[i+1:]
				return int(e.B), nil
			}
		}
	}
	return 0, fmt.Errorf("the trace holds no further action of the external agent: %w", err)
}

// prepareForOutsider trains the scenario's agents, and then hands the taken decisions to the outsider.
// In training those keep their own agents, as sparring partners; with no one to spar with, it is skipped.
func (r *run) prepareForOutsider(ctx context.Context, c *cast) error {
	s := r.scenario
	defer func() { c.pool.Taken = r.Taken }()
	if len(r.Taken) > 0 {
		_, rest, err := s.rehearse(c.stream, r.Taken)
		schooled := func(agent string) bool { return len(rest.Seated(agent)) > 0 }
		if err != nil || !rest.Trains() && !slices.ContainsFunc(slices.Collect(maps.Keys(s.schools)), schooled) {
			return err
		}
	}
	return r.prepareAgents(ctx, s, c, false)
}
