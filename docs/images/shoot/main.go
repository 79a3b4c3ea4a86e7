// Shoot makes the pictures in docs/images, by running `precedent demo` in a terminal.
//
//	go run ./docs/images/shoot              the pictures and the animation that the docs use
//	go run ./docs/images/shoot -all DIR     every view, on a dark and a light terminal
//
// It needs Debian's librsvg2-bin, pngquant, fonts-jetbrains-mono and fonts-dejavu-core.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"precedent/ui/tui/termtest"
)

// shot is one picture: the keys that lead to it from the one before, and a text that shows that they have.
type shot struct {
	name, keys, shows string
	// published names the theme in which the docs use it, if they do.
	published string
}

var shots = []shot{
	{"inbox", "", "Would change", "dark"},
	{"accept", "a", "Overtakes", ""},
	{"branches", "<esc>4", "open branches", ""},
	{"branch", "fBoarding<enter><enter>", "to decide", "dark"},
	{"resolve", "tr" + "Signed tickets work in every harbour today, with nothing new to look after.", "look after.", ""},
	{"preview", "<ctrl+s>", "Undoes", ""},
	{"three-sides", "<esc><ctrl+x><enter><esc>4fPricing<enter><enter> j", "1 to decide", ""},
	{"help", "?", "Take this side whole", ""},
	{"graph", "?2Gkkkkkkl<tab>", "service:Boarding", "dark"},
	{"element", "/seat holds<enter>jjj", "festival", ""},
	{"decision", "<enter>", "Changes", ""},
	{"palette", ":re", "Retract it", ""},
	{"map", "<esc>2<esc>fservice:booking<enter>v", "both directions", "dark"},
	{"search", "/scanner signal", "North Quay", ""},
	{"new", "<esc>1nLet dogs travel free<enter>service:Pricing<enter>pets=free<enter><enter>CALLS:se", "tab completes", ""},
	{"timeline", "<esc>3[[[m[[[", "marked", "light"},
	{"diff", "d", "new element", ""},
	{"files", "/services/boarding<enter>", "what governs services/boarding", "light"},
	{"suggestions", "S", "its text names", ""},
	{"dead-patterns", "<esc>M", "its files moved", ""},
	{"attach", "<esc>aboa", "Which element governs", ""},
	{"overview", "<esc>1w", "where things stand", ""},
	{"sync", "5", "sha256", ""},
}

func main() {
	all := flag.String("all", "", "write every view, in both themes, to this folder")
	width, height := flag.Int("width", 120, "columns"), flag.Int("height", 32, "rows")
	flag.Parse()
	if err := shootAll(context.Background(), *all, *width, *height); err != nil {
		log.Fatal(err)
	}
}

func shootAll(ctx context.Context, all string, width, height int) error {
	scratch, err := os.MkdirTemp("", "shoot")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary := filepath.Join(scratch, "precedent")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	demo := demo{binary, scratch}
	for _, theme := range themes {
		drawings := make([]string, len(shots))
		err := demo.run(ctx, width, height, theme, func(terminal *termtest.Terminal) (err error) {
			for i, s := range shots {
				if drawings[i], err = shoot(terminal, theme, s.keys, s.shows, ""); err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, s := range shots {
			if all != "" {
				err = writePNG(ctx, drawings[i], filepath.Join(all, s.name+"-"+theme.name+".png"))
			} else if s.published == theme.name {
				err = writePNG(ctx, drawings[i], filepath.Join("docs", "images", s.name+".png"))
			}
			if err != nil {
				return err
			}
		}
	}
	if all != "" {
		return nil
	}
	return animate(ctx, demo, filepath.Join("docs", "images", "settle.gif"))
}

// demo is the built program, and a folder for its settings and its sample team.
type demo struct{ binary, scratch string }

// run starts the demo in a terminal, lets use work with it, and ends it.
func (d demo) run(ctx context.Context, width, height int, theme theme, use func(*termtest.Terminal) error) error {
	cmd := exec.CommandContext(ctx, d.binary, "demo")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "PRECEDENT_HOME=" + d.scratch, "TMPDIR=" + d.scratch}
	terminal, err := termtest.Start(cmd, width, height, theme.background)
	if err != nil {
		return err
	}
	return errors.Join(use(terminal), terminal.Type("<ctrl+c>"), terminal.Wait())
}

// shoot types some keys, waits until the screen shows a text, and draws the screen with a caption, which may be empty.
func shoot(terminal *termtest.Terminal, theme theme, keys, shows, caption string) (drawing string, err error) {
	if err := errors.Join(terminal.Type(keys), terminal.Await(shows)); err != nil {
		return "", err
	}
	for before := ""; before != terminal.Screen(); time.Sleep(200 * time.Millisecond) {
		before = terminal.Screen() // until the rest of the view has loaded too
	}
	terminal.Inspect(func(screen *vt.Emulator) { drawing = svg(screen, theme, caption) })
	return drawing, nil
}

func writePNG(ctx context.Context, drawing, path string) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", `rsvg-convert --zoom 1.5 | pngquant --nofs --strip 128 - > "$0"`, path)
	cmd.Stdin, cmd.Stderr = strings.NewReader(drawing), os.Stderr
	return cmd.Run()
}
