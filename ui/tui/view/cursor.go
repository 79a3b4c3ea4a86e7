package view

import (
	"slices"

	"precedent/ui/draw"
	"precedent/ui/tui/keys"
)

// Cursor is a position among rows, and the part of them that is on screen.
type Cursor struct {
	Index int
	// OnPoint, if set, is called when the mouse acts on the rows.
	OnPoint     func()
	top, height int
}

// Step is how many rows an action moves, in a window of a height.
func Step(action keys.Action, height, total int) int {
	switch action {
	case keys.Up:
		return -1
	case keys.Down:
		return 1
	case keys.PageUp:
		return -max(1, height/2)
	case keys.PageDown:
		return max(1, height/2)
	case keys.Top:
		return -total
	case keys.Bottom:
		return total
	}
	return 0
}

// Move applies a movement among a number of rows, and reports whether the cursor moved.
func (c *Cursor) Move(action keys.Action, total int) bool {
	before := c.Index
	c.Set(c.Index+Step(action, c.height, total), total)
	return c.Index != before
}

// Set puts the cursor on a row, or the nearest that there is.
func (c *Cursor) Set(index, total int) { c.Index = max(0, min(index, total-1)) }

// Shift follows a row that has moved to another index, so that it stays where it is on screen.
// A list that shows its start goes on doing so, and new rows appear there.
func (c *Cursor) Shift(index int) {
	if c.top > 0 {
		c.top += index - c.Index
	}
	c.Index = index
}

// Keep leaves a cursor on the same row when one version of some rows gives way to another.
func Keep[T any, ID comparable](c *Cursor, before, after []T, id func(T) ID) {
	if c.Index < len(before) {
		if i := slices.IndexFunc(after, func(row T) bool { return id(row) == id(before[c.Index]) }); i >= 0 {
			c.Shift(i)
		}
	}
	c.Set(c.Index, len(after))
}

// Window returns the first of the rows that fit in a height, scrolled to show the cursor.
func (c *Cursor) Window(height, total int) int {
	c.height = height
	c.Set(c.Index, total)
	c.top = draw.Follow(c.top, c.Index, height, total)
	return c.top
}

// Rows describes what a Cursor draws.
type Rows struct {
	Total int
	// Height is how many lines each row takes. Zero is one.
	Height  int
	Focused bool
	// Quiet hides the cursor unless the rows are focused.
	Quiet bool
	Draw  func(c draw.Canvas, index int)
}

// Draw fills the inside of a panel with the rows around the cursor.
func (c *Cursor) Draw(canvas draw.Canvas, rows Rows) {
	each := max(1, rows.Height)
	c.Window(canvas.Height()/each, rows.Total)
	point := func(index int) {
		if c.Set(index, rows.Total); c.OnPoint != nil {
			c.OnPoint()
		}
	}
	canvas.OnWheel(func(by int) { point(c.Index + by) })
	for i := c.top; i < min(rows.Total, c.top+c.height); i++ {
		row := canvas.Sub(0, (i-c.top)*each, canvas.Width(), each)
		rows.Draw(row.Inset(1, 0), i)
		selected := i == c.Index
		if selected && (rows.Focused || !rows.Quiet) {
			row.Cursor(rows.Focused)
		}
		row.OnClick(func() bool {
			point(i)
			return selected && rows.Focused
		})
	}
	canvas.Scrollbar(c.top, c.height, rows.Total)
}
