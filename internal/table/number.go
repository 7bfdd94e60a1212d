package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number returns the finite number in a column of a row.
func (t *Table) Number(row Row, column int) (float64, error) {
	cell := row.Cell(column)
	if cell == "" {
		return 0, row.Errorf("column %d has no value", column+1)
	}
	value, ok := ParseNumber(cell)
	if !ok {
		return 0, row.Errorf("%.40q in column %d is not a number; write it like -1234.5, with no unit or thousands separator",
			cell, column+1)
	}
	otherMark := ","
	if t.decimalComma {
		otherMark = "."
	}
	if mayGroupThousands(cell, otherMark) {
		return 0, row.Errorf("in %q in column %d, %q may mark decimals or thousands; "+
			"use decimal points and no thousands separators", cell, column+1, otherMark)
	}
	return value, nil
}

// Numbers returns the numbers of a row, from a column to its end.
func (t *Table) Numbers(row Row, from int) ([]float64, error) {
	values := make([]float64, max(len(row.Cells)-from, 0))
	for i := range values {
		var err error
		values[i], err = t.Number(row, from+i)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ParseNumber reads one finite number with a decimal point or comma.
func ParseNumber(text string) (value float64, ok bool) {
	if !isPlain(text) {
		if !startsLikeNumber(text) || strings.ContainsAny(text, "_xX") {
			return 0, false
		}
		text = strings.ReplaceAll(strings.Replace(text, ",", ".", 1), "\u2212", "-")
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsInf(value, 0)
}

// isPlain reports whether a cell has only digits and points, as most have.
func isPlain(cell string) bool {
	for i := range len(cell) {
		if cell[i]-'0' > 9 && cell[i] != '.' {
			return false
		}
	}
	return cell != ""
}

func isNumber(cell string) bool {
	_, ok := ParseNumber(cell)
	return ok && !strings.HasSuffix(cell, ",")
}

func startsLikeNumber(cell string) bool {
	digits := strings.TrimLeft(cell, "+-\u2212.")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}

// isMeantAsNumber also accepts what stands where a number is missing or damaged.
func isMeantAsNumber(cell string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, "+-\u2212\uff0d.("))
	return unicode.IsDigit(first) || isFailedFormula(cell) ||
		slices.Contains([]string{"nan", "na", "n/a", "inf", "-inf", "null", "none"}, strings.ToLower(cell))
}

func isFailedFormula(text string) bool {
	return slices.ContainsFunc([]string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"},
		func(failure string) bool { return strings.HasPrefix(text, failure) })
}

// mayGroupThousands reports whether a number has the form of 1,234.
func mayGroupThousands(number, mark string) bool {
	before, after, found := strings.Cut(strings.TrimLeft(number, "+-\u2212"), mark)
	return found && len(after) == 3 && !strings.ContainsAny(after, "eE") &&
		len(before) >= 1 && len(before) <= 3 && before[0] != '0'
}

// usesDecimalComma looks for a number that settles the decimal mark.
func (t *Table) usesDecimalComma() bool {
	sawComma, sawPoint := false, false
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			switch {
			case strings.Contains(cell, ",") && isNumber(cell):
				if !mayGroupThousands(cell, ",") {
					return true
				}
				sawComma = true
			case !sawPoint && strings.Contains(cell, "."):
				sawPoint = isNumber(cell)
			}
		}
	}
	// Spreadsheets separate by semicolons where the comma marks decimals.
	return t.separator == ';' && sawComma && !sawPoint
}
