package importing_test

import "testing"

func TestTeammatesSeeWhoImported(t *testing.T) {
	cy, bo, remote := newADRProject(t, "Cy"), newADRProject(t, "Bo"), t.TempDir()
	cy.put("adr/0001-redis.md", adrRedis)
	cy.put("adr/0002-postgres.md", adrPostgres)
	cy.imports("adr", 2)
	for _, p := range []adrProject{cy, bo} {
		if err := p.SetRemote(t.Context(), remote, true); err != nil {
			t.Fatal(err)
		}
		if _, err := p.Sync(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	inbox, err := bo.Inbox(t.Context())
	if err != nil || len(inbox.Entries) != 3 {
		t.Fatal(inbox, err)
	}
	for _, entry := range inbox.Entries {
		if entry.Decision.Author != "Cy" {
			t.Errorf("%s names %s", entry.Key, entry.Decision.Author)
		}
	}
	writers, err := bo.Writers(t.Context())
	if err != nil || writers[len(writers)-1].Last.Author != "Cy" {
		t.Error(writers, err)
	}
}
