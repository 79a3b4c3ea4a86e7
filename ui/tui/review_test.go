package tui

import (
	"testing"

	"precedent/app"
	"precedent/app/answers"
	"precedent/model"
)

// proposed gives Ada a cart, and a proposal of Bo's with a comment to review.
func proposed(t *testing.T) (ada, bo member) {
	team := newTeam(t, today)
	ada = team.join("Ada").set("Keep carts in Redis", "service:Cart", "storage=redis", "ttl=7d").sync()
	bo = team.join("Bo").record(app.Entry{Title: "Move carts to Postgres", On: "Cart", Set: []string{"storage=postgres"}, Propose: true})
	must(bo.Comment(t.Context(), string(bo.newest().ID), "It **halves** the bill.", app.WriteOptions{}))(t)
	bo.sync()
	return ada.sync(), bo
}

func (m member) newest() answers.Decision {
	m.t.Helper()
	return must(m.Log(m.t.Context(), "", app.Page{Limit: 1}))(m.t).Decisions[0]
}

func TestAProposalIsAcceptedFromTheInbox(t *testing.T) {
	ada, _ := proposed(t)
	s := openStore(t, ada.App, 120, 36).shows("1 to review", "Would change", "redis → postgres", "It halves the bill.", "a accept", "d reject", "c comment", "not x mark read")
	s.press("a").shows("Accept this proposal?", "will be partly replaced", "stays  ttl: 7d", "not have moved")
	ada.holds("Cart", "storage=redis, ttl=7d")
	s.press("<enter>").shows("Accepted: Move carts to Postgres", "not to review")
	ada.holds("Cart", "storage=postgres, ttl=7d")
	s.press("3G").shows("storage changed by “Move carts to Postgres”, now postgres").press("g<enter>").shows("accepted by Ada", "not a accept")
}

func TestAYesCountsOnlyForTheMovedValuesThatWereShown(t *testing.T) {
	ada, _ := proposed(t)
	s := openStore(t, ada.set("On disk", "Cart", "storage=disk").App, 120, 36).press("a").shows("have moved", "redis → disk")
	ada.set("In cookies", "Cart", "storage=cookie")
	s.press("<enter>").shows("✗", "redis → cookie")
	ada.holds("Cart", "storage=cookie, ttl=7d")
	s.press("<enter>").shows("Accepted")
	ada.holds("Cart", "storage=postgres, ttl=7d")
}

func TestARejectedProposalIsADeadEndAndItsAuthorIsTold(t *testing.T) {
	ada, bo := proposed(t)
	openStore(t, ada.App, 120, 36).press("cAre you sure?<ctrl+s><enter>").shows("2 comments", "Are you sure?").
		press("dToo slow.<ctrl+s><enter>").shows("Rejected: Move carts", "not to review").
		press("/cart").shows("Dead ends", "× Move carts to Postgres", "Too slow.")
	ada.sync().holds("Cart", "storage=redis, ttl=7d")
	openStore(t, bo.sync().App, 120, 36).shows("Ada rejected “Move carts to Postgres”", "Ada commented on")
}

func TestARejectedProposalIsAcceptedOnItsPage(t *testing.T) {
	ada, _ := proposed(t)
	must(ada.Reject(t.Context(), string(ada.newest().ID), "Too slow.", app.WriteOptions{}))(t)
	s := openStore(t, ada.set("On disk", "Cart", "storage=disk").App, 120, 36).press("3j<enter>").shows("Too slow.", "a accept", "not d reject")
	s.press("a").shows("Accept this proposal?", "Ada has rejected it: Too slow.", "have moved", "redis → disk")
	s.press("<enter>").shows("Accepted: Move carts to Postgres", "not a accept")
	ada.holds("Cart", "storage=postgres, ttl=7d")
}

func TestTheFormRecordsARuleAProposalOrANote(t *testing.T) {
	for typed, want := range map[string]model.Standing{"": model.InForce, "<ctrl+t>": model.Proposed, "<ctrl+t><ctrl+t>": model.Note} {
		ada := newTeam(t, today).join("Ada")
		openStore(t, ada.App, 80, 24).press("nNever log addresses<enter>topic:Logs<shift+tab><shift+tab>Privacy." + typed)
		openStore(t, ada.App, 80, 24).press("n").shows("draft restored").press("<ctrl+s><enter>")
		if got := ada.newest().Standing; got != want {
			t.Errorf("after %q it is %s, want %s", typed, got, want)
		}
	}
}

func TestARuleIsReplacedAmendedAndRetractedOnItsPage(t *testing.T) {
	ada := newTeam(t, today).join("Ada").record(app.Entry{Title: "Never log addresses", On: "topic:Logs"})
	s := openStore(t, ada.App, 100, 30).press("3<enter>").shows("a rule", "not o original")
	s.press("rLog only the tovvn<shift+tab>It helps support.<ctrl+s>").shows("Overtakes", "will be replaced").
		press("<enter>").shows("○ replaced", "replaced by Log only the tovvn")
	s.press("g<enter>eLog only the town<tab>https://example.com/1<ctrl+s><enter>").shows("Log only the town", "amended by Ada", "It helps support.", "example.com/1")
	s.press("o").shows("Log only the tovvn", "the original words", "not example.com/1").press("o").shows("not tovvn")
	s.press("XWrong team.<ctrl+s><enter>").shows("⊘ retracted", "Wrong team.", "not e amend").press("<esc>").shows("● in force", "not replaced by")
}

func TestCommentsAppearUnderTheirSideAndOnTheirElement(t *testing.T) {
	_, ada, _ := twoSides(t)
	s := openStore(t, ada.App, 80, 24).press("4<enter>cWho runs it?<ctrl+s><enter>").shows("» Ada: Who runs it?", "to decide")
	s.press("2/cart<enter>cAsk the web team.<ctrl+s><enter>").shows("» Ada: Ask the web team.").press("b").shows("Ask the web team.", "Who runs it?")
}

func TestTwoRenamesAreSettledAsTheValueName(t *testing.T) {
	team := newTeam(t, today)
	ada := team.join("Ada").set("Start", "service:Cart", "k=v").sync()
	bo := team.join("Bo")
	ada.set("Elsewhere", "service:Ship", "k=v") // her clock is now the higher, so the order of the sides is fixed
	must(ada.Rename(t.Context(), "Cart", "Basket", "Clearer.", app.WriteOptions{}))(t)
	must(bo.Rename(t.Context(), "Cart", "Bag", "Shorter.", app.WriteOptions{}))(t)
	bo.sync()
	openStore(t, ada.sync().App, 100, 30).press("4<enter>").shows("! name", "not e edit").
		press("l ").shows("B service:Bag").press("rShorter.<ctrl+s><enter>").shows("No open branches").press("2").shows("service:Bag")
}
