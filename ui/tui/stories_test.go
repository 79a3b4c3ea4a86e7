//go:build unix

package tui

import (
	"context"
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"precedent/app"
	"precedent/internal/slowtest"
	"precedent/ui/tui/termtest"
)

var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "precedent")
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s", "-o", path, "precedent").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// user is somebody at the real program, in a real terminal.
type user struct {
	*testing.T
	*termtest.Terminal
}

// launch runs the program as Ada, with settings as NAME=value and any other words as its arguments.
func launch(t *testing.T, store string, words ...string) user {
	return launchWith(t, []string{must(binary())(t)}, store, words...)
}

func launchWith(t *testing.T, command []string, store string, words ...string) user {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + scratch, "PRECEDENT_HOME=" + scratch, "PRECEDENT_STORE=" + store, "PRECEDENT_ACTOR=Ada",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1"}
	for _, word := range words {
		if strings.Contains(word, "=") {
			cmd.Env = append(cmd.Env, word)
		} else {
			cmd.Args = append(cmd.Args, word)
		}
	}
	u := user{t, must(termtest.Start(cmd, 120, 36, color.Black))(t)}
	t.Cleanup(func() { _ = u.Wait() }) // the test's context has ended by then, which kills it
	return u
}

// do types keys, all at once, and waits for the screen to show some texts.
func (u user) do(typed string, shows ...string) user {
	u.Helper()
	u.check(u.Type(typed))
	u.check(u.Await(shows...))
	return u
}

// pushes waits until the UI has pushed all that its store holds. The screen may show the same of an earlier sync.
func (u user) pushes(m member) {
	u.Helper()
	for deadline := time.Now().Add(time.Minute); must(m.SyncState())(u.T).Unpushed > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatal("it was never pushed")
		}
	}
}

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func daysAgo(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

func TestStories(t *testing.T) {
	slowtest.Mark(t)
	tell(t, map[string]func(*testing.T, team){
		"settle a branch that arrives by itself":   settleABranch,
		"back from a week away":                    backFromAWeekAway,
		"why does the cart use Redis":              whyRedis,
		"settle three sides value by value":        settleThreeSides,
		"record, revert and rename":                recordRevertRename,
		"last March and what changed since":        lastMarch,
		"work through an outage":                   workOffline,
		"join a team from nothing":                 joinFromNothing,
		"a draft outlives a killed terminal":       killedTerminal,
		"a write just before quitting is pushed":   writeAndQuit,
		"the demo works on, and leaves nothing":    watchTheDemo,
		"no colour, a resize and a command beside": plainTerminal,
	})
}

func tell(t *testing.T, stories map[string]func(*testing.T, team)) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, newTeam(t, time.Now))
		})
	}
}

func settleABranch(t *testing.T, team team) {
	ada := team.join("Ada").set("Keep carts in Redis", "service:Cart", "storage=redis").sync()
	bo := team.join("Bo")
	ada.set("Shard the Redis", "service:Cart", "storage=redis-cluster")
	u := launch(t, ada.Dir()).do("", "service:Cart", "nothing to push")
	bo.set("Aside", "topic:Aside", "k=v").set("Move carts to Postgres", "service:Cart", "storage=postgres").sync()
	u.do("", "1 branch", "branched: 2 sides").do("4<enter>", "parted after", "? postgres")
	if !regexp.MustCompile(`Move carts to Postgres.*││.*Shard the Redis`).MatchString(u.Screen()) {
		t.Errorf("the heads are not side by side:\n%s", u.Screen())
	}
	u.do("4<enter>trOne transaction for cart and order.<ctrl+s><enter>", "No open branches").pushes(ada)
	bo.sync().holds("Cart", "storage=postgres")
	if status := must(bo.Status(t.Context()))(t); status.Conflicts != 0 || must(bo.Digests(t.Context()))(t) != must(ada.Digests(t.Context()))(t) {
		t.Errorf("the other store has %d branches, or another digest", status.Conflicts)
	}
}

func backFromAWeekAway(t *testing.T, team team) {
	ada := team.join("Ada").record(app.Entry{Title: "Expire carts after 7 days", On: "service:Cart", Set: []string{"ttl=7d"}, Date: daysAgo(30)}).sync()
	team.join("Bo").record(app.Entry{Title: "Index with Lucene", On: "service:Search", Set: []string{"engine=lucene"}, Date: daysAgo(5)}).
		record(app.Entry{Title: "Keep carts for a month", On: "service:Cart", Why: "People come back on payday.", Set: []string{"ttl=30d"}, Date: daysAgo(3)}).sync()
	launch(t, ada.sync().Dir()).do("", "1 of yours overtaken", "Your “Expire carts after 7 days”", "overtaken by Bo", "Index with Lucene").
		do("<enter>", "People come back on payday.", "7d → 30d", "u revert").do("<esc>X", "You are up to date")
}

func whyRedis(t *testing.T, team team) {
	ada := team.join("Ada").set("Keep baskets in cookies", "service:Cart", "storage=cookie").
		record(app.Entry{Title: "Dead end: sticky sessions", On: "service:Cart", Why: "Every deploy emptied them.", Note: true}).
		record(app.Entry{Title: "Move the cart to Redis", On: "service:Cart", Why: "Cookies overflowed at 4 kB.", Set: []string{"storage=redis"}})
	launch(t, ada.Dir()).do("/cart<enter>", "storage  redis", "Cookies overflowed at 4 kB.", "Dead end: sticky sessions", "Keep baskets in cookies", "replaced").
		do("jj", "Every deploy emptied them.")
}

func settleThreeSides(t *testing.T, team team) {
	members := team.disagree(
		[]string{"owner=o1", "region=r1", "storage=s1", "ttl=1d"}, []string{"owner=o2", "region=r2", "storage=s2", "ttl=2d"}, []string{"owner=o3", "region=r3", "storage=s3", "ttl=3d"})
	launch(t, members[0].sync().Dir()).do("4<enter>", "3 sides", "4 to decide").do(" jl jl je14d<enter>", "14d typed", "ready").
		do("rEach had a point.<ctrl+s>", "Undoes", "Cart, by Ada", "Cart, by Bo", "Cart, by Cy").do("<enter>", "No open branches").pushes(members[0])
	members[1].sync().holds("Cart", "owner=o3, region=r2, storage=s1, ttl=14d")
}

func recordRevertRename(t *testing.T, team team) {
	ada := team.join("Ada").set("Run Postgres", "datastore:Postgres", "version=17").
		record(app.Entry{Title: "Take cards", On: "service:Billing", Link: []string{"DEPENDS_ON:datastore:Postgres"}})
	essay := strings.Repeat("A paragraph with *emphasis*,\tand a tab.\n\n", 200) + "The last word."
	script := filepath.Join(t.TempDir(), "my editor")
	if err := os.WriteFile(script, []byte("#!/bin/sh\nprintf 'Your editor. Last words? '; read words\nprintf '%s%s' \"$ESSAY\" \"$words\" > \"$2\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	u := launch(t, ada.Dir(), "VISUAL='"+script+"' --wait", "ESSAY="+strings.TrimSuffix(essay, "The last word.")).do("", "datastore:Postgres")
	u.do("nSplit out Orders<enter>service:Orders<enter><enter>dep<tab>post<tab><enter>CALLS:Billing<ctrl+o>", "Your editor.").
		do("The last word.<enter>", "Rationale", "The last word.").do("<ctrl+s>", "Creates", "+ DEPENDS_ON", "+ CALLS").do("<enter>", "Recorded")
	ada.holds("Orders", "CALLS Billing=yes, DEPENDS_ON Postgres=yes")
	if got := must(ada.Log(t.Context(), "", app.Page{Limit: 1}))(t).Decisions[0].Rationale; got != essay {
		t.Errorf("the rationale is not what the editor wrote: %q", got)
	}
	u.do("3g<enter>uToo early.<ctrl+s>", "- DEPENDS_ON").do("<enter>", "Recorded: Revert")
	ada.holds("Orders", "")
	u.do("/billing<enter>RInvoicing<enter>It does more than cards.<ctrl+s><enter>", "service:Invoicing", "formerly Billing")
}

func lastMarch(t *testing.T, team team) {
	year := time.Now().Year() - 1
	ada := team.join("Ada").record(app.Entry{Title: "Keep carts in Redis", On: "service:Cart", Set: []string{"storage=redis"}, Date: fmt.Sprint(year, "-02-10")}).
		record(app.Entry{Title: "Move carts to Postgres", On: "service:Cart", Set: []string{"storage=postgres"}, Date: fmt.Sprint(year, "-04-10")}).
		record(app.Entry{Title: "Add search", On: "service:Search", Set: []string{"engine=lucene"}, Date: fmt.Sprint(year, "-05-10")})
	back := strings.Repeat("[", int(time.Now().UTC().Month())+9)
	launch(t, ada.Dir()).do("3", "Add search").do(back, fmt.Sprint("as of ", year, "-03-31"), "not Add search").
		do("2", "storage  redis", "not Search", "not Postgres").do("d", "redis → postgres", "Move carts to Postgres", "+ service:Search").
		do("<esc>0", "storage  postgres", "not as of")
}

func workOffline(t *testing.T, _ team) {
	backend := s3mem.New()
	if err := backend.CreateBucket("team"); err != nil {
		t.Fatal(err)
	}
	var unplugged atomic.Bool
	s3 := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if unplugged.Load() {
			panic(http.ErrAbortHandler)
		}
		s3.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	u := launch(t, filepath.Join(t.TempDir(), "store")).do("", "no store here").do("<enter>", "No elements yet", "no remote").
		do("5es3://team/shop?endpoint="+server.URL+"<enter>", "nothing new", "nothing to push")
	unplugged.Store(true)
	for i := range 2 {
		u.do(fmt.Sprint("nOffline ", i, "<enter>topic:Trains<enter>k=", i, "<enter><enter><enter><enter><enter>In a tunnel.<ctrl+s><enter>"), fmt.Sprint(i+1, " waiting to push"))
	}
	u.do("", "sync failed", "2 waiting to push", "✗", "→")
	unplugged.Store(false)
	u.do("", "pushed 2", "nothing to push", "not sync failed")
}

func joinFromNothing(t *testing.T, team team) {
	team.join("Bo").set("Keep carts in Redis", "service:Cart", "storage=redis").sync()
	store := filepath.Join(t.TempDir(), "store")
	u := launch(t, store).do("", "Start a store here", "Join a team", "Open the demo").do("j<enter>ftp://nowhere<enter>", "✗", "→")
	if _, err := os.Stat(store); err == nil {
		t.Error("a join that failed left a store")
	}
	u.do("<ctrl+u>"+team.remote+"<enter>2", "service:Cart", "storage  redis", "synced").do("q")
	u.check(u.Wait())
}

func killedTerminal(t *testing.T, team team) {
	ada := team.join("Ada")
	u := launch(t, ada.Dir()).do("", "No elements yet").do("nNot finished<enter>topic:X", "topic:X")
	u.check(u.Signal(syscall.SIGHUP))
	u.check(u.Wait())
	launch(t, ada.Dir()).do("n", "draft restored", "Not finished", "topic:X")
}

func writeAndQuit(t *testing.T, team team) {
	ada, bo := team.join("Ada"), team.join("Bo")
	u := launch(t, ada.Dir()).do("", "No elements yet").do("nLast thing today<enter>topic:X<enter>k=v<enter><enter><enter><enter><enter>Going home.<ctrl+s><enter>q")
	u.check(u.Wait())
	launch(t, bo.Dir()).do("3", "Last thing today")
}

func watchTheDemo(t *testing.T, _ team) {
	temp := t.TempDir()
	u := launch(t, filepath.Join(temp, "store"), "demo", "TMPDIR="+temp, "PRECEDENT_AUTOSYNC=off").do("", "sample data", "3 branches").do("3", "Publish live delays")
	u.check(u.Signal(syscall.SIGHUP))
	u.check(u.Wait())
	if left := must(os.ReadDir(temp))(t); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
}

func plainTerminal(t *testing.T, team team) {
	ada := team.join("Ada").set("First", "service:Cart", "storage=redis")
	u := launch(t, ada.Dir(), "NO_COLOR=yes", "PRECEDENT_AUTOSYNC=off").do("", "▌   Cart", "in force")
	ada.set("From a script", "service:Cart", "storage=postgres")
	u.do("", "storage  postgres", "replaced")
	u.check(u.Resize(60, 20))
	u.do("", "too small")
	u.check(u.Resize(80, 24))
	u.do("", "From a script")
	if colour := regexp.MustCompile(`\x1b\[([0-9]+;)*([349][0-8]|10[0-7])(;[0-9;]*)?m`).FindString(u.Output()); colour != "" {
		t.Errorf("NO_COLOR is set, and the program wrote %q", colour)
	}
}
