// Package table reads tables of numbers as people and spreadsheets save them.
//
// Cells may be separated by tabs, semicolons, commas or spaces, and quoted.
// Numbers may have a decimal comma. Titles and column names may stand above
// the data, and blank rows and comments anywhere. Whatever is ambiguous is
// refused, with the line and the cause.
package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Table is the data rows of a file. They may differ in length: see [Table.Width].
type Table struct {
	// Headings are the titles, column names and units above the data.
	Headings []Row
	// Rows are the data. There is at least one.
	Rows []Row

	// Format is empty unless the table was made from another format.
	Format Format

	separator    rune
	decimalComma bool
	widest       int
	comments     []Row // above the data
	remarks      []Row // those of them that are as wide as the data, but not just above it
	commentCount int
}

// A Row is one line of a table.
type Row struct {
	// Line is the row's line in the file, counted from 1.
	Line int
	// Cells have no surrounding spaces, and the last one is not empty.
	Cells []string
	// Comment is true for a heading that stands behind a comment mark.
	Comment bool
}

// Cell returns the text in a column, counted from 0, or "" beyond the row's end.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Errorf returns an error that begins with the row's line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", r.Line, fmt.Errorf(format, args...))
}

// Read parses the contents of a file.
func Read(data []byte) (*Table, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// Parse is Read for what [Text] returned.
func Parse(text string) (*Table, error) {
	if format := FormatOf(text); format != "" {
		return nil, format.Refuse("a table")
	}
	text, comments := withoutComments(text)
	if len(comments) > 0 && FormatOf(text) != "" {
		return nil, fmt.Errorf("the file is %s after comment lines, which that format does not have; delete them",
			FormatOf(text))
	}
	t := &Table{separator: findSeparator(text)}
	rows, err := split(text, t.separator, math.MaxInt)
	if err != nil {
		return nil, err
	}
	dropEmptyMargin(rows)
	first := firstDataRow(rows)
	if first == len(rows) {
		return nil, errors.New("the file has no rows of numbers outside its comments")
	}
	t.Headings, t.Rows = rows[:first:first], rows[first:]
	t.widest = widest(t.Rows)
	if err := cmp.Or(t.checkSummaries(), t.takeComments(comments)); err != nil {
		return nil, err
	}
	t.decimalComma = t.usesDecimalComma()
	return t, nil
}

// Spaced reports whether spaces separate the cells, so that an empty cell leaves no trace.
func (t *Table) Spaced() bool { return t.separator == ' ' }

// Widest returns the most cells in a row.
func (t *Table) Widest() int { return t.widest }

func widest(rows []Row) int {
	most := 0
	for _, row := range rows {
		most = max(most, len(row.Cells))
	}
	return most
}

// Width returns the number of columns, or an error if the rows differ in it.
func (t *Table) Width() (int, error) {
	first := t.Rows[0]
	for _, row := range t.Rows {
		if len(row.Cells) != len(first.Cells) {
			return 0, row.Errorf("%d values, but line %d has %d", len(row.Cells), first.Line, len(first.Cells))
		}
	}
	return len(first.Cells), nil
}

// firstDataRow skips titles and column names. A row that holds a number is
// skipped only if names or a gap follow it, so that a damaged first row of
// data is reported and not lost.
func firstDataRow(rows []Row) int {
	var counts []int
	for _, row := range rows[:min(len(rows), sampleLines)] {
		if n := countCells(row, isNumber); n > 0 {
			counts = append(counts, n)
		}
	}
	if len(counts) == 0 {
		return len(rows)
	}
	slices.Sort(counts)
	usual, first := counts[len(counts)/2], 0
	for i, row := range rows {
		if n := countCells(row, isNumber); n >= usual || n == len(row.Cells) {
			break
		}
		next := rows[i+1] // the loop ends at a usual row, so there is one
		isTitle := next.Line > row.Line+1 && !startsLikeNumber(row.Cells[0]) && len(row.Cells) != len(next.Cells)
		if isTitle || countCells(row, isMeantAsNumber) == 0 {
			first = i + 1
		}
	}
	return first
}

func countCells(row Row, test func(string) bool) int {
	n := 0
	for _, cell := range row.Cells {
		if test(cell) {
			n++
		}
	}
	return n
}

// dropEmptyMargin removes the empty columns of a sheet whose table does not start at A1.
func dropEmptyMargin(rows []Row) {
	margin := MaxCells
	for _, row := range rows {
		margin = min(margin, slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }))
	}
	for i := range rows {
		rows[i].Cells = rows[i].Cells[margin:]
	}
}

// checkSummaries refuses a row of totals. Other summaries are looked for only at the end, as "mean" may be a class.
func (t *Table) checkSummaries() error {
	isSummary := func(row Row, words ...string) bool {
		return !strings.ContainsAny(row.Cells[0], "0123456789") &&
			slices.ContainsFunc(Words(row.Cells[0]), func(word string) bool { return slices.Contains(words, word) })
	}
	for i, row := range t.Rows {
		if i == len(t.Rows)-1 && isSummary(row, "total", "totals", "subtotal", "sum", "mean", "average", "avg") ||
			isSummary(row, "subtotal") || strings.EqualFold(row.Cells[0], "total") {
			return row.Errorf("%.40q looks like a summary of the rows above, not data; delete the row", row.Cells[0])
		}
	}
	return nil
}
