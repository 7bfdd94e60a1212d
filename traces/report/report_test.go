package report_test

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fogwar/traces/report"
)

func ExampleTable_WriteText() {
	table := report.Table{Header: []string{"case", "loss"}, Rows: [][]string{{"attacked", "0.7"}}}
	if err := table.WriteText(os.Stdout); err != nil {
		panic(err)
	}
	// Output:
	// case      loss
	// attacked  0.7
}

func chart(text string) report.Chart {
	return report.Chart{Title: text, Caption: text, XLabel: text, Categories: []string{text, "b"}, Lines: []report.Line{
		{Label: text, Points: []report.Point{{X: 0, Y: 1, Low: 0.5, High: 1.5}, {X: 1, Y: 2, Low: math.NaN(), High: math.NaN()}}},
	}}
}

func TestEachFormatIsOfItsType(t *testing.T) {
	for format, magic := range map[string]string{"svg": "<?xml", "pdf": "%PDF", "png": "\x89PNG"} {
		var file bytes.Buffer
		if err := chart("µ é 日本").Draw(&file, format); err != nil || !strings.HasPrefix(file.String(), magic) {
			t.Errorf("%s: %v, %.8q", format, err, file.String())
		}
	}
	if chart("").Draw(io.Discard, "gif") == nil {
		t.Error("gif was accepted")
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `</svg>"><script>x</script>`
	page := report.Page{Title: text, Text: []string{text}, Warnings: []string{text}, Sections: []report.Section{{
		Title: text, Text: text, Code: text, Charts: []report.Chart{chart(text)},
		Table: report.Table{Header: []string{text}, Rows: [][]string{{text}}},
	}}}
	var file strings.Builder
	if err := page.WriteHTML(&file); err != nil {
		t.Fatal(err)
	}
	if html := file.String(); strings.Contains(html, "<script") || strings.Count(html, "&lt;script&gt;") != 15 {
		t.Errorf("the text is there %d times:\n%s", strings.Count(html, "&lt;script&gt;"), html)
	}
}

func TestAnyValuesGiveAWellFormedDrawing(t *testing.T) {
	value := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), 0, -1, 0.3, 0.1 + 0.2, 1, 1 + 1e-15, 1e-12, 1e30, 1e-320, 1e308})
	rapid.Check(t, func(t *rapid.T) {
		c := report.Chart{LogX: rapid.Bool().Draw(t, "log x"), LogY: rapid.Bool().Draw(t, "log y"), Ceiling: float64(rapid.IntRange(0, 1).Draw(t, "ceiling"))}
		for range rapid.IntRange(0, 3).Draw(t, "lines") {
			line := report.Line{Label: "a", Style: report.Style(rapid.IntRange(0, 3).Draw(t, "style"))}
			for x := range rapid.IntRange(0, 3).Draw(t, "points") {
				line.Points = append(line.Points, report.Point{X: float64(x), Y: value.Draw(t, "y"), Low: value.Draw(t, "low"), High: value.Draw(t, "high")})
			}
			c.Lines = append(c.Lines, line)
		}
		var file bytes.Buffer
		if err := c.Draw(&file, "svg"); err != nil || strings.Contains(file.String(), "NaN") {
			t.Fatalf("%v\n%s", err, &file)
		}
		for decoder := xml.NewDecoder(&file); ; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestARatioAtItsLimitHasAnAxis(t *testing.T) {
	for _, p := range []report.Point{{Y: 0, Low: -0.1, High: 0}, {Y: 1, Low: 1, High: 1.1}} {
		c := report.Chart{Ceiling: 1, Lines: []report.Line{{Label: "a", Points: []report.Point{p}}}}
		var file bytes.Buffer
		if err := c.Draw(&file, "svg"); err != nil || !strings.Contains(file.String(), ">1<") {
			t.Errorf("%v has no tick at 1: %v\n%s", p, err, &file)
		}
	}
}

func TestLaTeXBreaksNoNumber(t *testing.T) {
	for length := range 60 {
		key := strings.Repeat("x", length)
		table := report.Table{Header: []string{key, key, key, "a", "b", "c"}, Keys: 3}
		table.Rows = [][]string{{"", "", "", "48.65 [5.462, 91.85]", "0.006163 [-0.003178, 0.009147]", "-1.234e-05"}}
		var tex strings.Builder
		if err := table.WriteLaTeX(&tex); err != nil {
			t.Fatal(err)
		}
		for _, number := range []string{"48.65", "5.462", "91.85", "0.006163", "$-$0.003178", "0.009147", "$-$1.234e-05"} {
			if !strings.Contains(tex.String(), number) {
				t.Fatalf("%s is broken in %s", number, &tex)
			}
		}
	}
}

func TestAPNGKnowsItsSizeOnPaper(t *testing.T) {
	var file bytes.Buffer
	if err := chart("a").Draw(&file, "png"); err != nil {
		t.Fatal(err)
	}
	_, resolution, found := bytes.Cut(file.Bytes(), []byte("pHYs"))
	picture, err := png.Decode(&file) // which checks each chunk's sum
	if err != nil || !found {
		t.Fatalf("error %v; has a resolution: %v", err, found)
	}
	cm := 100 * float64(picture.Bounds().Dx()) / float64(binary.BigEndian.Uint32(resolution))
	if math.Abs(cm-report.ColumnCM) > 0.01 {
		t.Errorf("it is %.2f cm wide", cm)
	}
	if corner := color.GrayModel.Convert(picture.At(0, 0)); corner != (color.Gray{Y: 255}) {
		t.Errorf("the background is %v", corner)
	}
}
