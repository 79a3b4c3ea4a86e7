package tui

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"precedent/app"
	"precedent/internal/git"
	"precedent/model"
)

// checkout is a git repository for a test.
type checkout struct {
	testing.TB
	dir string
}

// newCheckout commits some files on the git branch main. Each holds the last part of its path.
func newCheckout(t testing.TB, files ...string) checkout {
	c := checkout{t, t.TempDir()}
	c.write(files...)
	c.git("init", "--initial-branch=main")
	c.git("add", ".")
	c.git("commit", "-m", "Start")
	return c
}

func (c checkout) git(args ...string) {
	client := git.Client{Dir: c.dir, Unattended: true, Config: []string{"user.name=Ada", "user.email=ada@example.com", "maintenance.auto=false"}}
	must(client.Run(c.Context(), args...))(c)
}

func (c checkout) write(files ...string) {
	for _, file := range files {
		path := filepath.Join(c.dir, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(filepath.Base(file)), 0o600)); err != nil {
			c.Fatal(err)
		}
	}
}

// open starts the UI in the checkout, on a path unless that is nil.
func (c checkout) open(m member, path *model.Place) *session {
	return startSession(c.TB, config{dir: m.Dir(), path: path, options: app.Options{Actor: "Ada", Now: today, WorkDir: c.dir}}, 120, 30).finish()
}

func shop(t *testing.T) (checkout, member) {
	return newCheckout(t, "src/cart/cart.go", "src/mail/send.go", "src/web/cart.html", "src/web/shop.html"),
		newTeam(t, today).join("Ada").set("Keep carts in Redis", "service:Cart", "paths=src/cart")
}

func TestTheFilesTabShowsAndChangesWhatGovernsAPath(t *testing.T) {
	repo, ada := shop(t)
	s := repo.open(ada, nil)
	s.press("6").shows("1 of 4 governed", "bare").press("/src/cart/cart.go<enter>").shows("what governs src/cart/cart.go", "● Keep carts in Redis")
	s.press("fcart.html<enter>").shows("No decision is in force here").press("aca").shows("▌service:Cart").press("<enter>").shows("src/cart,src/web/cart.html").press("<enter>").shows("● Keep carts in Redis")
	s.press("/src/mail<enter>nSend no HTML<enter>service:Cart<shift+tab><shift+tab>Spam.<ctrl+s><enter>").shows("● Send no HTML", "3 of 4 governed")

	repo.write("src/web/new.html")
	s.press("c").shows("new.html", "not mail/", "not shop.html").press("<esc>").shows("mail/")
}

func TestTheFilesTabListsTheFilesOfAGlob(t *testing.T) {
	repo, ada := shop(t)
	repo.open(ada, new(model.NewPlace("src/**/*.go"))).shows("send.go", "not shop.html", "what governs src/cart/cart.go", "● Keep carts in Redis")
}

func TestAChangeOfTheLogMarksTheFilesAgainWithoutListingThem(t *testing.T) {
	repo, ada := shop(t)
	s := repo.open(ada, nil).press("6").shows("1 of 4 governed")
	repo.write("src/late.go")
	ada.set("Send no HTML", "service:Mail", "paths=src/mail")
	s.notice().shows("2 of 4 governed", "not late.go").press("6").shows("2 of 5 governed", "late.go")
}

func TestTheUIOpensOnAPath(t *testing.T) {
	repo, ada := shop(t)
	repo.open(ada, new(model.NewPlace("src/cart/cart.go"))).shows("▌      cart.go", "what governs src/cart/cart.go", "● Keep carts in Redis")
	repo.open(ada, new(model.NewPlace("."))).shows("1 of 4 governed")
	repo.open(ada, new(model.NewPlace("src/cart/unwritten.go"))).shows("no such file", "● Keep carts in Redis").press("<esc>").shows("mail/")
	checkout{t, t.TempDir()}.open(ada, new(model.NewPlace("src/cart/cart.go"))).shows("git cannot list", "● Keep carts in Redis")
}

func TestDeadPatternsAreMendedOneByOne(t *testing.T) {
	repo, ada := shop(t)
	ada.set("Send no HTML", "service:Mail", "paths=src/mial").set("Use plain pages", "service:Web", "paths=cgi-bin,src/web")
	repo.git("mv", "src/cart", "src/basket")
	repo.git("commit", "-m", "Rename")
	s := repo.open(ada, nil).press("6").shows("3 dead patterns: press M").press("j").shows("what governs src/basket/", "● Keep carts in Redis").press("M").shows("src/cart → src/basket", "src/mial → src/mail", "git knows of no move")
	s.press("<enter><enter>").shows("cgi-bin", "not enter accept").press("d").shows("Remove this pattern?").press("<enter>").shows("No dead patterns").
		resize(80, 24).shows("Every path pattern matches a file, here or on another git branch.")
	ada.holds("Cart", "paths=src/basket")
	ada.holds("Mail", "paths=src/mail")
	ada.holds("Web", "paths=src/web")
	s.press("<esc>").shows("not dead pattern", "not bare")
}

func TestSuggestedPatternsAreAcceptedEditedOrSkipped(t *testing.T) {
	repo, _ := shop(t)
	ada := newTeam(t, today).join("Ada")
	for element, why := range map[string]string{"Basket": "See src/cart/cart.go.", "Post": "See src/mail.", "Site": "See src/web/cart.html and src/web/shop.html."} {
		ada.record(app.Entry{Title: "Keep " + element, On: "service:" + element, Why: why})
	}
	s := repo.open(ada, nil).press("6").shows("press S for suggestions").press("S").shows("+ src/cart/cart.go", "1 file: its text names", "1 of 4")
	s.press("e<ctrl+u>src/{<enter>").shows("is not a pattern").press("<backspace>cart<enter>").shows("+ src/cart ")
	ada.holds("Basket", "")
	s.press("<enter>xA").shows("Accept them all?", "service:Site", "paths  src/web/cart.html,src/web/shop.html").press("<enter>").shows("No suggestions").press("<esc>").shows("3 of 4 governed")
	ada.holds("Basket", "paths=src/cart")
	ada.holds("Post", "")
	ada.holds("Site", "paths=src/web/cart.html,src/web/shop.html")
}

func TestFilesAreDisputedWhileTheirElementsSuccessorIs(t *testing.T) {
	repo, _ := shop(t)
	team := newTeam(t, today)
	ada := team.join("Ada").set("Keep carts in Redis", "service:Cart", "paths=src/cart").
		record(app.Entry{Title: "Have baskets", On: "service:Basket", Set: []string{"status=proposed"}, Link: []string{"SUPERSEDES:Cart"}}).sync()
	openStore(t, ada.App, 80, 24).press("3<enter>").shows("proposed by its element's status").press("2v").shows("SUPERSEDES (not in effect)▶")
	team.join("Bo").sync().set("Drop them", "Basket", "status=withdrawn").sync()
	ada.set("Build them", "Basket", "status=accepted", "owner=ada").set("Start now", "Basket", "status=accepted").sync()
	repo.open(ada, new(model.NewPlace("src/cart/cart.go"))).shows("! disputed", "whether Basket supersedes it")
	if governing := must(ada.Paths(t.Context()))(t); len(governing) != 1 {
		t.Errorf("the elements that govern files are %v, want Cart", governing)
	}
}
