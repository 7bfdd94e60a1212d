package agents_test

import (
	"os"
	"slices"
	"testing"

	"fogwar/agents"
	"fogwar/traces"
)

const loading = `kind = "bandit", load = "it.policy"`

// learned returns the policy of bandits at that many nodes, each of which is paid for the action of its node's number.
func learned(t *testing.T, keys string, nodes int32) *agents.Policy {
	t.Helper()
	r := newRun(keys, nil)
	for node := range nodes {
		agent := r.agent(decision(), node)
		for range 20 {
			c := agent.Decide(&agents.Observation{})
			agent.Reward(c, -float64((c.Action-int(node))*(c.Action-int(node))))
		}
	}
	policies, err := r.Policies()
	if err != nil {
		t.Fatal(err)
	}
	return policies["it"]
}

func encoded(policy *agents.Policy) []byte {
	data, err := traces.Marshal(policy)
	if err != nil {
		panic(err)
	}
	return data
}

// played loads a policy and returns the actions at that many nodes.
func played(keys string, file []byte, d *agents.Decision, nodes int32) (actions []int, err error) {
	r := newRun(keys, file)
	seat, err := r.Seat(agents.Ref{Name: "it"}, d)
	if err != nil {
		return nil, err
	}
	for node := range nodes {
		actions = append(actions, seat.Agent(node, traces.NoNode).Decide(&agents.Observation{}).Action)
	}
	return actions, r.failure()
}

func TestAPolicyPlaysWhatWasLearned(t *testing.T) {
	renamed := decision()
	renamed.Name = "defenders.other"
	for nodes, want := range map[int32][]int{3: {0, 1, 2}, 1: {0, 0, 0}} {
		got, err := played(loading, encoded(learned(t, `kind = "bandit"`, nodes)), renamed, 3)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("learned at %d nodes: plays %v, want %v; error %v", nodes, got, want, err)
		}
	}
	if learned(t, `kind = "random"`, 1) != nil {
		t.Error("an agent that learns nothing has a policy")
	}
}

func TestAPolicyThatDoesNotSuitIsRefused(t *testing.T) {
	policy := learned(t, `kind = "bandit"`, 2)
	file := encoded(policy)
	policy.Format++
	wider, local := decision(), decision()
	wider.Actions, local.Local = 9, true
	rival := decision()
	rival.Name = "attackers.rival"
	for _, c := range []struct {
		keys string
		file []byte
		d    *agents.Decision
		want string
	}{
		{loading, file, decision(), "no learner for node 2"},
		{loading + ", shared = true", file, decision(), "this agent is shared"},
		{loading + ", use_state = false", file, decision(), "learned with use_state = true"},
		{`kind = "sarsa", load = "it.policy"`, file, decision(), `learned by "bandit"`},
		{loading, file, rival, "on the other side"},
		{loading, file, wider, "another shape"},
		{loading, file, local, "tied to a layout"},
		{loading, encoded(policy), decision(), "use a newer fogwar"},
		{loading, []byte("kind = 1"), decision(), "it.policy: not a fogwar policy"},
	} {
		_, err := played(c.keys, c.file, c.d, 3)
		wantError(t, err, c.want)
	}
}

func TestADamagedPolicyNeverPlaysDifferently(t *testing.T) {
	file := encoded(learned(t, `kind = "bandit"`, 2))
	for i := range file {
		if _, err := played(loading, file[:i], decision(), 2); err == nil {
			t.Errorf("loaded a file cut off after %d bytes", i)
		}
		for _, flip := range []byte{1, 0x80} {
			damaged := slices.Clone(file)
			damaged[i] ^= flip
			if got, err := played(loading, damaged, decision(), 2); err == nil && !slices.Equal(got, []int{0, 1}) {
				t.Errorf("with byte %d damaged (%q) it plays %v", i, file[max(0, i-8):i+1], got)
			}
		}
	}
}

// The file was written by the first release, from bandits at three nodes. Never write it again.
func TestTheFirstFormatStillOpens(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.policy")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := played(loading, file, decision(), 3); err != nil || !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("plays %v; error %v", got, err)
	}
}
