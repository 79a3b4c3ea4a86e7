package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"precedent/app/settings"
)

func TestAnEditedSettingsFileIsReadWholeOrRefused(t *testing.T) {
	d := newDesk(t, "ann")
	save := func(content string) {
		sure(0, os.WriteFile(filepath.Join(d.Dir(), "config.json"), []byte(content), 0o600))
	}
	save("\r\n")
	expect(t, "where a blank file leaves it", sure(d.Settings().Get(t.Context(), "prompt")).Source, settings.DefaultScope)
	save(`{"actor":"Ann"}` + "\n" + `{"autosync":"off"}`)
	refused(t, d.Settings().Set(t.Context(), settings.StoreScope, "prompt", "Record it."), "not valid JSON")
	save("{\"prompt\":\"Caf\xe9\"}")
	refused(t, d.Settings().Set(t.Context(), settings.StoreScope, "actor", "Ann"), "UTF-8")
	save(`{"prompt":["Record it."]}`)
	refused(t, d.Settings().Set(t.Context(), settings.StoreScope, "actor", "Ann"), `wrong kind of value at "/prompt"`)

	t.Setenv("PRECEDENT_AUTOSYNC", "")
	save(`{"auto_sync":false,"note":"mine"}`)
	expect(t, "background syncs", d.Settings().AutoSync(), false)
	refused(t, d.Settings().Set(t.Context(), settings.StoreScope, "prompt", "Caf\xe9"), "UTF-8")
	sure(0, d.Settings().Set(t.Context(), settings.StoreScope, "actor", "Ann"))
	expect(t, "the file", string(sure(os.ReadFile(filepath.Join(d.Dir(), "config.json")))),
		"{\n  \"actor\": \"Ann\",\n  \"autosync\": \"false\",\n  \"note\": \"mine\"\n}\n")
}

func TestSettingsBehindALinkStayThere(t *testing.T) {
	d := newDesk(t, "ann")
	dotfile := filepath.Join(t.TempDir(), "precedent.json")
	sure(0, os.WriteFile(dotfile, []byte("{}"), 0o600))
	if err := os.Symlink(dotfile, filepath.Join(os.Getenv("PRECEDENT_HOME"), "config.json")); err != nil {
		t.Skip(err)
	}
	sure(0, d.Settings().Set(t.Context(), settings.UserScope, "actor", "Ann"))
	expect(t, "the file", string(sure(os.ReadFile(dotfile))), "{\n  \"actor\": \"Ann\"\n}\n")
}

func TestAnyWordForOffStopsBackgroundSyncs(t *testing.T) {
	d := newDesk(t, "ann")
	for word, on := range map[string]bool{"": true, "on": true, "1": true, "OFF": false, "0": false, "false": false, "no": false} {
		t.Setenv("PRECEDENT_AUTOSYNC", word)
		expect(t, word, d.Settings().AutoSync(), on)
	}
}
