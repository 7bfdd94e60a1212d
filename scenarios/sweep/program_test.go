package sweep_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/scenarios/cli"
)

// asProgram makes the test binary act as fogwar, also in the workers and Slurm tasks that it starts.
const asProgram = "FOGWAR_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main(kind.Of[trouble]("app", "trouble", "Misbehaves."))
	}
	os.Exit(m.Run())
}

// trouble is an app that does to its process what runs do at their worst.
type trouble struct {
	Do string `toml:"do" default:"nothing" help:"what"`
}

// gate names a file. While it exists, runs that "wait" do so.
const gate = "FOGWAR_TEST_GATE"

func (a *trouble) Build(p *nodes.Part) error {
	p.Engine.At(0, func() {
		switch a.Do {
		case "print":
			fmt.Println("hello")
		case "panic":
			panic("on purpose")
		case "overflow":
			debug.SetMaxStack(1 << 20)
			fmt.Println(recurse())
		case "die":
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			time.Sleep(time.Minute)
		case "allocate":
			hoard := make([]byte, 1<<30)
			time.Sleep(time.Minute)
			runtime.KeepAlive(hoard)
		case "wait":
			for exists(os.Getenv(gate)) {
				time.Sleep(20 * time.Millisecond)
			}
		}
	})
	return nil
}

func recurse() int { return recurse() + 1 } //nolint:staticcheck // on purpose

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// bench is a folder with a small scenario, in which a test runs fogwar.
type bench struct {
	*testing.T
	dir string
	env []string
}

func newBench(t *testing.T, env ...string) *bench {
	t.Helper()
	b := &bench{T: t, dir: t.TempDir()}
	b.env = slices.Concat(os.Environ(), env, []string{asProgram + "=1", gate + "=" + b.path("gate")})
	scenario, err := os.ReadFile("testdata/small.toml")
	b.must(err)
	b.write("s.toml", string(scenario)+"\n[apps.trouble]\nkind = \"trouble\"\n")
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) path(names ...string) string { return filepath.Join(b.dir, filepath.Join(names...)) }

func (b *bench) write(name, text string) { b.must(os.WriteFile(b.path(name), []byte(text), 0o666)) }

func (b *bench) read(names ...string) string {
	b.Helper()
	data, err := os.ReadFile(b.path(names...))
	b.must(err)
	return string(data)
}

func (b *bench) table(names ...string) [][]string {
	b.Helper()
	rows, err := csv.NewReader(strings.NewReader(b.read(names...))).ReadAll()
	b.must(err)
	return rows
}

func (b *bench) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = b.dir, b.env
	return cmd
}

// sweep returns the command that sweeps the scenario into the folder.
func (b *bench) sweep(out string, args []string, more ...string) *exec.Cmd {
	program, err := os.Executable()
	b.must(err)
	return b.command(program, slices.Concat([]string{"sweep", "s.toml", "--out", out}, args, more)...)
}

// expect runs the command, checks its exit status and that it printed each of the texts, and returns all it printed.
func (b *bench) expect(cmd *exec.Cmd, status int, texts ...string) string {
	b.Helper()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%v: %v, want status %d\n%s", cmd.Args[1:], err, status, &out)
	}
	b.contains(out.String(), texts...)
	return out.String()
}

func (b *bench) contains(whole string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		if !strings.Contains(whole, text) {
			b.Fatalf("no %q in:\n%s", text, whole)
		}
	}
}

// same checks that the folders have the tables of an undisturbed sweep on one core, byte for byte.
func (b *bench) same(args []string, folders ...string) {
	b.Helper()
	b.expect(b.sweep("plain", args, "--jobs", "1"), 0)
	for _, folder := range folders {
		for _, name := range []string{"runs.csv", "summary.csv"} {
			if b.read(folder, name) != b.read("plain", name) {
				b.Errorf("%s differs in %s", name, folder)
			}
		}
	}
}

func (b *bench) await(what string, happened func() bool) {
	b.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatal("gave up waiting for " + what)
		}
	}
}

func (b *bench) resultFiles(out string) []string {
	files, err := filepath.Glob(b.path(out, "results", "*.runs"))
	b.must(err)
	return files
}
