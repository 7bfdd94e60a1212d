package nodes

import (
	"maps"
	"slices"

	"fogwar/engine/kind"
)

// Offer publishes a value under the component's name, for components built later to Find.
// Apps are built first, then attackers, then defenders, each in name order.
func (p *Part) Offer(value any) {
	if p.offers == nil {
		p.offers = map[string]any{}
	}
	p.offers[p.Name] = value
}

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
