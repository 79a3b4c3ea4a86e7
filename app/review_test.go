package app_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"precedent/app"
	"precedent/app/answers"
	"precedent/app/settings"
	"precedent/internal/git"
	"precedent/model"
	"precedent/model/codes"
)

var asAgent = app.WriteOptions{Agent: "a coding agent"}

func (d *desk) propose(title, on string, changes ...string) answers.Recorded {
	e := entry(title, on, changes...)
	e.Propose = true
	return sure(d.Record(d.t.Context(), e, plainly)).Decisions[0]
}

func (d *desk) accept(id model.DecisionID) answers.Recorded {
	return sure(d.Accept(d.t.Context(), string(id), "", false, plainly)).Decisions[0]
}

func (d *desk) page(id model.DecisionID) answers.DecisionPage {
	return sure(d.Decision(d.t.Context(), string(id[:10])))
}

// canonical is what other clients see.
func (d *desk) canonical() string {
	var out bytes.Buffer
	sure(0, d.ReadWhole(d.t.Context(), func(g app.Whole) error {
		_, err := g.WriteCanonical(&out)
		return err
	}))
	return out.String()
}

func TestAProposalChangesNothingUntilItIsAccepted(t *testing.T) {
	ann, bob := shipping(t), newDesk(t, "bob")
	gamma := ann.propose("gamma", "Ship", "carrier=gamma")
	expect(t, "the receipt", append(changesOf(gamma.Changes), overtaken(gamma)...), []string{"carrier: beta -> gamma", "beta replaced [carrier: beta -> gamma] kept []"})
	expect(t, "why", ann.why("src/ship"), []string{"Ship: beta in_force", "Ship: gamma proposed"})
	expect(t, "what other clients see", strings.Contains(ann.canonical(), "carrier=beta"), true)
	expect(t, "a retry", ann.propose("gamma", "Ship", "carrier=gamma").Retry, true)
	sure(ann.Comment(t.Context(), string(gamma.ID), "Cheaper?", plainly))

	meet(ann, bob)
	expect(t, "the id", bob.accept(gamma.ID).ID, gamma.ID)
	expect(t, "accepting again", bob.accept(gamma.ID).Retry, true)
	meet(ann, bob)
	page := ann.page(gamma.ID)
	expect(t, "the page", []string{page.Title, page.Author, page.AcceptedBy, string(page.Standing), page.Comments[0].Text}, []string{"gamma", "ann", "bob", "in_force", "Cheaper?"})
	expect(t, "the log", ann.logged(""), []string{"gamma", "beta", "alpha"})
	expect(t, "values", ann.values("Ship")[0], "carrier=gamma by gamma")
	expect(t, "counts", []int{sure(ann.Status(t.Context())).Decisions, sure(ann.History(t.Context(), "Ship", nowadays, app.Page{})).Total}, []int{3, 3})
	_, err := ann.Reject(t.Context(), string(gamma.ID), "No.", plainly)
	refused(t, err, "bob has already accepted")
}

func TestAReceiptNamesDecisionsAsTheyAreNow(t *testing.T) {
	d := shipping(t)
	typo := d.propose("gmama", "Ship", "carrier=gamma")
	sure(d.Amend(t.Context(), string(typo.ID), app.Correction{Title: "gamma"}, plainly))
	expect(t, "the accepted title", d.accept(typo.ID).Title, "gamma")
	sure(d.Reject(t.Context(), string(d.propose("delta", "Ship", "carrier=delta").ID), "No.", plainly))
	expect(t, "decisions followed, after a rejection", len(d.decide("week", "Ship", "ttl=7d").Follows), 0)
}

func TestARejectedProposalIsADeadEnd(t *testing.T) {
	ann, bob := shipping(t), newDesk(t, "bob")
	gamma := ann.propose("gamma", "Ship", "carrier=gamma")
	meet(ann, bob)
	sure(bob.Reject(t.Context(), string(gamma.ID), "Too slow.", plainly))
	ann.decide("meanwhile", "Ship", "ttl=1d")
	meet(ann, bob)
	expect(t, "why", ann.why("src/ship"), []string{"Ship: meanwhile in_force", "Ship: beta in_force", "Ship: gamma rejected"})
	expect(t, "the reason", ann.page(gamma.ID).Rejected.Text, "Too slow.")
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 0)
	again := entry("gamma", "Ship", "carrier=gamma")
	again.Propose = true
	_, err := ann.Record(t.Context(), again, plainly)
	refused(t, err, "bob has rejected")
	ann.accept(gamma.ID)
	expect(t, "accepted after all", ann.page(gamma.ID).Standing, model.InForce)
}

func TestAcceptAsksIfTheValuesHaveMoved(t *testing.T) {
	d := shipping(t)
	gamma := d.propose("gamma", "Ship", "carrier=gamma")
	d.decide("delta", "Ship", "carrier=delta")
	expect(t, "what moved", changesOf(d.page(gamma.ID).Moved), []string{"carrier: beta -> delta"})
	_, err := d.Accept(t.Context(), string(gamma.ID), "", false, plainly)
	refused(t, err, `carrier of service:Ship was "beta" and is now "delta"`)
	sure(d.Rename(t.Context(), "Ship", "Post", "Shorter.", plainly))
	sure(d.Accept(t.Context(), string(gamma.ID), "Still better.", true, plainly))
	expect(t, "values", d.values("Post")[0], "carrier=gamma by gamma")
	expect(t, "heads", sure(d.Lookup(t.Context(), "Post")).Heads, []model.DecisionID{gamma.ID})
}

func TestTwoVerdictsAtOnce(t *testing.T) {
	ann, bob, cat := shipping(t), newDesk(t, "bob"), newDesk(t, "cat")
	gamma := ann.propose("gamma", "Ship", "carrier=gamma")
	meet(ann, bob, cat)
	ann.accept(gamma.ID)
	bob.accept(gamma.ID)
	meet(ann, bob)
	expect(t, "branches after two accept", sure(ann.Status(t.Context())).Conflicts, 0)
	sure(cat.Reject(t.Context(), string(gamma.ID), "No.", plainly))
	meet(ann, bob, cat)
	b := sure(cat.Branch(t.Context(), "Ship"))
	expect(t, "the disagreement", []string{b.Disputed[0], string(cat.page(gamma.ID).Standing), cat.page(gamma.ID).Rejected.Author}, []string{"“gamma”", "disputed", "cat"})
	cat.takeMine("Ship")
	expect(t, "once the rejection is taken", []string{cat.values("Ship")[0], string(cat.page(gamma.ID).Standing)}, []string{"carrier=beta by beta", "rejected"})
}

func TestAnAmendmentChangesOnlyTheWords(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	first := ann.decide("Use Rediss", "Cart", "storage=x")
	meet(ann, bob)
	sure(ann.Amend(t.Context(), string(first.ID), app.Correction{Title: "Use Valkey"}, plainly))
	sure(bob.Amend(t.Context(), string(first.ID), app.Correction{Why: "It expires keys.", Refs: []string{"pr:7"}}, plainly))
	meet(ann, bob)
	page := ann.page(first.ID)
	expect(t, "the page", []string{string(page.ID), page.Title, page.Rationale, page.Author, page.Refs[0].URL}, []string{string(first.ID), "Use Valkey", "It expires keys.", "ann", "7"})
	expect(t, "the original", sure(ann.Original(t.Context(), string(first.ID))).Title, "Use Rediss")
	expect(t, "found by the new words", ann.logged(`valkey "expires keys"`), []string{"Use Valkey"})
	expect(t, "found by the old", append(ann.logged("rediss"), ann.logged("because")...), nil)
	expect(t, "the same amendment", sure(ann.Amend(t.Context(), string(first.ID), app.Correction{Title: "Use Valkey"}, plainly)).Decisions[0].Retry, true)
	for _, title := range []string{"Use Redis", "Use Valkey", "Use Redis"} {
		sure(ann.Amend(t.Context(), string(first.ID), app.Correction{Title: title}, plainly))
		expect(t, "back and forth", ann.values("Cart"), []string{"storage=x by " + title})
	}

	withRef := entry("Use Rediss", "Cart", "storage=x")
	withRef.Refs = []string{"issue:9"}
	expect(t, "a retry with a new ref", sure(ann.Record(t.Context(), withRef, plainly)).Decisions[0].AddedRefs, []model.Ref{{System: "issue", URL: "9"}})
	expect(t, "refs", len(ann.page(first.ID).Refs), 2)
	expect(t, "who amended it last", ann.page(first.ID).Amended.Author, "ann")
}

func TestARetractedDecisionIsAsIfNeverRecorded(t *testing.T) {
	d := shipping(t)
	wrong := d.decide("wrong", "Ship", "carrier=wrong", "+USES:typo:Pigeon")
	sure(d.Retract(t.Context(), string(d.note("aside", "Ship").ID), "Wrong log.", plainly))
	expect(t, "the receipt", changesOf(sure(d.Retract(t.Context(), string(wrong.ID), "Wrong log.", plainly)).Decisions[0].Changes),
		[]string{"carrier: wrong -> beta", "USES Pigeon: yes -> "})
	expect(t, "why", d.why("src/ship"), []string{"Ship: beta in_force"})
	expect(t, "the graph", d.facts(), []string{"Ship carrier=beta", "Ship paths=src/ship"})
	expect(t, "kinds", sure(d.Kinds(t.Context(), nowadays)), []answers.KindCount{{Kind: "service", Count: 1}})
	expect(t, "search", d.found("wrong pigeon"), nil)
	expect(t, "is:retracted", d.logged("is:retracted"), []string{"aside", "wrong"})
	expect(t, "history", d.standings("Ship"), standings{"alpha": model.Replaced, "beta": model.InForce, "wrong": model.Retracted, "aside": model.Retracted})
	expect(t, "what other clients see", strings.Contains(d.canonical(), "carrier=beta"), true)
	expect(t, "recording it again", d.decide("wrong", "Ship", "carrier=wrong", "+USES:typo:Pigeon").Standing, model.InForce)
}

func TestRetractingAroundABranch(t *testing.T) {
	ann, bob := shipping(t), newDesk(t, "bob")
	meet(ann, bob)
	mine := ann.decide("gamma", "Ship", "carrier=gamma")
	bob.decide("delta", "Ship", "carrier=delta")
	meet(ann, bob)
	sure(ann.Retract(t.Context(), string(ann.takeMine("Ship").ID), "Too hasty.", plainly))
	expect(t, "the branch is open again", sure(ann.Branch(t.Context(), "Ship")).Disputed, []string{"carrier"})
	ann.takeMine("Ship")
	sure(ann.Retract(t.Context(), string(mine.ID), "Never meant.", plainly))
	expect(t, "a value that a resolution stated again", strings.Fields(ann.values("Ship")[0])[0], "carrier=beta")

	meet(ann, bob)
	slip := ann.decide("slip", "Ship", "carrier=slip")
	bob.decide("epsilon", "Ship", "carrier=epsilon")
	meet(ann, bob)
	sure(ann.Retract(t.Context(), string(slip.ID), "A slip.", plainly))
	expect(t, "once a side is retracted", []string{ann.values("Ship")[0], string(ann.standings("Ship")["epsilon"])}, []string{"carrier=epsilon by epsilon", "in_force"})
	expect(t, "branches", sure(ann.Status(t.Context())).Conflicts, 0)
}

func TestRetractingARename(t *testing.T) {
	d := shipping(t)
	sure(d.Retract(t.Context(), string(sure(d.Rename(t.Context(), "Ship", "Shop", "A slip.", plainly)).Decisions[0].ID), "A slip.", plainly))
	renamed := sure(d.Rename(t.Context(), "Ship", "Shop", "On purpose.", plainly)).Decisions[0]
	d.decide("gamma", "Shop", "carrier=gamma")
	sure(d.Retract(t.Context(), string(renamed.ID), "No.", plainly))
	expect(t, "the graph", d.facts(), []string{"Ship carrier=gamma", "Ship paths=src/ship"})
}

func TestAnAgentCorrectsOnlyWhatAgentsRecordedHere(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	own := sure(ann.Record(t.Context(), entry("own", "X", "a=1"), asAgent)).Decisions[0]
	theirs := sure(bob.Record(t.Context(), entry("theirs", "Y", "a=1"), asAgent)).Decisions[0]
	users, proposal := ann.decide("user's", "X", "b=1"), ann.propose("idea", "X", "c=1")
	meet(ann, bob)
	expect(t, "the origin", ann.page(own.ID).Origin, &model.Origin{Agent: asAgent.Agent})
	for _, id := range []model.DecisionID{theirs.ID, users.ID} {
		_, amendErr := ann.Amend(t.Context(), string(id), app.Correction{Title: "mine now"}, asAgent)
		_, retractErr := ann.Retract(t.Context(), string(id), "No.", asAgent)
		expect(t, "codes", []codes.Code{model.CodeOf(amendErr), model.CodeOf(retractErr)}, []codes.Code{codes.NotForAgents, codes.NotForAgents})
	}
	_, acceptErr := ann.Accept(t.Context(), string(proposal.ID), "", true, asAgent)
	_, rejectErr := ann.Reject(t.Context(), string(proposal.ID), "No.", asAgent)
	expect(t, "codes", []codes.Code{model.CodeOf(acceptErr), model.CodeOf(rejectErr)}, []codes.Code{codes.NotForAgents, codes.NotForAgents})
	sure(ann.Amend(t.Context(), string(own.ID), app.Correction{Title: "better"}, asAgent))
	sure(ann.Retract(t.Context(), string(own.ID), "Not wanted.", plainly))
	_, err := ann.Record(t.Context(), entry("own", "X", "a=1"), asAgent)
	refused(t, err, "ann has retracted")

	idea := entry("its idea", "X", "d=1")
	idea.Propose = true
	rejected := string(sure(ann.Record(t.Context(), idea, asAgent)).Decisions[0].ID)
	sure(ann.Reject(t.Context(), rejected, "No.", plainly))
	_, err = ann.Amend(t.Context(), rejected, app.Correction{Title: "something else"}, asAgent)
	refused(t, err, "a person has rejected")
	_, err = ann.Retract(t.Context(), rejected, "Forget it.", asAgent)
	refused(t, err, "a person has rejected")
}

func TestReviewTurnsRecordsIntoProposals(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	top := t.TempDir()
	checkout := git.Client{Dir: top}
	sure(checkout.Run(t.Context(), "init", "--initial-branch=main"))
	sure(checkout.Run(t.Context(), "-c", "user.name=ann", "-c", "user.email=ann@example.com", "commit", "--allow-empty", "--message=first"))
	d := &desk{sure(app.Init(filepath.Join(t.TempDir(), "store"), app.Options{Actor: "ann", Project: top})), t}
	proposed := func(level, gitBranch string, o app.WriteOptions) bool {
		sure(0, d.Settings().Set(t.Context(), settings.StoreScope, "review", level))
		sure(checkout.Run(t.Context(), "checkout", "-B", gitBranch))
		return sure(d.Record(t.Context(), entry(level+gitBranch+o.Agent, "X", level+gitBranch+o.Agent+"=1"), o)).Decisions[0].Proposed
	}
	for level, want := range map[string][3]bool{"never": {}, "agents": {false, true, false}, "branches": {false, true, true}, "always": {true, true, true}} {
		expect(t, level, [3]bool{proposed(level, "main", plainly), proposed(level, "main", asAgent), proposed(level, "feature/x", plainly)}, want)
	}
	accepted := sure(d.AcceptBranch(t.Context(), "feature/x", "", false, plainly)).Decisions
	expect(t, "accepted and waiting", []int{len(accepted), sure(d.Status(t.Context())).Proposals}, []int{2, 4})
	expect(t, "the origin", d.page(accepted[0].ID).Origin, &model.Origin{Branch: "feature/x", Commit: sure(checkout.Line(t.Context(), "rev-parse", "HEAD"))})
}

func TestNoVerbGetsPastReview(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	d, ctx := newDesk(t, "ann"), t.Context()
	first := d.decide("first", "X", "a=1")
	d.decide("other", "Y", "b=1")
	renamed := sure(d.Rename(ctx, "Y", "Z", "Clearer.", plainly)).Decisions[0]
	sure(0, d.Settings().Set(ctx, settings.StoreScope, "review", "always"))
	before := d.facts()

	for verb, write := range map[string]func() (answers.Receipt, error){
		"rename":             func() (answers.Receipt, error) { return d.Rename(ctx, "X", "W", "Why.", asAgent) },
		"merge":              func() (answers.Receipt, error) { return d.Merge(ctx, "X", "Z", "Why.", asAgent) },
		"revert of a rename": func() (answers.Receipt, error) { return d.Revert(ctx, string(renamed.ID), "Why.", asAgent) },
		"import": func() (answers.Receipt, error) {
			return d.Ingest(ctx, []model.Draft{{Title: "old"}}, app.WriteOptions{Agent: asAgent.Agent, Imported: true})
		},
	} {
		_, err := write()
		expect(t, verb, model.CodeOf(err), codes.NotForAgents)
	}
	reverting := sure(d.Revert(ctx, string(first.ID), "Why.", asAgent)).Decisions[0]
	retiring := sure(d.Retire(ctx, "Z", "Why.", plainly)).Decisions[0]
	expect(t, "standings", []model.Standing{reverting.Standing, retiring.Standing, d.page(first.ID).Standing}, []model.Standing{model.Proposed, model.Proposed, model.InForce})
	expect(t, "the graph", d.facts(), before)

	d.accept(reverting.ID)
	sure(d.Reject(ctx, string(retiring.ID), "Still in use.", plainly))
	sure(d.Rename(ctx, "Z", "V", "A person may.", plainly))
	expect(t, "the graph", d.facts(), []string{"V b=1"})
	expect(t, "standings", []model.Standing{d.page(retiring.ID).Standing, d.page(first.ID).Standing}, []model.Standing{model.Rejected, model.Replaced})
}

func TestDecidingOnAClosedElementIsWarnedOf(t *testing.T) {
	d, ctx := newDesk(t, "ann"), t.Context()
	d.decide("first", "X", "a=1", "paths=src")
	warning := func() string { return sure(d.Context(ctx, app.ContextQuery{Paths: []string{"src"}})).Items[0].Warning }
	expect(t, "on retiring", sure(d.Retire(ctx, "X", "Gone.", plainly)).Warnings, []string{})
	expect(t, "in context", warning(), "concept:X is retired, so its values are not in force.")
	expect(t, "on deciding", sure(d.Record(ctx, entry("later", "X", "b=1"), plainly)).Warnings, []string{"concept:X is still retired: to reopen it, unset its status"})
	expect(t, "in context", warning(), "concept:X is retired, so its earlier values are not in force.")
	expect(t, "on reopening", sure(d.Record(ctx, entry("back", "X", "status="), plainly)).Warnings, []string{})
}

func TestProposedChangesOfPathsAddUp(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	d, ctx := newDesk(t, "ann"), t.Context()
	d.decide("first", "X", "a=1", "paths=old,kept")
	sure(0, d.Settings().Set(ctx, settings.StoreScope, "review", "always"))
	var proposals []answers.Recorded
	for _, edit := range []app.PathsEdit{{Add: []string{"x"}}, {Add: []string{"y", "x/"}}, {Remove: []string{"old"}}} {
		edit.Element = "X"
		proposals = append(proposals, sure(d.EditPaths(ctx, []app.PathsEdit{edit}, plainly)).Decisions[0])
	}
	for i, want := range []string{"old,kept,x", "old,kept,x,y", "kept,x,y"} {
		expect(t, "called a rule", proposals[i].Rule, false)
		expect(t, "its page", d.page(proposals[i].ID).Changes[0].After, want)
		expect(t, "the receipt", d.accept(proposals[i].ID).Changes[0].After, want)
		expect(t, "the graph", d.facts(), []string{"X a=1", "X paths=" + want})
	}
}

func TestAProposedRevertLeavesThePaths(t *testing.T) {
	t.Setenv("PRECEDENT_HOME", t.TempDir())
	d, ctx := newDesk(t, "ann"), t.Context()
	first := d.decide("first", "X", "a=1", "paths=src")
	sure(0, d.Settings().Set(ctx, settings.StoreScope, "review", "agents"))
	reverting := sure(d.Revert(ctx, string(first.ID), "Why.", asAgent)).Decisions[0]
	_, err := d.Revert(ctx, string(reverting.ID), "Why.", plainly)
	refused(t, err, "only proposed")
	d.decide("a rule", "X")
	d.accept(reverting.ID)
	expect(t, "the graph", d.facts(), []string{"X paths=src"})
	_, err = d.Retract(ctx, string(reverting.ID), "Why.", asAgent)
	refused(t, err, "a person has accepted")
}

func TestARetractionThatCrossedAnAcceptanceIsShown(t *testing.T) {
	ann, bob := newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("first", "X", "a=1")
	idea := ann.propose("idea", "X", "a=2")
	meet(ann, bob)
	sure(ann.Retract(t.Context(), string(idea.ID), "Wrong project.", plainly))
	bob.accept(idea.ID)
	meet(ann, bob)
	page := bob.page(idea.ID)
	expect(t, "the standing", page.Standing, model.InForce)
	if c := page.Comments; len(c) != 1 || c[0].Author != "ann" || !strings.HasPrefix(c[0].Text, "Retracted") || !strings.HasSuffix(c[0].Text, "Wrong project.") {
		t.Errorf("its comments are %v", c)
	}
}

func TestAnElementThatOnlyAProposalNamesIsNoPartOfTheGraph(t *testing.T) {
	d := newDesk(t, "ann")
	d.decide("first", "Cart", "a=1")
	names := func() []string { return sure(d.AsOfInParts(t.Context(), time.Now().Add(time.Hour)).Whole()).Names }
	wanted, unwanted := d.propose("idea", "Mail", "by=smtp"), d.propose("bad idea", "Kafka", "brokers=3")
	expect(t, "while they wait", names(), []string{"Cart"})
	d.accept(wanted.ID)
	sure(d.Reject(t.Context(), string(unwanted.ID), "Too much.", plainly))
	expect(t, "after the review", names(), []string{"Cart", "Mail"})
	expect(t, "its history", d.standings("Kafka"), map[string]model.Standing{"bad idea": model.Rejected})
}

func TestAProposalIsFoundFromTheFilesThatItProposes(t *testing.T) {
	d := newDesk(t, "ann")
	idea := d.propose("Never log cards", "Pay", "paths=src/pay")
	found := func() (all []string) {
		for _, item := range sure(d.Context(t.Context(), app.ContextQuery{Paths: []string{"src/pay/card.go"}})).Items {
			for _, why := range item.Why {
				all = append(all, fmt.Sprint(item.Name, ": ", why.Title, ", ", why.Standing))
			}
		}
		return all
	}
	expect(t, "while it waits", found(), []string{"Pay: Never log cards, proposed"})
	expect(t, "the elements with paths", len(sure(d.Paths(t.Context()))), 0)
	d.decide("About other files", "Pay", "by=card", `paths=["lib", "web"]`)
	expect(t, "what governs those", d.governing(app.ContextQuery{Paths: []string{"web/a.ts"}}), []string{"Pay"})
	d.rename("Pay", "Till")
	expect(t, "after other decisions", found(), []string{"Till: Never log cards, proposed"})
	sure(d.Reject(t.Context(), string(idea.ID), "No.", plainly))
	expect(t, "as a dead end", found(), []string{"Till: Never log cards, rejected"})
	sure(d.Retract(t.Context(), string(idea.ID), "A slip.", plainly))
	expect(t, "once it is retracted", found(), []string(nil))
}

func TestToProposeWhatIsInForceIsARetry(t *testing.T) {
	d := newDesk(t, "ann")
	propose := func(e app.Entry) answers.Recorded {
		e.Propose = true
		return sure(d.Record(t.Context(), e, plainly)).Decisions[0]
	}
	redis := entry("redis", "Cart", "storage=redis")
	for _, e := range []app.Entry{redis, entry("never log", "Cart")} {
		sure(d.Record(t.Context(), e, plainly))
		again := sure(d.Record(t.Context(), e, plainly)).Decisions[0]
		expect(t, e.Title, propose(e), again)
	}
	sure(d.Rename(t.Context(), "Cart", "Basket", "Clearer.", plainly))
	expect(t, "a retry after a rename", propose(redis).Retry, true)
	expect(t, "waiting", sure(d.Status(t.Context())).Proposals, 0)
	d.decide("postgres", "Basket", "storage=postgres")
	expect(t, "once it is replaced", propose(redis).Standing, model.Proposed)
}

// acceptedAndUndone gives two people a proposal that Ann accepted while Bob did something else. Bob's side was then taken.
func acceptedAndUndone(t *testing.T, bobDoes func(*desk, model.DecisionID)) (ann, bob *desk, proposal model.DecisionID) {
	ann, bob = newDesk(t, "ann"), newDesk(t, "bob")
	ann.decide("redis", "Cart", "storage=redis")
	proposal = ann.propose("cluster", "Cart", "storage=cluster").ID
	meet(ann, bob)
	ann.accept(proposal)
	bobDoes(bob, proposal)
	meet(ann, bob)
	bob.takeMine("Cart")
	meet(ann, bob)
	return ann, bob, proposal
}

func (d *desk) reject(id model.DecisionID) {
	sure(d.Reject(d.t.Context(), string(id), "No.", plainly))
}

func TestAProposalThatAResolutionRejectedCanBeAccepted(t *testing.T) {
	ann, bob, proposal := acceptedAndUndone(t, (*desk).reject)
	expect(t, "rejecting it again is a retry", sure(ann.Reject(t.Context(), string(proposal), "No.", plainly)).Decisions[0].Retry, true)
	sure(ann.Amend(t.Context(), string(proposal), app.Correction{Title: "a cluster"}, plainly))
	meet(ann, bob)
	again := ann.accept(proposal)
	expect(t, "the receipt", []any{again.Title, again.Standing, again.Retry}, []any{"a cluster", model.InForce, false})
	sure(bob.Accept(t.Context(), string(proposal), "After all.", false, plainly))
	meet(ann, bob)
	expect(t, "open branches after both accepted it", sure(ann.Status(t.Context())).Conflicts, 0)
	expect(t, "the values", ann.values("Cart"), []string{"storage=cluster by a cluster"})
	page := ann.page(again.ID)
	expect(t, "the repeat", []any{page.Standing, page.Author, len(page.Comments)}, []any{model.InForce, "ann", 1})
	expect(t, "the first record", ann.page(proposal).Standing, model.Replaced)
	retry := bob.accept(proposal)
	expect(t, "a retry", []any{retry.ID, retry.Standing, retry.Retry}, []any{again.ID, model.InForce, true})

	sure(ann.Retract(t.Context(), string(again.ID), "A slip.", plainly))
	expect(t, "once the repeat is retracted", ann.page(proposal).Standing, model.Rejected)
	expect(t, "a third acceptance", ann.page(ann.accept(proposal).ID).Standing, model.InForce)
}

func TestAcceptingAProposalThatLostToAnotherValueAsksFirst(t *testing.T) {
	ann, _, proposal := acceptedAndUndone(t, func(d *desk, _ model.DecisionID) { d.decide("pg", "Cart", "storage=pg") })
	_, err := ann.Accept(t.Context(), string(proposal), "", false, plainly)
	refused(t, err, `was "redis" and is now "pg"`)
	sure(ann.Accept(t.Context(), string(proposal), "", true, app.WriteOptions{Shown: []answers.DecisionPage{ann.page(proposal)}}))
	expect(t, "the values", ann.values("Cart"), []string{"storage=cluster by cluster"})
}
