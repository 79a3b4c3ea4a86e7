package branches

import (
	"reflect"
	"testing"
)

func TestLayOut(t *testing.T) {
	for _, c := range []struct {
		width, height, sides, values int
		want                         layout
	}{
		{120, 32, 2, 4, layout{sides: []int{60, 60}, sidesHeight: 25, table: 7}},
		{120, 32, 7, 90, layout{sides: []int{40, 40, 40}, sidesHeight: 18, table: 14}},
		{84, 20, 3, 0, layout{sides: []int{42, 42}, sidesHeight: 20}},
		{83, 20, 2, 4, layout{stacked: true, sides: []int{7, 6}, sidesHeight: 13, table: 7}},
		{80, 20, 9, 90, layout{stacked: true, sides: []int{6, 5}, sidesHeight: 11, table: 9}},
	} {
		if got := layOut(c.width, c.height, c.sides, c.values); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%d sides and %d values at %dx%d: got %+v, want %+v", c.sides, c.values, c.width, c.height, got, c.want)
		}
	}
}
