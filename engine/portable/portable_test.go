package portable_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"fogwar/engine/portable"
)

func Example() {
	fmt.Printf("%.12f %.12f\n", portable.Exp(1), portable.Log(10))
	// Output: 2.718281828459 2.302585092994
}

func TestAgreesWithPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-700, 700).Draw(t, "x")
		y := math.Exp(x)
		if got := portable.Exp(x); !scalar.EqualWithinULP(got, y, 4) {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, y)
		}
		if got, want := portable.Log(y), math.Log(y); !scalar.EqualWithinULP(got, want, 4) {
			t.Fatalf("Log(%v) = %v, want %v", y, got, want)
		}
	})
}

func TestSpecialValues(t *testing.T) {
	inf := math.Inf(1)
	got := []float64{
		portable.Log(0), portable.Log(-1), portable.Log(inf), portable.Log(1),
		portable.Exp(-inf), portable.Exp(720), portable.Exp(math.NaN()), portable.Exp(0),
	}
	if want := "[-Inf NaN +Inf 0 0 +Inf NaN 1]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
