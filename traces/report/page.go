package report

import (
	"bytes"
	_ "embed" // for the page's style
	"fmt"
	"html"
	"io"
	"strings"
	"text/tabwriter"
)

//go:embed page.css
var style string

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

const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
`

// markup is a page being written. It is not html/template, whose calls by reflection make the linker keep
// every method of every library, which each run would pay for in memory.
type markup struct{ bytes.Buffer }

// text puts each text that is not empty, escaped, in the place of the pattern's %s.
func (m *markup) text(pattern string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			fmt.Fprintf(m, pattern, html.EscapeString(text))
		}
	}
}

// WriteHTML writes the page. It has no script and loads nothing.
func (p Page) WriteHTML(w io.Writer) error {
	var m markup
	m.WriteString(head + style + "</style>\n")
	m.text("<title>%s</title>\n", p.Title)
	m.WriteString("</head>\n<body>\n")
	m.text("<h1>%s</h1>\n", p.Title)
	m.text("<p>%s</p>\n", p.Text...)
	m.text("<p class=\"warning\">%s</p>\n", p.Warnings...)
	for _, s := range p.Sections {
		m.WriteString("<section>\n")
		m.text("<h2>%s</h2>\n", s.Title)
		m.text("<p>%s</p>\n", s.Text)
		m.text("<pre>%s</pre>\n", s.Code)
		if err := m.charts(s.Charts); err != nil {
			return err
		}
		m.table(s.Table)
		m.WriteString("</section>\n")
	}
	m.WriteString("</body>\n</html>\n")
	_, err := m.WriteTo(w)
	return err
}

func (m *markup) charts(charts []Chart) error {
	m.WriteString("<div class=\"charts\">\n")
	for _, c := range charts {
		var file bytes.Buffer
		if err := c.Draw(&file, "svg"); err != nil {
			return err
		}
		_, element, _ := strings.Cut(file.String(), "<svg") // in which the canvas has escaped all text
		fmt.Fprintf(m, "<figure role=\"img\" aria-label=\"%s\"><svg%s</figure>\n", html.EscapeString(c.Title), element)
	}
	m.WriteString("</div>\n")
	return nil
}

func (m *markup) table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	const longestUnwrapped = 50
	m.WriteString("<div class=\"table\"><table>\n")
	for i, row := range append([][]string{t.Header}, t.Rows...) {
		m.WriteString("<tr>")
		for _, cell := range row {
			pattern := "<td>%s</td>"
			if i == 0 {
				pattern = "<th>%s</th>"
			} else if len(cell) > longestUnwrapped {
				pattern = "<td class=\"prose\">%s</td>"
			}
			fmt.Fprintf(m, pattern, html.EscapeString(cell))
		}
		m.WriteString("</tr>\n")
	}
	m.WriteString("</table></div>\n")
}
