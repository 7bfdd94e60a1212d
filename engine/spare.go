package engine

// Take returns the last of a list of spare values, allocating a batch when there is none. Append a value to give it back.
// With it, callbacks can keep state without allocating.
func Take[T any](spare *[]*T) *T {
	if len(*spare) == 0 {
		batch := make([]T, 64)
		for i := range batch {
			*spare = append(*spare, &batch[i])
		}
	}
	last := (*spare)[len(*spare)-1]
	*spare = (*spare)[:len(*spare)-1]
	return last
}
