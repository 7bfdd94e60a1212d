package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The shape of a table is judged from its beginning.
const (
	sampleLines = 200
	sampleBytes = 64 << 10
)

// findSeparator picks the separator that turns the largest share of the cells with digits into numbers.
func findSeparator(text string) rune {
	sample := text[:min(len(text), sampleBytes)]
	fitsNames := false
	best, bestShare := '\t', 0.0
	for _, separator := range "\t;, " {
		// A bad quote is reported when the whole text is split; the rows before it are enough here.
		rows, _ := split(sample, separator, sampleLines)
		numbers, cells := 0, 0
		for _, row := range rows {
			numbers += countCells(row, isNumber)
			cells += countCells(row, func(cell string) bool { return strings.ContainsAny(cell, "0123456789") })
		}
		share := float64(numbers) / float64(max(cells, 1))
		// "1,5" alone on a line is two cells, unless a tab or semicolon shows otherwise.
		isAbsent := !strings.ContainsRune(sample, best)
		// The spaces in "1 March 2030" make numbers too, but no column names.
		if (share > bestShare || share == bestShare && isAbsent) && (separator != ' ' || !fitsNames) {
			best, bestShare = separator, share
			fitsNames = share > 0 && isUnderNames(rows)
		}
	}
	return best
}

// isUnderNames reports whether the first row names several columns, and the early rows have as many.
func isUnderNames(rows []Row) bool {
	names := rows[0].Cells
	isOtherWidth := func(row Row) bool { return len(row.Cells) != len(names) }
	return len(names) > 1 && countCells(rows[0], isMeantAsNumber) == 0 &&
		!slices.ContainsFunc(rows, isOtherWidth)
}

// split returns the rows that are not blank, up to the first error or the most that are wanted.
func split(text string, separator rune, most int) ([]Row, error) {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	if strings.Count(text, string(separator)) > MaxCells {
		return nil, fmt.Errorf("the file has more than the limit of %d cells", MaxCells)
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // which would swallow empty cells
	var rows []Row
	for len(rows) < most {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return rows, Row{Line: bad.StartLine}.Errorf("a quotation mark is not closed, or stands inside a cell; " +
				`quote the whole cell, and write "" for a mark within it`)
		}
		if err != nil {
			return rows, err
		}
		used := 0
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
			if cells[i] != "" {
				used = i + 1
			}
		}
		if used > 0 {
			line, _ := reader.FieldPos(0)
			rows = append(rows, Row{Line: line, Cells: cells[:used]})
		}
	}
	return rows, nil
}
