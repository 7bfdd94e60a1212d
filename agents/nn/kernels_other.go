//go:build !amd64 || purego

package nn

func multiply(p *product)                           { multiplyPortable(p) }
func transpose(to, from []float32, rows, width int) { transposePortable(to, from, rows, width) }
func rectify(y []float32)                           { rectifyPortable(y) }
func add(y, x []float32)                            { addPortable(y, x) }
func gate(slope, y []float32)                       { gatePortable(slope, y) }

func adam(weights, gradient, mean, square []float32, f *adamFactors) {
	adamPortable(weights, gradient, mean, square, f)
}
