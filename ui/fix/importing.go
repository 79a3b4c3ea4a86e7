package fix

import (
	"precedent/model"
	"precedent/model/codes"
)

func init() {
	add(table{
		codes.NoRecords:        plain("name the folder that holds the records, such as docs/adr, or a file that lists them, such as DECISIONS.md"),
		codes.NoKgaiStore:      plain("name the store, which `kg status` shows as its root and which holds log/*.ndjson"),
		codes.BadStatusMapping: plain("map each word to accepted, proposed, rejected, deprecated or superseded, as in Stagnant=deprecated"),
		codes.UnknownStatus:    command("say what each word means with --status WORD=STATUS, such as --status Stagnant=deprecated, or under [status] in .precedent.toml"),
		codes.OutdatedRecord:   command("import from an up-to-date checkout, or use --override to go back to this version for everyone"),
		codes.PurgedRecord:     command("make sure that the file is free of the purged text, and then import that file with --override"),
		codes.MissingRecord: func(d model.Details) Words {
			return command("if it no longer applies, use `precedent retire " + element(d) + "`")(d)
		},
	})
}
