package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

type theme struct {
	name                   string
	background, foreground color.Color
}

var themes = []theme{
	{"dark", color.RGBA{0x1a, 0x1b, 0x26, 0xff}, color.RGBA{0xd5, 0xdb, 0xf5, 0xff}},
	{"light", color.RGBA{0xfc, 0xfc, 0xfd, 0xff}, color.RGBA{0x24, 0x29, 0x36, 0xff}},
}

const cellWidth, cellHeight, fontSize, margin = 10, 22, 16.5, 18

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// svg draws a screen cell by cell, as a terminal does. A caption, if there is one, gets a band below it.
func svg(screen *vt.Emulator, t theme, caption string) string {
	var fills, glyphs strings.Builder
	for y := range screen.Height() {
		for x := range screen.Width() {
			cell := screen.CellAt(x, y)
			fg, bg := cmp.Or(cell.Style.Fg, t.foreground), cmp.Or(cell.Style.Bg, t.background)
			if cell.Style.Attrs&uv.AttrReverse != 0 {
				fg, bg = bg, fg
			}
			left, top := margin+x*cellWidth, margin+y*cellHeight
			if bg != t.background {
				fmt.Fprintf(&fills, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, cellWidth*cell.Width, cellHeight, hex(bg))
			}
			if strings.TrimSpace(cell.Content) != "" {
				fmt.Fprintf(&glyphs, `<g transform="translate(%d %d)">%s</g>`, left, top, glyph(cell, hex(fg)))
			}
		}
	}
	width, height := 2*margin+screen.Width()*cellWidth, 2*margin+screen.Height()*cellHeight
	if caption != "" {
		fmt.Fprintf(&fills, `<rect y="%d" width="100%%" height="%d" fill="%s"/>`, height, 2*cellHeight, hex(t.foreground))
		fmt.Fprintf(&glyphs, `<text x="50%%" y="%d" text-anchor="middle" font-weight="bold" fill="%s">%s</text>`,
			height+cellHeight+6, hex(t.background), html.EscapeString(caption))
		height += 2 * cellHeight
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="JetBrains Mono, DejaVu Sans Mono" font-size="%g">`+
		`<rect width="100%%" height="100%%" rx="12" fill="%s"/>%s%s</svg>`, width, height, fontSize, hex(t.background), &fills, &glyphs)
}

// strokes are the line characters, as paths in a cell. A font's would leave gaps between rows.
var strokes = map[string]string{
	"─": "M0 11H10", "│": "M5 0V22", "├": "M5 0V22M5 11H10", "┤": "M5 0V22M0 11H5",
	"┬": "M0 11H10M5 11V22", "┴": "M0 11H10M5 0V11", "┼": "M0 11H10M5 0V22",
	"╭": "M10 11Q5 11 5 16V22", "╮": "M0 11Q5 11 5 16V22", "╰": "M10 11Q5 11 5 6V0", "╯": "M0 11Q5 11 5 6V0",
}

// blocks are the solid characters, as paths in a cell.
var blocks = map[string]string{"▌": "M0 0H5V22H0Z", "┃": "M3.7 0H6.3V22H3.7Z", "━": "M0 9H10V13H0Z"}

func glyph(cell *uv.Cell, fill string) string {
	if path, ok := strokes[cell.Content]; ok {
		return fmt.Sprintf(`<path d="%s" fill="none" stroke="%s" stroke-width="1.33"/>`, path, fill)
	}
	path := blocks[cell.Content]
	if r := []rune(cell.Content)[0]; r >= '▁' && r <= '█' {
		path = fmt.Sprintf("M0 22V%gH10V22Z", cellHeight*float64('█'-r)/8)
	}
	if path != "" {
		return fmt.Sprintf(`<path d="%s" fill="%s"/>`, path, fill)
	}
	attributes := ""
	for attribute, set := range map[string]bool{
		` font-weight="bold"`:             cell.Style.Attrs&uv.AttrBold != 0,
		` font-style="italic"`:            cell.Style.Attrs&uv.AttrItalic != 0,
		` text-decoration="line-through"`: cell.Style.Attrs&uv.AttrStrikethrough != 0,
		` text-decoration="underline"`:    cell.Style.Underline != uv.UnderlineNone && cell.Style.Attrs&uv.AttrStrikethrough == 0,
	} {
		if set {
			attributes += attribute
		}
	}
	return fmt.Sprintf(`<text y="17" fill="%s"%s>%s</text>`, fill, attributes, html.EscapeString(cell.Content))
}
