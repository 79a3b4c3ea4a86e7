package draw

// Want is how much of a length one part needs, and how much it could use.
type Want struct{ Min, Max int }

// Rest is a Max for a part that takes whatever the others leave.
const Rest = 1 << 20

// Share divides a length. Each part gets its Min, in order, while that lasts. What is left
// is dealt out evenly up to each Max, and only then to the parts that take the Rest.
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

// Cells lays lines out in columns of the given widths, two cells apart. It skips a column of no width.
func Cells(widths []int, cells ...Line) Line {
	var row Line
	for i, cell := range cells {
		if widths[i] <= 0 {
			continue
		}
		if row != nil {
			row = row.Join(Space(2))
		}
		row = row.Join(cell.Fit(widths[i]))
	}
	return row
}

// Columns finds widths for Cells that show as much of the rows as fits in a width.
func Columns(width int, rows [][]Line) []int {
	if len(rows) == 0 {
		return nil
	}
	wants := make([]Want, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			wants[i].Max = max(wants[i].Max, cell.Clip(width).Width())
		}
	}
	return Share(width-2*(len(wants)-1), wants...)
}

// Table lays rows out in columns that fit a width.
func Table(width int, rows [][]Line) []Line {
	widths := Columns(width, rows)
	lines := make([]Line, len(rows))
	for i, row := range rows {
		lines[i] = Cells(widths, row...)
	}
	return lines
}
