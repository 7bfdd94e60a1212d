package kind

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"fogwar/engine"
)

func scalar(raw any, target reflect.Value, tag reflect.StructTag) error {
	switch {
	case target.Type() == reflect.TypeFor[engine.Time]():
		t, err := ParseTime(raw)
		if err != nil {
			return err
		}
		target.SetInt(int64(t))
		return within(t.Seconds(), raw, tag)
	case target.Kind() == reflect.Bool:
		b, ok := raw.(bool)
		if !ok {
			return mismatch("true or false", raw)
		}
		target.SetBool(b)
		return nil
	case target.Kind() == reflect.String:
		text, err := word(raw, tag)
		target.SetString(text)
		return err
	}
	x, err := Number(raw, tag)
	switch {
	case err != nil:
		return err
	case target.CanFloat():
		target.SetFloat(x)
	case x != math.Trunc(x):
		return mismatch("a whole number", raw)
	case math.Abs(x) > 1<<53 || target.OverflowInt(int64(x)):
		return fmt.Errorf("%v is too large", raw)
	default:
		target.SetInt(int64(x))
	}
	return nil
}

func word(raw any, tag reflect.StructTag) (string, error) {
	text, ok := raw.(string)
	if !ok {
		return "", mismatch("a string in quotes", raw)
	}
	list, limited := tag.Lookup("oneof")
	if !limited {
		return text, nil
	}
	allowed := strings.Split(list, ",")
	for _, candidate := range allowed {
		if strings.EqualFold(candidate, text) {
			return candidate, nil
		}
	}
	return "", Unknown("value", text, allowed)
}

// Number reads a finite number within the tag's limits.
func Number(raw any, tag reflect.StructTag) (float64, error) {
	var x float64
	switch n := raw.(type) {
	case int64:
		x = float64(n)
	case int:
		x = float64(n)
	case float64:
		x = n
	default:
		return 0, mismatch("a number", raw)
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("must be a finite number, not %v", x)
	}
	return x, within(x, raw, tag)
}

// ParseTime reads a string such as "50ms", or a number of seconds.
func ParseTime(raw any) (engine.Time, error) {
	const longest = 1e9 // seconds
	const form = `a time such as "50ms" (units: ns, us, ms, s, m, h) or a number of seconds`
	var t engine.Time
	if text, ok := raw.(string); ok {
		text = strings.ToLower(strings.Join(strings.Fields(text), ""))
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		span, err := time.ParseDuration(strings.Replace(text, "min", "m", 1))
		if err != nil {
			return 0, mismatch(form, raw)
		}
		t = engine.Time(span)
	} else if seconds, err := Number(raw, ""); err == nil {
		t = engine.Seconds(max(seconds, -1))
	} else {
		return 0, mismatch(form, raw)
	}
	switch {
	case t < 0:
		return 0, fmt.Errorf("a time cannot be negative, and this is %v", raw)
	case t.Seconds() > longest:
		return 0, errors.New("longer than the limit of 1,000,000,000 s")
	}
	return t, nil
}

type bound struct {
	tag, words string
	holds      func(x, limit float64) bool
}

func bounds() [4]bound {
	return [4]bound{
		{"min", "at least", func(x, limit float64) bool { return x >= limit }},
		{"above", "above", func(x, limit float64) bool { return x > limit }},
		{"max", "at most", func(x, limit float64) bool { return x <= limit }},
		{"below", "below", func(x, limit float64) bool { return x < limit }},
	}
}

func within(x float64, raw any, tag reflect.StructTag) error {
	for _, b := range bounds() {
		text, ok := tag.Lookup(b.tag)
		if !ok {
			continue
		}
		limit, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t, err := ParseTime(text)
			if err != nil {
				return fmt.Errorf("the kind's own limit %q is not a number or a time", text)
			}
			limit = t.Seconds()
		}
		if !b.holds(x, limit) {
			return fmt.Errorf("must be %s %s, not %v", b.words, text, raw)
		}
	}
	return nil
}

func mismatch(wanted string, raw any) error {
	got := fmt.Sprint(raw)
	switch raw.(type) {
	case string:
		got = fmt.Sprintf("the string %.80q", raw)
	case Table:
		got = "a table"
	case []any, []Table:
		got = "a list"
	}
	return fmt.Errorf("must be %s, not %s", wanted, got)
}
