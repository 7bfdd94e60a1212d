package table

import (
	"fmt"
	"slices"
	"strings"
)

// Units gives the size of each unit of one quantity, by its name in the singular.
type Units map[string]float64

// Lengths returns the units of length, in metres.
func Lengths() Units {
	return Units{
		"m": 1, "metre": 1, "meter": 1, "km": 1000, "kilometre": 1000, "kilometer": 1000,
		"cm": 0.01, "centimetre": 0.01, "centimeter": 0.01, "mm": 0.001, "millimetre": 0.001, "millimeter": 0.001,
		"ft": 0.3048, "foot": 0.3048, "feet": 0.3048, "in": 0.0254, "inch": 0.0254, "inches": 0.0254,
		"yd": 0.9144, "yard": 0.9144, "mi": 1609.344, "mile": 1609.344,
	}
}

// Durations returns the units of time, in seconds.
func Durations() Units {
	return Units{
		"s": 1, "sec": 1, "second": 1, "ms": 1e-3, "msec": 1e-3, "millisecond": 1e-3,
		"us": 1e-6, "µs": 1e-6, "μs": 1e-6, "microsecond": 1e-6, "ns": 1e-9, "nanosecond": 1e-9,
		"min": 60, "minute": 60, "h": 3600, "hour": 3600,
	}
}

// Angles returns the names of the degree.
func Angles() Units { return Units{"deg": 1, "degree": 1, "decimal degree": 1, "n": 1, "e": 1} }

// Size returns the size of a unit in the singular or plural, or 0.
func (u Units) Size(name string) float64 {
	if size, ok := u[name]; ok || len(name) < 3 {
		return size
	}
	return u[strings.TrimSuffix(name, "s")]
}

func isUnit(cell string) bool {
	name := strings.Join(Words(cell), " ")
	others := Units{"": 1, "unit": 1, "db": 1, "dbm": 1, "mw": 1, "b": 1, "byte": 1}
	return Lengths().Size(name)+Durations().Size(name)+Angles().Size(name)+others.Size(name) > 0
}

// Unit returns the size of the unit that a role's name or a row of units gives, or 0 if they give none.
// A unit that is not among the known ones is an error.
func (h Header) Unit(role string, known Units) (float64, error) {
	column, ok := h.Columns[role]
	if !ok {
		return 0, nil
	}
	names := []string{h.unitInName(role, h.Cell(column), known)}
	for _, row := range h.units {
		names = append(names, strings.Join(Words(row.Cell(column)), " "))
	}
	size := 0.0
	for _, name := range names {
		switch given := known.Size(name); {
		case name == "" || name == "unit" || name == "units":
		case given == 0:
			return 0, h.Errorf("the unit of %.40q is not known: %.40q", h.Cell(column), name)
		case size != 0 && given != size:
			return 0, h.Errorf("%.40q has two units", h.Cell(column))
		default:
			size = given
		}
	}
	return size, nil
}

// unitInName returns what stands in brackets, or else a known unit, or else whatever follows the role's own word.
func (h Header) unitInName(role, name string, known Units) string {
	if open := strings.IndexAny(name, "(["); open >= 0 {
		return strings.TrimPrefix(strings.Join(Words(name[open:]), " "), "in ")
	}
	words := Words(name)
	own := slices.IndexFunc(words, func(word string) bool { return h.role([]string{word}) == role })
	fillers := strings.Fields("pos position loc location coord coords coordinate coordinates axis value utm " +
		"time node index id size floor level")
	var rest []string
	for i, word := range words {
		isFiller := slices.Contains(fillers, word) || word == "in" && i+1 < len(words)
		if !isFiller && (known.Size(word) > 0 || own >= 0 && i > own) {
			rest = append(rest, word)
		}
	}
	return strings.Join(rest, " ")
}

var bracketedWord = lazily(`[(\[](\pL+)[)\]]`)

// CheckStrayUnits is for columns that give no unit of their own. It refuses a title or comment such as "all in km" or
// "Positions (km)", and a column of units.
func (t *Table) CheckStrayUnits(h Header, known Units) error {
	check := func(row Row, text string) error {
		words := Words(text)
		for i := 1; i < len(words); i++ {
			size := known.Size(words[i])
			isPreposition := words[i] == "in" && i+1 < len(words)
			if size != 0 && size != 1 && !isPreposition && slices.Contains([]string{"in", "unit", "units"}, words[i-1]) {
				return fmt.Errorf("line %d speaks of %q, but the columns give no unit", row.Line, words[i])
			}
		}
		return nil
	}
	for _, row := range slices.Concat(t.Headings, t.comments) {
		text := strings.Join(row.Cells, " ")
		if row.Line != h.Line { // among the names, brackets belong to another column
			text = bracketedWord().ReplaceAllString(text, " in $1 ")
		}
		if err := check(row, text); err != nil {
			return err
		}
	}
	column := slices.IndexFunc(h.Cells, func(name string) bool {
		return strings.EqualFold(name, "unit") || strings.EqualFold(name, "units")
	})
	for i := 0; column >= 0 && i < len(t.Rows); i++ {
		if err := check(t.Rows[i], "unit "+t.Rows[i].Cell(column)); err != nil {
			return err
		}
	}
	return nil
}
