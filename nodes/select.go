package nodes

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fogwar/channels"
	"fogwar/engine/kind"
)

// Selection is a setting that names nodes: "motes", "motes[0]", "motes[1..10]", or a list of those.
type Selection []string

// TypeName names the form in the reference.
func (*Selection) TypeName() string { return "nodes" }

// UnmarshalSetting implements kind.Unmarshaler.
func (s *Selection) UnmarshalSetting(_ *kind.Decoder, raw any, _ reflect.StructTag) error {
	items, isList := raw.([]any)
	if !isList {
		items = []any{raw}
	}
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return errors.New(`must name nodes, such as "motes", "motes[0]" or "motes[1..10]", or be a list of such names`)
		}
		*s = append(*s, text)
	}
	if len(*s) == 0 {
		return errors.New("selects no node")
	}
	return nil
}

// Select returns the nodes that the setting with that key names, each once, in order of ID. There is at least one.
func (w *World) Select(key string, s Selection) ([]*Node, error) {
	var selected []*Node
	for _, text := range s {
		found, err := w.selectOne(text)
		if err != nil {
			return nil, kind.Under(err, key)
		}
		selected = append(selected, found...)
	}
	if len(selected) == 0 {
		return nil, kind.Errorf(key, "selects no node")
	}
	if len(s) > 1 {
		slices.SortFunc(selected, func(a, b *Node) int { return int(a.ID - b.ID) })
	}
	return slices.Compact(selected), nil
}

func (w *World) group(name string) *Group {
	var found *Group
	for _, g := range w.Groups {
		if g.Name == name || found == nil && strings.EqualFold(g.Name, name) {
			found = g
		}
	}
	return found
}

func (w *World) selectOne(text string) ([]*Node, error) {
	if g := w.group(text); g != nil {
		return g.Nodes, nil
	}
	name, span := text, ""
	if open := strings.LastIndex(text, "["); open >= 0 && strings.HasSuffix(text, "]") {
		name, span = strings.TrimSpace(text[:open]), text[open+1:len(text)-1]
	}
	g := w.group(name)
	if g == nil {
		var names []string
		for _, g := range w.Groups {
			names = append(names, g.Name)
		}
		return nil, kind.Unknown("group", name, names)
	}
	from, to, isRange := strings.Cut(span, "..")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(strings.TrimSpace(from))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case firstErr != nil || lastErr != nil:
		return nil, fmt.Errorf("%q is not of the form GROUP[I] or GROUP[FIRST..LAST]", text)
	case first > last:
		return nil, fmt.Errorf("%q selects no node", text)
	case first < 0 || last >= len(g.Nodes):
		return nil, fmt.Errorf("%q is outside the group, whose nodes are 0..%d", text, len(g.Nodes)-1)
	}
	return g.Nodes[first : last+1], nil
}

// Pair is a sender and its destination.
type Pair struct{ From, To *Node }

// Pairs gives each sender the nearest destination other than itself, and counts them for network.reachable.
// Its errors are about the keys "from" and "to".
func (w *World) Pairs(from, to Selection) ([]Pair, error) {
	senders, err := w.Select("from", from)
	if err != nil {
		return nil, err
	}
	destinations, err := w.Select("to", to)
	if err != nil {
		return nil, err
	}
	pairs := Nearest(senders, destinations)
	if len(pairs) == 0 {
		return nil, kind.Errorf("to", "is the only sender, and a node cannot send to itself")
	}
	w.Expect(pairs)
	return pairs, nil
}

// Nearest pairs each sender with the nearest destination other than itself. A sender with none is left out.
func Nearest(senders, destinations []*Node) []Pair {
	index := make(map[*Node]int32, len(destinations))
	for i, d := range destinations {
		index[d] = int32(i) + 1
	}
	grid := channels.NewGrid(Positions(destinations))
	pairs := make([]Pair, 0, len(senders))
	for _, sender := range senders {
		if i := grid.Nearest(sender.Position(), index[sender]-1); i >= 0 {
			pairs = append(pairs, Pair{sender, destinations[i]})
		}
	}
	return pairs
}

// Positions returns where the nodes are now.
func Positions(nodes []*Node) []channels.Point {
	points := make([]channels.Point, len(nodes))
	for i, n := range nodes {
		points[i] = n.Position()
	}
	return points
}

// Expect counts senders and their destinations for network.reachable and energy.uptime_s.
func (w *World) Expect(pairs []Pair) { w.traffic = append(w.traffic, pairs...) }

// Find returns what the component with that name has offered. Its error is about the setting with the given key.
// A component that is switched off offers nothing.
func Find[T any](w *World, key, name string) (T, error) {
	value, ok := w.offers[name].(T)
	if ok {
		return value, nil
	}
	var fitting []string
	for other, offer := range w.offers {
		if _, ok := offer.(T); ok {
			fitting = append(fitting, other)
		}
	}
	return value, kind.Under(kind.Unknown("(or switched off, or unsuitable) component", name, fitting), key)
}

// Offers returns every value of that type that the components built so far have offered, in order of name.
func Offers[T any](w *World) (values []T) {
	for _, name := range slices.Sorted(maps.Keys(w.offers)) {
		if value, ok := w.offers[name].(T); ok {
			values = append(values, value)
		}
	}
	return values
}
