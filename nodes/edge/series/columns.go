package series

import (
	"errors"
	"math"
	"slices"
	"strings"

	"fogwar/engine/table"
)

// columnNames returns the header, if there is one. A header of numbers, such as "label, 0, 1, 2", looks like
// data to the table, so it is taken out of the rows here.
func columnNames(t *table.Table, width int) ([]string, error) {
	if first := t.Rows[0]; len(t.Rows) > 1 && width > 3 && countsUp(first.Cells[1:]) && !countsUp(t.Rows[1].Cells[1:]) {
		if !namesLabel(first.Cells[0]) && !countsUp(first.Cells) {
			return nil, first.Errorf("this row counts up like column names, but could be a window; if it names the columns, call the first one \"label\"")
		}
		t.Rows = t.Rows[1:]
		return first.Cells, nil
	}
	for _, row := range t.Headings {
		if len(row.Cells) == width {
			return row.Cells, nil
		}
	}
	return nil, nil
}

// countsUp reports whether the cells are 0, 1, 2, ... or 1, 2, 3, ...
func countsUp(cells []string) bool {
	start, _ := table.ParseNumber(cells[0])
	for i, cell := range cells {
		if value, ok := table.ParseNumber(cell); !ok || value != start+float64(i) {
			return false
		}
	}
	return start == 0 || start == 1
}

// namesLabel reports whether a column of this name holds no readings. pandas leaves its index unnamed.
func namesLabel(name string) bool {
	words := table.Words(name)
	return len(words) == 0 || !strings.ContainsAny(name, "0123456789") && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("label class target id index window date day time timestamp datetime"), word)
	})
}

// firstReading returns the column of the first reading, which is 1 after a label and otherwise 0.
func firstReading(t *table.Table, names []string, setting string) (int, error) {
	width := len(t.Rows[0].Cells)
	switch {
	case setting == "label":
		return 1, nil
	case setting == "reading" || width == 1:
		return 0, nil
	case len(names) > 2 && namesLabel(names[0]) && namesLabel(names[1]):
		return 0, errors.New("the first two columns both hold labels; delete one, or name the column to cut into windows")
	case len(names) > 0 && namesLabel(names[width-1]):
		return 0, errors.New("the last column holds labels; move it to the front or delete it")
	case len(names) > 0 && namesLabel(names[0]) || everyCell(t, 0, isText):
		return 1, nil
	case !everyCell(t, 0, isWhole):
		return 0, nil
	}
	// Whole numbers are classes, unless readings are whole too.
	for column := 1; column < width; column++ {
		if everyCell(t, column, isWhole) {
			return 0, errors.New(`the first column's whole numbers could be classes or readings; set first_column to "label" or "reading"`)
		}
	}
	return 1, nil
}

func everyCell(t *table.Table, column int, test func(string) bool) bool {
	return !slices.ContainsFunc(t.Rows, func(row table.Row) bool { return !test(row.Cells[column]) })
}

func isText(cell string) bool {
	_, ok := table.ParseNumber(cell)
	return !ok
}

func isWhole(cell string) bool {
	value, ok := table.ParseNumber(cell)
	return ok && value == math.Trunc(value)
}
