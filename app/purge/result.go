package purge

import (
	"time"

	"precedent/model"
	"precedent/model/redact"
)

// Result is what a purge or a move has done, or would do. It has no credential in it.
type Result struct {
	// Done is false for a preview.
	Done bool `json:"done"`
	// From is the old remote, or "" if the store had none. To is the new one.
	From string `json:"from"`
	To   string `json:"to"`
	// By and At are those of the purge.
	By string    `json:"by"`
	At time.Time `json:"at"`
	redact.Report
	// Carried counts the events that only this store had, and that are sent to the new remote after the purged log.
	Carried int `json:"carried"`
	// Drafts counts the drafts that lose text.
	Drafts int `json:"drafts_changed"`
	// Deletes lists the files and folders that are removed, or made again from the new log.
	Deletes []string `json:"deletes,omitempty"`

	// Writers lists those whose shards a purge rewrites. A move has none.
	Writers []Writer `json:"writers,omitempty"`
	// ProjectFile is set if a purge writes the new remote to the project's file.
	ProjectFile bool `json:"project_file_changed,omitempty"`
}

// Writer is an install of the old log.
type Writer struct {
	Install model.InstallID `json:"install_id"`
	Actor   string          `json:"actor"`
	Events  int             `json:"events"`
	// Signed is set if the old log had this writer's signatures, which the new one lacks. Otherwise it is another client's.
	Signed bool `json:"signature_lost"`
}
