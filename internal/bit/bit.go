// Package bit turns a truth into a number.
package bit

// Of returns 1 or 0. It compiles to no branch, which matters where the condition cannot be predicted.
func Of(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
