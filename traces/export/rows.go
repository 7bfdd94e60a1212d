// Package export turns a trace's events into tables, and writes tables as CSV, JSON Lines or Parquet, in bounded
// memory. docs/traces.md lists the tables and their columns.
package export

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
)

// Kind is the type of a column's cells. Any cell may also be null.
type Kind uint8

// The kinds.
const (
	Int Kind = iota
	Float
	Text
)

// Column is one column of a table.
type Column struct {
	Name string
	Kind Kind
}

// Columns returns a column of that kind for each name.
func Columns(kind Kind, names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{name, kind}
	}
	return columns
}

// Format is a kind of file.
type Format string

// The formats, named by their extensions.
const (
	CSV       Format = ".csv"
	JSONLines Format = ".jsonl"
	Parquet   Format = ".parquet"
)

// FormatOf returns the format that a file's extension names, in any letter case.
func FormatOf(path string) (Format, bool) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format == ".ndjson" {
		format = JSONLines
	}
	return format, format == CSV || format == JSONLines || format == Parquet
}

// cells is a format's writer. Its errors may wait until close.
type cells interface {
	int(int64)
	float(float64)
	text(string)
	null()
	endRow()
	close() error
}

// Rows writes a table a cell at a time, in the order of its columns.
type Rows struct {
	cells cells
	out   watchedWriter
	count int64
}

// watchedWriter keeps the first error, which the formats' buffers would hold back until the end.
type watchedWriter struct {
	io.Writer
	failure error
}

func (w *watchedWriter) Write(data []byte) (n int, err error) {
	if w.failure == nil {
		n, w.failure = w.Writer.Write(data)
	}
	return n, w.failure
}

// NewRows starts a table.
func NewRows(out io.Writer, format Format, columns []Column) *Rows {
	r := &Rows{out: watchedWriter{Writer: out}}
	switch format {
	case CSV:
		r.cells = newCSV(&r.out, columns)
	case JSONLines:
		r.cells = newJSONLines(&r.out, columns)
	case Parquet:
		r.cells = newParquet(&r.out, columns)
	default:
		panic(fmt.Sprintf("export: %q is not a format", format))
	}
	return r
}

// Int adds whole numbers.
func (r *Rows) Int(values ...int64) {
	for _, n := range values {
		r.cells.int(n)
	}
}

// IntIf adds a whole number if it is present, and otherwise a null.
func (r *Rows) IntIf(present bool, n int64) {
	if present {
		r.cells.int(n)
	} else {
		r.cells.null()
	}
}

// Flag adds 1 for true and 0 for false, which every reader of every format can add up.
func (r *Rows) Flag(on bool) {
	if on {
		r.cells.int(1)
	} else {
		r.cells.int(0)
	}
}

// Float adds numbers. NaN and infinities are null.
func (r *Rows) Float(values ...float64) {
	for _, x := range values {
		r.FloatIf(true, x)
	}
}

// FloatIf adds a number if it is present, and otherwise a null.
func (r *Rows) FloatIf(present bool, x float64) {
	if present && math.Abs(x) <= math.MaxFloat64 {
		r.cells.float(x)
	} else {
		r.cells.null()
	}
}

// Text adds texts. An empty one is null.
func (r *Rows) Text(values ...string) {
	for _, text := range values {
		if text == "" {
			r.cells.null()
		} else {
			r.cells.text(text)
		}
	}
}

// EndRow ends the current row.
func (r *Rows) EndRow() {
	r.cells.endRow()
	r.count++
}

// Count returns the number of rows so far.
func (r *Rows) Count() int64 { return r.count }

// Err returns the first error in writing so far.
func (r *Rows) Err() error { return r.out.failure }

// Close ends the table. It does not close the writer.
func (r *Rows) Close() error { return r.cells.close() }
