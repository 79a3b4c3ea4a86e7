package answers

import (
	"fmt"
	"testing"
)

func TestOnlyABranchWithManySidesAndValuesIsAbridged(t *testing.T) {
	for _, c := range []struct{ sides, values, kept int }{{2, 50_000, 50_000}, {100, 200, 200}, {100, 201, 200}, {3000, 3000, 10}} {
		b := Branch{Sides: make([]Side, c.sides), Values: make([]BranchValue, c.values)}
		last := &b.Values[c.values-1]
		last.Key, last.Disputed = "storage", true
		short := b.Abridged()
		disputed := ""
		for _, v := range short.Values {
			if v.Disputed {
				disputed += v.Key
			}
		}
		if got, want := fmt.Sprint(len(short.Values), short.OmittedValues, disputed), fmt.Sprint(c.kept, c.values-c.kept, "storage"); got != want {
			t.Errorf("%d sides and %d values: got %s, want %s", c.sides, c.values, got, want)
		}
	}
}
