package kind

import (
	"maps"
	"strconv"
	"strings"
)

// ParseValue reads text as a TOML value, or else as a bare string.
func ParseValue(text string) any {
	// Defaults are nearly all of these forms, and every start-up reads them.
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	switch {
	case text == "true" || text == "false":
		return text == "true"
	case isPlainString(text):
		return text[1 : len(text)-1]
	case strings.HasSuffix(text, "s") && !strings.Contains(text, "#"): // a time, or a plain word
		return text
	}
	var holder Table
	if _, err := DecodeTOML("value = "+text, &holder); err != nil || len(holder) != 1 {
		return text
	}
	return holder["value"]
}

// isPlainString reports whether text is a string in double quotes, of printable ASCII and with no escape.
func isPlainString(text string) bool {
	special := func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }
	rest, opened := strings.CutPrefix(text, `"`)
	inner, closed := strings.CutSuffix(rest, `"`)
	return opened && closed && !strings.ContainsFunc(inner, special)
}

// KeyIn returns the table's spelling of a key, which may differ in letter case, or the key itself if it has none.
func KeyIn[V any](table map[string]V, key string) string {
	if _, ok := table[key]; ok {
		return key
	}
	found := key
	for other := range table {
		if strings.EqualFold(other, key) && (found == key || other < found) {
			found = other
		}
	}
	return found
}

// inherited is the value, in a merged table, of a key that was written for a kind that has since been replaced.
type inherited struct{ value any }

// Plain returns a merged table's value without the mark that Merge puts on the keys of a replaced kind.
// Code that reads such a table itself, and not through a Decoder, needs it.
func Plain(value any) any {
	if marked, ok := value.(inherited); ok {
		return marked.value
	}
	return value
}

// Merge returns base with over laid on it, table by table. It changes neither. A distribution is one value,
// and replaces the other whole. Where over names another kind, base's keys hold only if that kind has them too.
func Merge(base, over Table) Table {
	merged := make(Table, len(base)+len(over))
	maps.Copy(merged, base)
	if changesKind(base, over) {
		for key, value := range base {
			merged[key] = inherited{Plain(value)}
		}
	}
	for key, value := range over {
		if spelt := KeyIn(base, key); over[spelt] == nil {
			key = spelt
		}
		merged[key] = mergeValues(Plain(merged[key]), value)
	}
	return merged
}

func mergeValues(under, over any) any {
	if marked, ok := over.(inherited); ok {
		return inherited{mergeValues(under, marked.value)}
	}
	base, isBaseTable := under.(Table)
	table, isTable := over.(Table)
	if _, isDistribution := distributionIn(table); !isBaseTable || !isTable || isDistribution {
		return over
	}
	return Merge(base, table)
}

func changesKind(base, over Table) bool {
	old, hadKind := base[KeyIn(base, "kind")].(string)
	name, hasKind := over[KeyIn(over, "kind")].(string)
	return hadKind && hasKind && !strings.EqualFold(old, name)
}
