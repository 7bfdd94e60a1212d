// Package portable has functions that give the same bits on every processor.
//
// Those of package math do not: some are assembly, and the compiler fuses a
// multiplication with an addition where the processor can. Training magnifies
// the last bit, so whatever feeds a learner is computed with these, and with
// each product rounded by a conversion, as in float64(a*b) + c.
package portable

import "math"

// The two parts of ln 2. The first is short, so that its product with any exponent is exact.
const (
	ln2High = 0x1.62e42p-1
	ln2Low  = math.Ln2 - ln2High
)

// Log returns the natural logarithm of x, within a few units of the last place.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	// ln f = 2 (s + s^3/3 + s^5/5 + ...), where s = (f-1)/(f+1) is at most 0.172.
	s := (fraction - 1) / (fraction + 1)
	terms := [...]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2}
	k := float64(exponent)
	return float64(k*ln2High) + (float64(s*polynomial(terms[:], s*s)) + float64(k*ln2Low))
}

// Exp returns e to the power of x, within a few units of the last place.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x) // zero, infinite or not a number
	}
	k := math.RoundToEven(x * math.Log2E)
	rest := x - float64(k*ln2High) - float64(k*ln2Low)
	terms := [...]float64{
		1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320,
		1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
	}
	return math.Ldexp(polynomial(terms[:], rest), int(k))
}

// Dot returns the sum of the products of a and b, added from left to right.
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	sum := 0.0
	for i, v := range a {
		sum += float64(v * b[i])
	}
	return sum
}

// AddScaled adds scale times each element of from to the same element of to.
func AddScaled(to []float64, scale float64, from []float64) {
	from = from[:len(to)]
	for i, v := range from {
		to[i] += float64(scale * v)
	}
}

// polynomial takes its terms from the highest power down.
func polynomial(terms []float64, x float64) float64 {
	sum := 0.0
	for _, term := range terms {
		sum = float64(sum*x) + term
	}
	return sum
}
