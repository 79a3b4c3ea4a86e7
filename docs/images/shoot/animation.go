package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"os"
	"os/exec"
	"strings"

	"precedent/ui/tui/termtest"
)

// scene is one frame of the animation: the keys that lead to it, a text that shows that they have, and how long it stays.
type scene struct {
	keys, shows, caption string
	seconds              float64
}

const sayWhy = "r: say why"

var settling = []scene{
	{"4fBoarding<enter><enter>", "1 to decide", "Two people decided one thing differently. Both sides are kept.", 4},
	{"l", "▶  B", "l: look at the other side", 1.5},
	{"t", "Side B taken", "t: take it whole", 2.5},
	{"h ", "▶  A", "h, space: or take just one value from a side", 3},
	{"r", "Rationale", sayWhy, 0.8},
	{"Signed tickets ", "Signed tickets", sayWhy, 0.4},
	{"need no signal, ", "no signal,", sayWhy, 0.4},
	{"and the harbour server ", "harbour server", sayWhy, 0.4},
	{"counts heads.", "heads.", sayWhy, 2},
	{"<ctrl+s>", "Undoes", "ctrl+s: see what it will change", 3},
	{"<enter>2fservice:boarding<enter><esc>l<tab>", "counts heads", "enter: the sides join, and both stay in the history", 4},
}

// animate writes a GIF in which a branch of the demo is settled.
func animate(ctx context.Context, d demo, path string) error {
	drawings := make([]string, len(settling))
	err := d.run(ctx, 110, 32, themes[0], func(terminal *termtest.Terminal) (err error) {
		for i, s := range settling {
			if drawings[i], err = shoot(terminal, themes[0], s.keys, s.shows, s.caption); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	pictures := make([]*image.Paletted, len(drawings))
	for i, drawing := range drawings {
		if pictures[i], err = render(ctx, drawing); err != nil {
			return err
		}
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, encodeFrames(pictures)); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

func render(ctx context.Context, drawing string) (*image.Paletted, error) {
	cmd := exec.CommandContext(ctx, "sh", "-c", `rsvg-convert --background-color "$0" | pngquant --nofs 32 -`, hex(themes[0].background))
	cmd.Stdin, cmd.Stderr = strings.NewReader(drawing), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(out))
	if paletted, ok := picture.(*image.Paletted); ok {
		return paletted, nil
	}
	return nil, cmp.Or(err, errors.New("pngquant wrote a picture without a palette"))
}

// encodeFrames makes a frame of each picture. A pixel that looks as it did in the frame before is left transparent,
// which keeps the file small.
func encodeFrames(pictures []*image.Paletted) *gif.GIF {
	animation := &gif.GIF{}
	shown := image.NewRGBA(pictures[0].Bounds())
	for i, frame := range pictures {
		transparent := uint8(len(frame.Palette))
		frame.Palette = append(frame.Palette, color.Transparent)
		for y := range frame.Rect.Dy() {
			for x := range frame.Rect.Dx() {
				if pixel := frame.At(x, y); i > 0 && looksTheSame(pixel, shown.At(x, y)) {
					frame.SetColorIndex(x, y, transparent)
				} else {
					shown.Set(x, y, pixel)
				}
			}
		}
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, int(100*settling[i].seconds))
	}
	return animation
}

// looksTheSame allows for the small differences between the palettes of two frames.
func looksTheSame(a, b color.Color) bool {
	r1, g1, b1, _ := a.RGBA()
	r2, g2, b2, _ := b.RGBA()
	near := func(x, y uint32) bool { return max(x, y)-min(x, y) < 3<<8 }
	return near(r1, r2) && near(g1, g2) && near(b1, b2)
}
