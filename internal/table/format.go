package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"fogwar/internal/xmltree"
)

// A Format names a form of text, as a message would. It is empty for what may be a table.
type Format string

// The formats that some key reads.
const (
	Cooja   Format = "a Cooja simulation (.csc)"
	GraphML Format = "GraphML"
	FCD     Format = "SUMO's floating car data (FCD)"
	JSON    Format = "JSON"
	Tcl     Format = "an ns-2 script (Tcl)"
)

type signature struct {
	pattern func() *regexp.Regexp
	format  Format
}

// lazily spares each start of the program the patterns that it does not need.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var signatures = []signature{
	{lazily(`(?s)^\{.*"type"\s*:\s*"Feature`), "GeoJSON"},
	{lazily(`^(\{\s*["}]|\[\s*[\[{"])`), JSON},
	{lazily(`(?im)^[ \t]*(\$\S+[ \t]+(set|at|setdest|attach-agent)[ \t]|set[ \t]+\S+[ \t]+\[)`), Tcl},
	{lazily(`(?m)^<(\?xml|simconf|graphml|fcd-export)`), "XML with other text before it"},
	{lazily(`(?m)^\s*graph\s*\[\s*$`), "GML"},
	{lazily(`(?m)^(strict )?(di)?graph\b.*\{`), "Graphviz's DOT"},
	{lazily(`(?im)^\*vertices\s`), "a Pajek network"},
	{lazily(`^Topology: \(`), "a BRITE topology"},
	{lazily(`(?m)^(\[General\]|network \w+\s*\{)`), "an OMNeT++ file"},
	{lazily(`(?im)^@relation\s`), "Weka's ARFF"},
	{lazily(`(?im)^@problemName\s`), "sktime's .ts format"},
	{lazily(`^\$G[PN][A-Z]{3},`), "an NMEA log"},
	{lazily(`^(---\n|%YAML)`), "YAML"},
}

// FormatOf tells a format by the text's beginning.
func FormatOf(text string) Format {
	text = strings.TrimSpace(text)
	sample := text[:min(len(text), sampleBytes)]
	if strings.HasPrefix(text, "<") && (strings.Contains(sample, "</") || strings.Contains(sample, "/>") ||
		strings.HasPrefix(text, "<?xml")) {
		return xmlFormat(xmltree.RootName(text))
	}
	sample = withoutNumberRows(sample)
	for _, s := range signatures {
		if s.pattern().MatchString(sample) {
			return s.format
		}
	}
	if strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
		return JSON
	}
	return ""
}

// withoutNumberRows shortens each run of lines that start with a digit.
// No signature is in one, and they are slow to search.
func withoutNumberRows(text string) string {
	var kept strings.Builder
	kept.Grow(len(text))
	for line := range strings.Lines(text) {
		if line[0] < '0' || line[0] > '9' {
			kept.WriteString(line)
		} else if !strings.HasSuffix(kept.String(), "\n0\n") {
			kept.WriteString("0\n")
		}
	}
	return kept.String()
}

func xmlFormat(root string) Format {
	format, known := map[string]Format{
		"": "XML that is damaged", "simconf": Cooja, "graphml": GraphML, "fcd-export": FCD,
		"net": "a SUMO road network", "routes": "a SUMO route file", "netstate": "a SUMO netstate dump",
		"gpx": "GPX", "kml": "KML", "osm": "an OpenStreetMap file", "gexf": "GEXF", "html": "a web page (HTML)",
	}[strings.ToLower(root)]
	if !known {
		return Format(fmt.Sprintf("XML with the root element %.40q", root))
	}
	return format
}

// Refuse returns the error for a file of this format where another is wanted.
func (f Format) Refuse(wanted string) error {
	use := map[Format]string{
		Cooja: "; it is for layout or fogwar import", GraphML: "; it is for layout",
		FCD: "; it is for mobility", Tcl: "; it is for mobility or flows",
	}[f]
	return fmt.Errorf("the file is %s, and this key reads %s%s", f, wanted, use)
}

// binaryFormat names a format that is not text, or returns "".
func binaryFormat(data []byte) string {
	for _, s := range [][2]string{
		{"PK\x03\x04", "a ZIP archive, such as an Excel (.xlsx) or OpenDocument workbook"},
		{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)"}, {"PAR1\x15", "Parquet"}, {"\x89HDF", "HDF5"},
		{"MATLAB 5", "a MATLAB file"}, {"\x93NUMPY", "a NumPy array"}, {"SQLite format", "an SQLite database"},
		{"%PDF-", "PDF"}, {"BZh91AY", "packed with bzip2"}, {"\xfd7zXZ", "packed with xz"},
		{"\x28\xb5\x2f\xfd", "packed with zstd"}, {"\xd4\xc3\xb2\xa1", "a packet capture"},
	} {
		if bytes.HasPrefix(data, []byte(s[0])) {
			return s[1]
		}
	}
	return ""
}
