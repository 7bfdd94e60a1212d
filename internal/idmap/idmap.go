// Package idmap finds what a node knows of a neighbour, as it must for every frame that it decodes.
// Each node has its own, so they are seldom in the cache, and Go's map takes several misses where this takes one.
package idmap

// Map is a hash table with open addressing, to which entries are only added. The zero value is empty.
type Map[T any] struct {
	slots []slot[T] // a power of two
	used  int
}

type slot[T any] struct {
	id    int32
	value *T
}

const firstSlots = 16

func (m *Map[T]) find(id int32) *slot[T] {
	mask := uint32(len(m.slots) - 1)
	for i := uint32(uint64(id) * 0x9e3779b97f4a7c15 >> 32); ; i++ {
		if s := &m.slots[i&mask]; s.value == nil || s.id == id {
			return s
		}
	}
}

// Get returns the value for an id, or nil.
func (m *Map[T]) Get(id int32) *T {
	if m.used == 0 {
		return nil
	}
	return m.find(id).value
}

// Add gives a value to an id that has none.
func (m *Map[T]) Add(id int32, value *T) {
	m.used++
	if old := m.slots; 3*m.used > 2*len(old) {
		m.slots = make([]slot[T], max(2*len(old), firstSlots))
		for _, s := range old {
			if s.value != nil {
				*m.find(s.id) = s
			}
		}
	}
	*m.find(id) = slot[T]{id, value}
}

// Values yields them all, in no useful order.
func (m *Map[T]) Values(yield func(*T) bool) {
	for _, s := range m.slots {
		if s.value != nil && !yield(s.value) {
			return
		}
	}
}
