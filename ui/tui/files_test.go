package tui

import (
	"os"
	"path/filepath"
	"testing"

	"precedent/app"
	"precedent/internal/git"
)

func TestTheFilesTabShowsAndChangesWhatGovernsAPath(t *testing.T) {
	dir := t.TempDir()
	run := func(args ...string) {
		must(git.Client{Dir: dir}.Run(t.Context(), append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com"}, args...)...))(t)
	}
	write := func(file string) {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(file)), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(filepath.Join(dir, file), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"src/cart/cart.go", "src/mail/send.go", "src/web/cart.html", "src/web/shop.html"} {
		write(file)
	}
	run("init", "--initial-branch=main")
	run("add", ".")
	run("commit", "-m", "Start")
	ada := newTeam(t, today).join("Ada").set("Keep carts in Redis", "service:Cart", "paths=src/cart")
	s := startSession(t, config{dir: ada.Dir(), options: app.Options{Actor: "Ada", Now: today, WorkDir: dir}}, 120, 30).finish()

	s.press("6").shows("1 of 4 governed", "bare").press("/src/cart/cart.go<enter>").shows("what governs src/cart/cart.go", "● Keep carts in Redis")
	s.press("fcart.html<enter>").shows("No decision is in force here").press("aCart<enter>").shows("src/cart,src/web/cart.html").press("<enter>").shows("● Keep carts in Redis")
	s.press("/src/mail<enter>nSend no HTML<enter>service:Cart<shift+tab><shift+tab>Spam.<ctrl+s><enter>").shows("● Send no HTML", "3 of 4 governed")

	run("mv", "src/cart", "src/basket")
	run("commit", "-m", "Rename")
	s.notice().shows("1 dead pattern").press("M").shows("now under src/basket").press("<enter>").shows("3 of 4 governed", "not dead pattern")

	write("src/web/new.html")
	s.press("c").shows("new.html", "not mail/", "not shop.html").press("<esc>").shows("mail/")
}
