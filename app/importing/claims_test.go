package importing_test

import (
	"slices"
	"strings"
	"testing"

	"precedent/app"
	"precedent/model"
)

const (
	oldFile, newFile = "adr/0001-redis.md", "adr/0002-postgres.md"
	adrSuccessor     = "# 2. Use Postgres\n\n- Date: 2021-05-06\n- Status: accepted\n- Supersedes: ADR-1\n"
)

var adrProposal = strings.Replace(adrSuccessor, "accepted", "proposed", 1)

// withOldRecord returns a project whose store has the first record, and whose folder also has this second one.
func withOldRecord(t *testing.T, second string) adrProject {
	t.Helper()
	p := newADRProject(t, "Cy")
	p.put(oldFile, adrRedis)
	p.imports("adr", 1)
	p.put(newFile, second)
	return p
}

func TestOneFileSupersedesAsItsFolderDoes(t *testing.T) {
	p := withOldRecord(t, adrSuccessor)
	p.imports(newFile, 2)
	p.stands("0001-redis", model.Replaced, model.Replaced)
	p.imports("adr", 0)

	p.put(newFile, adrPostgres) // the claim is gone
	p.imports(oldFile, 0)
	p.imports(newFile, 2)
	p.stands("0001-redis", model.Replaced, model.Replaced, model.InForce)
}

func TestOneFileImportsNoEditOfItsNeighbours(t *testing.T) {
	p := withOldRecord(t, adrProposal)
	p.imports(newFile, 1)
	p.put(newFile, adrSuccessor)
	p.imports(oldFile, 0)

	p.put(oldFile, adrSuperseded)
	p.imports(newFile, 1)
	p.stands("0001-redis", model.Replaced)
}

func TestOneFileSaysWhatItCouldNotSupersede(t *testing.T) {
	for list, want := range map[string]string{"ADR-7": `"ADR-7"`, "ADR-1, ADR-7": `"ADR-7"`, "[Queues](../queues.md)": `"Queues"`} {
		p := withOldRecord(t, strings.Replace(adrProposal, "ADR-1", list, 1))
		if got := p.imports(newFile, 1).Uncertain; len(got) != 1 || !strings.Contains(got[0].Reason, want+" as superseded") {
			t.Errorf("%s: %v", list, got)
		}
	}
}

func TestARetractedRecordSupersedesNothing(t *testing.T) {
	p := withOldRecord(t, adrSuccessor)
	id := p.imports("adr", 2).Records[1].ID
	if _, err := p.Retract(t.Context(), string(id), "A mistake.", app.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	p.imports("adr", 1)
	p.stands("0001-redis", model.Replaced, model.Retracted, model.Replaced, model.InForce)
	if got := p.values("0001-redis"); !slices.Equal(got, []string{"status=accepted"}) {
		t.Errorf("the old record has %v", got)
	}

	p.put(oldFile, adrSuperseded)
	if got := p.imports("adr", 1).Uncertain; !strings.Contains(got[0].Reason, "its own file says that it is superseded") {
		t.Error(got)
	}
}

func TestAProposalSupersedesOnceItIsAccepted(t *testing.T) {
	p := withOldRecord(t, adrProposal)
	p.imports("adr", 1)
	p.stands("0001-redis", model.InForce)

	accept := app.Entry{Title: "Accept", On: "0002-postgres", Why: "Agreed.", Set: []string{"status=accepted"}}
	if _, err := p.Record(t.Context(), accept, app.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	p.imports("adr", 0)
	p.stands("0001-redis", model.Replaced, model.InForce) // the acceptance is the reason why it has ended
}
