package kind

import (
	"maps"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// ParseValue reads text as a TOML value, or else as a bare string.
func ParseValue(text string) any {
	// Defaults are nearly all of these forms, and every start-up reads them.
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	var holder Table
	if _, err := toml.Decode("value = "+text, &holder); err != nil || len(holder) != 1 {
		return text
	}
	return holder["value"]
}

// KeyIn returns the table's spelling of a key, which may differ in letter case, or the key itself if it has none.
func KeyIn(table Table, key string) string {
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

// Merge returns base with over laid on it, table by table. It changes neither.
// A distribution is one value, and replaces the other whole. So does a table that names another kind.
func Merge(base, over Table) Table {
	if changesKind(base, over) {
		return maps.Clone(over)
	}
	return Overlay(base, over)
}

// Overlay is Merge, except that the outermost table keeps its keys even when its kind changes.
func Overlay(base, over Table) Table {
	merged := make(Table, len(base)+len(over))
	maps.Copy(merged, base)
	for key, value := range over {
		if spelt := KeyIn(base, key); over[spelt] == nil {
			key = spelt
		}
		under, bothTables := merged[key].(Table)
		if table, ok := value.(Table); ok && bothTables {
			if _, isDistribution := distributionIn(table); !isDistribution {
				value = Merge(under, table)
			}
		}
		merged[key] = value
	}
	return merged
}

func changesKind(base, over Table) bool {
	old, hadKind := base[KeyIn(base, "kind")].(string)
	name, hasKind := over[KeyIn(over, "kind")].(string)
	return hadKind && hasKind && !strings.EqualFold(old, name)
}
