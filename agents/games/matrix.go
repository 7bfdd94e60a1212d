// Package games solves two-player zero-sum games exactly: matrix games,
// discounted stochastic games, and the best reply to any stationary policy.
//
// Payoffs are costs. The row player minimises them, and the column player maximises them.
package games

import (
	"math"
	"slices"

	"fogwar/engine/portable"
)

// Matrix solves matrix games of one size, without allocating. A game is its costs, row by row.
type Matrix struct {
	// Row and Column are the players' strategies in the game solved last.
	Row, Column []float64

	tableau     []float64
	basic, free []int // the variables of the tableau's rows and columns
}

// NewMatrix returns a solver of games with so many rows and columns.
func NewMatrix(rows, columns int) *Matrix {
	return &Matrix{
		Row: make([]float64, rows), Column: make([]float64, columns),
		tableau: make([]float64, (rows+1)*(columns+1)), basic: make([]int, columns), free: make([]int, rows),
	}
}

// Solve returns the value in mixed strategies, and leaves an equilibrium in Row and Column.
// If a cost is not finite, the value is NaN.
func (m *Matrix) Solve(costs []float64) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, cost := range costs {
		low, high = min(low, cost), max(high, cost)
	}
	if !(high-low < math.Inf(1)) {
		return math.NaN()
	}
	floor, column := m.maxMin(costs)
	ceiling, row := m.minMax(costs)
	if floor == ceiling {
		m.play(row, column)
		return floor
	}
	// The scale is set by the value and not by the extremes, which may be far larger.
	return m.simplex(costs, low, ceiling-low)
}

// MaxMin returns the value when the column player moves first and is seen,
// and leaves that move and the reply to it in Column and Row.
func (m *Matrix) MaxMin(costs []float64) float64 {
	value, column := m.maxMin(costs)
	row := 0
	for row < len(m.Row)-1 && costs[row*len(m.Column)+column] != value {
		row++
	}
	m.play(row, column)
	return value
}

// Against fills in what each row costs against the column strategy, and each column against the row strategy.
// Either result may be nil.
func Against(byRow, byColumn, costs, row, column []float64) {
	for i := range byRow {
		byRow[i] = portable.Dot(column, costs[i*len(column):])
	}
	clear(byColumn)
	for i, chance := range row {
		portable.AddScaled(byColumn, chance, costs[i*len(byColumn):])
	}
}

func (m *Matrix) play(row, column int) {
	clear(m.Row)
	clear(m.Column)
	m.Row[row], m.Column[column] = 1, 1
}

func (m *Matrix) maxMin(costs []float64) (value float64, column int) {
	for j := range m.Column {
		least := costs[j]
		for i := j; i < len(costs); i += len(m.Column) {
			least = min(least, costs[i])
		}
		if j == 0 || least > value {
			value, column = least, j
		}
	}
	return value, column
}

func (m *Matrix) minMax(costs []float64) (value float64, row int) {
	for i := range m.Row {
		if most := slices.Max(costs[i*len(m.Column):][:len(m.Column)]); i == 0 || most < value {
			value, row = most, i
		}
	}
	return value, row
}

// negligible is the size under which an entry of the tableau counts as zero.
const negligible = 1e-10

// simplex maximises the sum of u >= 0, given that u costs at most 1 against each
// column once the costs are shifted to start at 1. The sum is then one over the
// value, u is the row strategy, and the dual solution is the column strategy.
// gonum's solver allocates and takes a hundred times as long; see BenchmarkMatrix.
func (m *Matrix) simplex(costs []float64, low, scale float64) float64 {
	rows, columns := len(m.Row), len(m.Column)
	width := rows + 1
	goal := m.tableau[columns*width:]
	for j := range columns {
		for i := range rows {
			m.tableau[j*width+i] = 1 + (costs[i*columns+j]-low)/scale
		}
		m.tableau[j*width+rows], m.basic[j] = 1, rows+j
	}
	for i := range rows {
		goal[i], m.free[i] = -1, i
	}
	goal[rows] = 0

	patience := 4 * (rows + columns)
	for pivots := 0; ; pivots++ {
		enter := m.entering(goal[:rows], pivots > patience)
		if enter < 0 {
			break
		}
		leave := m.leaving(enter, pivots > patience)
		if leave < 0 || pivots > patience*patience {
			return math.NaN() // only rounding can do this, and no answer is better than a wrong one
		}
		m.pivot(leave, enter)
	}

	clear(m.Row)
	clear(m.Column)
	for j, variable := range m.basic {
		if variable < rows {
			m.Row[variable] = max(0, m.tableau[j*width+rows]/goal[rows])
		}
	}
	for i, variable := range m.free {
		if variable >= rows {
			m.Column[variable-rows] = max(0, goal[i]/goal[rows])
		}
	}
	return low + float64(scale*(1/goal[rows]-1))
}

// entering picks the steepest column, or by Bland's rule, which cannot cycle. It is -1 at the optimum.
func (m *Matrix) entering(slopes []float64, bland bool) int {
	best := -1
	for i, slope := range slopes {
		if slope < -negligible && (best < 0 || bland && m.free[i] < m.free[best] || !bland && slope < slopes[best]) {
			best = i
		}
	}
	return best
}

// leaving picks the constraint that the entering variable meets first. Among
// those that it meets all but together, the largest pivot rounds least.
func (m *Matrix) leaving(enter int, bland bool) int {
	const slack = 1e-13
	width := len(m.free) + 1
	reach := math.Inf(1)
	for j := range m.basic {
		if rate := m.tableau[j*width+enter]; rate > negligible {
			reach = min(reach, (max(0, m.tableau[j*width+width-1])+slack)/rate)
		}
	}
	best := -1
	for j, variable := range m.basic {
		rate := m.tableau[j*width+enter]
		if rate > negligible && m.tableau[j*width+width-1] <= reach*rate &&
			(best < 0 || bland && variable < m.basic[best] || !bland && rate > m.tableau[best*width+enter]) {
			best = j
		}
	}
	return best
}

func (m *Matrix) pivot(leave, enter int) {
	width := len(m.free) + 1
	lead := m.tableau[leave*width:][:width]
	inverse := 1 / lead[enter]
	lead[enter] = 1
	for i := range lead {
		lead[i] *= inverse
	}
	for j := range len(m.basic) + 1 {
		if j == leave {
			continue
		}
		row := m.tableau[j*width:][:width]
		factor := row[enter]
		row[enter] = 0
		for i, v := range lead {
			row[i] -= float64(factor * v)
		}
	}
	m.basic[leave], m.free[enter] = m.free[enter], m.basic[leave]
}
