// Package examples holds the built-in scenarios. Each starts with a comment line that says what it shows,
// and needs no other file: it may extend another example by name.
package examples

import (
	"embed"
	"slices"
	"strings"
)

//go:embed *.toml
var files embed.FS

// Names lists the examples in order.
func Names() []string {
	entries, _ := files.ReadDir(".")
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	slices.Sort(names)
	return names
}

// Text returns an example's file, or nil if there is none of that name.
func Text(name string) []byte {
	text, _ := files.ReadFile(name + ".toml")
	return text
}

// About returns an example's first line.
func About(name string) string {
	line, _, _ := strings.Cut(string(Text(name)), "\n")
	return strings.TrimPrefix(line, "# ")
}
