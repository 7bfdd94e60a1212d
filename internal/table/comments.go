package table

import (
	"slices"
	"strings"
)

// withoutComments blanks comment lines, which keeps the numbering of the others. Each comment comes back as a row of
// one cell, without its mark.
func withoutComments(text string) (string, []Row) {
	var kept strings.Builder
	kept.Grow(len(text) + 1)
	var comments []Row
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		line = strings.Trim(line, " ")
		if comment, ok := cutMark(line); ok {
			comments = append(comments, Row{Line: number, Cells: []string{comment}, Comment: true})
		} else {
			kept.WriteString(line)
		}
		kept.WriteByte('\n')
	}
	return kept.String(), comments
}

// cutMark also takes the fence around a table that was copied from Markdown.
func cutMark(line string) (comment string, ok bool) {
	for _, mark := range []string{"#", "%", "//", "```"} {
		if comment, ok := strings.CutPrefix(line, mark); ok && !isFailedFormula(line) {
			return comment, true
		}
	}
	return "", false
}

// takeComments keeps those above the data, which may name the columns as NumPy and gnuplot do: "# x y z".
func (t *Table) takeComments(comments []Row) error {
	t.commentCount = len(comments)
	first := t.Rows[0]
	for i, comment := range comments {
		text := comment.Cells[0]
		if t.couldBeData(text) {
			return comment.Errorf("this could be a comment or a row of data; " +
				"put a space after the mark for a comment, or quote the first cell")
		}
		if comment.Line > first.Line || i >= sampleLines {
			continue
		}
		t.comments = append(t.comments, comment)
		rows, err := split(strings.TrimLeft(text, " "), t.separator, sampleLines)
		if err != nil || len(rows) != 1 || len(rows[0].Cells) != len(first.Cells) {
			continue
		}
		comment.Cells = rows[0].Cells
		if comment.Line == first.Line-1 {
			t.Headings = append(t.Headings, comment)
		} else {
			t.remarks = append(t.remarks, comment)
		}
	}
	return nil
}

// couldBeData reports whether the mark may be part of an id, as in "#1,0,0": no space follows it, and the numbers
// stand where the data has them.
func (t *Table) couldBeData(comment string) bool {
	model := t.Rows[0].Cells
	if comment == "" || comment[0] == ' ' || comment[0] == '\t' {
		return false
	}
	cells := strings.Fields(comment)
	if !t.Spaced() {
		cells = strings.Split(comment, string(t.separator))
	}
	if len(cells) < len(model) || t.Spaced() && len(cells) > len(model) {
		return false
	}
	for i := 1; i < len(model); i++ {
		if isNumber(model[i]) && !isNumber(strings.Trim(cells[i], ` "`)) {
			return false
		}
	}
	// A word that starts other rows too, such as TOSSIM's "gain", is no id.
	isKeyword := !isNumber(cells[0]) && slices.ContainsFunc(t.Rows[:min(len(t.Rows), sampleLines)], func(row Row) bool {
		return strings.EqualFold(row.Cells[0], cells[0])
	})
	return !isKeyword && slices.ContainsFunc(model[1:], isNumber)
}
