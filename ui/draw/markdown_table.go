package draw

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	east "github.com/yuin/goldmark/v2/extension/ast"
)

// narrowestColumn is the least width in which the text of a cell is still worth wrapping.
const narrowestColumn = 10

// table lines a table's cells up, and wraps each in its column.
func (m document) table(table *east.Table, width int) []Line {
	rows := m.tableRows(table)
	widths := Columns(width, rows)
	for _, row := range rows {
		for i, cell := range row {
			if widths[i] < min(narrowestColumn, cell.Width()) {
				return records(rows[0], rows[1:], width)
			}
		}
	}
	rule := make([]Line, len(widths))
	for i := range rule {
		rule[i] = Faint.Text(strings.Repeat("─", widths[i]))
	}
	var lines []Line
	for _, row := range slices.Insert(rows, 1, rule) {
		lines = append(lines, WrapCells(widths, row...)...)
	}
	return lines
}

// tableRows starts with the header. The parser gives every row as many cells as that has.
func (m document) tableRows(parent ast.Node) (rows [][]Line) {
	for node := range parent.Children() {
		style := Plain
		switch node.Kind() {
		case east.KindTableBody:
			rows = append(rows, m.tableRows(node)...)
			continue
		case east.KindTableHeader:
			style = Bold
		}
		var row []Line
		for cell := range node.Children() {
			row = append(row, slices.Concat(m.inline([]Line{nil}, cell, style)...))
		}
		rows = append(rows, row)
	}
	return rows
}

// records shows a table that has too many columns for the width, with a line for each cell.
func records(header []Line, rows [][]Line, width int) []Line {
	if len(rows) == 0 {
		return Dotted(header...).Wrap(width)
	}
	var lines []Line
	for _, row := range rows {
		lines = append(lines, nil)
		for i, cell := range row {
			if cell.String() != "" {
				lines = append(lines, header[i].Add(Dim, ": ").Join(cell).Wrap(width)...)
			}
		}
	}
	return lines[1:]
}
