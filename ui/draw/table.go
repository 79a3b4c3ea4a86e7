package draw

// Gutter is the number of blank cells between two columns.
const Gutter = 2

// Table lays rows out in columns that fit a width. Each row is one line, so a cell that is too long is clipped.
func Table(width int, rows [][]Line) []Line {
	widths := Columns(width, rows)
	lines := make([]Line, len(rows))
	for i, row := range rows {
		lines[i] = Cells(widths, row...)
	}
	return lines
}

// Columns returns column widths that show as much of the rows as fits in a width.
// The widest columns shrink first, and an empty column takes no room.
func Columns(width int, rows [][]Line) []int { return ColumnsOfAtLeast(0, width, rows) }

// ColumnsOfAtLeast is like Columns, but shrinks no column below narrowest, even if the table is then too wide.
func ColumnsOfAtLeast(narrowest, width int, rows [][]Line) []int {
	var wants []Want
	for _, row := range rows {
		for i, cell := range row {
			if i == len(wants) {
				wants = append(wants, Want{})
			}
			wants[i].Max = max(wants[i].Max, cell.Clip(width).Width())
		}
	}
	room, least := width+Gutter, 0
	for i, want := range wants {
		if want.Max > 0 {
			wants[i].Min = min(narrowest, want.Max)
			room, least = room-Gutter, least+wants[i].Min
		}
	}
	return Share(max(room, least), wants...)
}

// Cells lays out one row on one line, and clips each cell to the width of its column.
func Cells(widths []int, cells ...Line) Line {
	return joinCells(widths[:len(cells)], func(i int) Line { return cells[i].Clip(widths[i]) })
}

// WrapCells lays out one row on as many lines as it needs, and wraps each cell in its column.
func WrapCells(widths []int, cells ...Line) []Line {
	wrapped, height := make([][]Line, len(cells)), 1
	for i, cell := range cells {
		wrapped[i] = cell.Wrap(widths[i])
		height = max(height, len(wrapped[i]))
	}
	lines := make([]Line, height)
	for y := range lines {
		lines[y] = joinCells(widths[:len(cells)], func(i int) Line {
			if y < len(wrapped[i]) {
				return wrapped[i][y]
			}
			return nil
		})
	}
	return lines
}

// joinCells puts the cells side by side, each padded to its width. It skips a column of no width.
func joinCells(widths []int, cellAt func(column int) Line) Line {
	row := make(Line, 0, 3*len(widths))
	for i, width := range widths {
		if width <= 0 {
			continue
		}
		if len(row) > 0 {
			row = append(row, span{text: spaces(Gutter)})
		}
		cell := cellAt(i)
		row = append(append(row, cell...), padding(width-cell.Width()))
	}
	return row
}
