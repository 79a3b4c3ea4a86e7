package importing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"precedent/app/importing"
	"precedent/model"
	"precedent/model/codes"
	"precedent/remote/remotetest"
)

func TestAKgaiStoreWithACredentialIsRefused(t *testing.T) {
	const install, password = "i0123456789abcdef", "Zq8x" + "Kv93LmPw2"
	sound, hash := remotetest.Event(install, "", 1, "Send our own mail")
	leak, hash := remotetest.Event(install, hash, 2, "DB_PASSWORD="+password)
	later, _ := remotetest.Event(install, hash, 3, "Queue mail")
	var event model.Event
	remotetest.Must(t, event.Decode(slices.Clone(leak[:len(leak)-1])))
	p, dir := newADRProject(t, "Cy"), t.TempDir()
	importLines := func(policy model.Policy, lines ...[]byte) (int, error) {
		remotetest.Must(t, os.WriteFile(filepath.Join(dir, install+".ndjson"), slices.Concat(lines...), 0o666))
		source, err := importing.OpenKgai(t.Context(), dir, policy)
		remotetest.Must(t, err)
		adopted, err := source.Import(t.Context(), p.App)
		return adopted.Events, err
	}

	events, err := importLines(model.Policy{}, sound, leak)
	if events > 0 || model.CodeOf(err) != codes.Secret || !strings.Contains(err.Error(), string(event.Decision.ID)) || strings.Contains(err.Error(), password) {
		t.Fatalf("%d events were imported: %v", events, err)
	}
	if events, err = importLines(model.Policy{AllowSecret: true}, sound, leak); events != 2 || err != nil {
		t.Fatalf("with the guard lifted, %d events were imported: %v", events, err)
	}
	if events, err = importLines(model.Policy{}, sound, leak, later); events != 1 || err != nil {
		t.Errorf("with the credential in the store already, %d events were imported: %v", events, err)
	}
}
