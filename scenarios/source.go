// Package scenarios turns TOML into a checked Scenario, a Scenario into worlds, and worlds into a result.
// docs/scenarios.md gives the file format.
package scenarios

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fogwar/engine/kind"
	"fogwar/scenarios/examples"
)

// Limits on input.
const (
	MaxScenarioBytes = 16 << 20
	MaxFileBytes     = 256 << 20
)

const examplePrefix = "example:"

// Source is a scenario with every file that it reads, so that it loads the same anywhere.
type Source struct {
	Path  string            // the key in Files of the scenario itself
	Files map[string][]byte // by path, with forward slashes, or by "example:NAME"
	Sets  []string          // KEY=VALUE, laid over it in order
}

// IsExample reports whether the scenario is a built-in one.
func (s Source) IsExample() bool { return strings.HasPrefix(s.Path, examplePrefix) }

// InputError is a fault in what the user gave, as against a failure of the run.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// Load reads and checks a scenario file or a built-in example. Its errors are of type *InputError.
func Load(nameOrPath string, sets []string, kinds []kind.Kind) (*Scenario, error) {
	files := &files{stored: map[string][]byte{}}
	top, err := files.scenario(origin{disk: true}, nameOrPath)
	if err != nil {
		return nil, &InputError{err}
	}
	return load(files, top, sets, 0, kinds, nil)
}

// Load checks the scenario from the stored files alone. It never reads the disk, so it is safe for a stranger's.
func (s Source) Load(kinds []kind.Kind) (*Scenario, error) { return s.With(nil, kinds) }

// With is Load with more settings on top. Only those may name files that are not stored, which are then read.
func (s Source) With(sets []string, kinds []kind.Kind) (*Scenario, error) {
	files := &files{stored: map[string][]byte{}}
	maps.Copy(files.stored, s.Files)
	return load(files, origin{path: s.Path}, slices.Concat(s.Sets, sets), len(s.Sets), kinds, nil)
}

// origin is where a setting was written: in a file, or with --set if the path is empty.
type origin struct {
	path string
	disk bool // whether the files that it names may be read from the disk
}

func (o origin) String() string {
	if o.path == "" {
		return "--set"
	}
	return o.path
}

// files reads each file once, and keeps it for the Source.
type files struct{ stored map[string][]byte }

// read returns a file that is named relative to the origin, and its own origin.
func (f *files) read(from origin, name string, limit int64) (origin, []byte, error) {
	at := origin{filepath.ToSlash(name), from.disk}
	if !filepath.IsAbs(name) && !path.IsAbs(at.path) {
		at.path = path.Join(path.Dir(from.path), at.path)
	}
	if data, ok := f.stored[at.path]; ok {
		return at, data, nil
	}
	if !from.disk || strings.HasPrefix(from.path, examplePrefix) {
		return at, nil, fmt.Errorf("%s is not among the stored files: %w", at.path, fs.ErrNotExist)
	}
	data, err := readLimited(filepath.FromSlash(at.path), limit)
	if err == nil {
		f.stored[at.path] = data
	}
	return at, data, err
}

func readLimited(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooBig := fmt.Errorf("%s is larger than the limit of %d MB", name, limit>>20)
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: %w", name, fs.ErrNotExist)
	} else if err == nil && info.Size() > limit {
		return nil, tooBig
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooBig
	}
	return data, err
}

// scenario finds the file of that name or else the built-in example, and returns its origin.
func (f *files) scenario(from origin, name string) (origin, error) {
	example := origin{path: examplePrefix + name}
	if !strings.HasPrefix(from.path, examplePrefix) {
		if at, _, err := f.read(from, name, MaxScenarioBytes); !errors.Is(err, fs.ErrNotExist) {
			return at, err
		} else if examples.Text(name) == nil && f.stored[example.path] == nil && strings.ContainsAny(name, `./\`) {
			return at, err
		}
	}
	if f.stored[example.path] == nil {
		if f.stored[example.path] = examples.Text(name); f.stored[example.path] == nil {
			return example, fmt.Errorf("no file is named %q, and it is an %w", name, kind.Unknown("example", name, examples.Names()))
		}
	}
	return example, nil
}
