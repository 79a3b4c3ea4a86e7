package draw

// Want is how much of a length one part needs, and how much it could use.
type Want struct{ Min, Max int }

// Rest is a Max for a part that takes whatever the others leave.
const Rest = 1 << 20

// Share divides a length among parts. Each part gets its Min, in order, while that lasts. What is left is dealt
// out evenly up to each Max, and only then to the parts that take the Rest. For example, 10 shared among parts
// with a Max of 2, 20 and 20 gives 2, 4 and 4.
func Share(total int, wants ...Want) []int {
	sizes := make([]int, len(wants))
	for i, want := range wants {
		sizes[i] = max(0, min(want.Min, want.Max, total))
		total -= sizes[i]
	}
	for _, rest := range []bool{false, true} {
		for dealt := true; dealt; {
			dealt = false
			for i, want := range wants {
				if total > 0 && sizes[i] < want.Max && (want.Max == Rest) == rest {
					sizes[i]++
					total--
					dealt = true
				}
			}
		}
	}
	return sizes
}

// Even divides a length into n parts that differ by at most one.
func Even(total, n int) []int {
	sizes := make([]int, n)
	for i := range sizes {
		sizes[i] = (total + n - 1 - i) / n
	}
	return sizes
}

// Follow returns the first visible row of a window, moved as little as keeps the cursor in it.
func Follow(top, cursor, height, total int) int {
	return max(0, min(max(min(top, cursor), cursor-height+1), total-height))
}
