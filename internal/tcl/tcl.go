// Package tcl splits the lines of an ns-2 file into words. It runs nothing.
package tcl

import (
	"fmt"
	"slices"
	"strings"

	"fogwar/internal/table"
)

const longestLine = 1000

// A Command is one line that is neither blank nor a comment.
type Command struct {
	// Row holds the words, without quotes and brackets, and without any "$ns at TIME" before them.
	table.Row
	Text string
	// At is the word that says when it runs, or "" for at once.
	At string
	// InScript is true if the file is a whole simulation, which has lines on other matters too.
	InScript bool
	// Nested is true inside a loop, a condition or a procedure, which may run any number of times.
	Nested bool
}

// Is reports whether the words from an index on are these, in any letter case.
func (c *Command) Is(index int, words ...string) bool {
	for i, word := range words {
		if !strings.EqualFold(c.Cell(index+i), word) {
			return false
		}
	}
	return true
}

// Mentions reports whether any word is one of these.
func (c *Command) Mentions(words ...string) bool {
	for i := range c.Cells {
		for _, word := range words {
			if c.Is(i, word) {
				return true
			}
		}
	}
	return false
}

// Each calls visit for each command, which it must not keep, and puts its line before any error.
func Each(text string, visit func(c *Command) error) error {
	inScript := strings.Contains(text, "new Simulator")
	number, depth := 0, 0
	var c Command
	var words []string
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(line, "#")
		c = Command{Row: table.Row{Line: number}, Text: strings.TrimSpace(line), InScript: inScript, Nested: depth > 0}
		if len(line) > longestLine {
			return c.Errorf("longer than the limit of %d bytes", longestLine)
		}
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		words = slices.AppendSeq(words[:0], strings.FieldsFuncSeq(line, partsWords))
		c.Cells = words
		if c.Is(1, "at") && len(c.Cells) > 3 {
			c.At, c.Cells = c.Cells[2], c.Cells[3:]
		}
		if len(c.Cells) == 0 {
			continue
		}
		if c.Is(0, "source") {
			return c.Errorf("%.60q reads another file; give that file itself, or paste it here", c.Text)
		}
		if err := visit(&c); err != nil {
			return c.Errorf("%w", err)
		}
	}
	return nil
}

func partsWords(r rune) bool {
	switch r {
	case '"', '{', '}', '[', ']', ';', '\\':
		return true
	}
	return r <= ' '
}

// Seconds returns when the command runs.
func (c *Command) Seconds() (float64, error) {
	seconds, ok := table.ParseNumber(c.At)
	if !ok && c.At != "" {
		return 0, fmt.Errorf("the time %.40q is not a number", c.At)
	}
	return seconds, nil
}

// Node splits a variable such as $node_(7) or $n7 into a stem and an id. Both are empty if the word is no plain
// variable, and the id is empty for one such as $sink.
func Node(word string) (stem, id string) {
	name, ok := strings.CutPrefix(word, "$")
	if !ok || name == "" || strings.Contains(name, "$") {
		return "", ""
	}
	if stem, index, found := strings.Cut(name, "("); found {
		id, closed := strings.CutSuffix(index, ")")
		if !closed || id == "" || stem == "" {
			return "", ""
		}
		return strings.ToLower(stem), id
	}
	stem = strings.TrimRight(name, "0123456789")
	return strings.ToLower(stem), name[len(stem):]
}
