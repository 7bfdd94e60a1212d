package report

import (
	"bytes"
	_ "embed" // for the page's template
	"fmt"
	"html/template"
	"io"
	"strings"
	"text/tabwriter"
)

//go:embed page.html
var pageTemplate string

// Page is a report. All its strings are plain text, whatever they hold.
type Page struct {
	Title    string
	Text     []string // paragraphs
	Warnings []string
	Sections []Section
}

// Section is a part of a page. Any field may be empty.
type Section struct {
	Title  string
	Text   string
	Code   string
	Charts []Chart
	Table  Table
}

// Table is a grid of text.
type Table struct {
	Header []string
	Rows   [][]string
}

// WriteText writes the table in aligned columns, for a terminal.
func (t Table) WriteText(w io.Writer) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		if _, err := fmt.Fprintln(aligned, strings.Join(row, "\t")); err != nil {
			return err
		}
	}
	return aligned.Flush()
}

// WriteHTML writes the page. It has no script and loads nothing.
func (p Page) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{"svg": inlineSVG}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

func inlineSVG(c Chart) (template.HTML, error) {
	var file bytes.Buffer
	if err := c.Draw(&file, "svg"); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(file.String(), "<svg")
	return template.HTML("<svg" + element), nil //nolint:gosec // the canvas escapes all text
}
