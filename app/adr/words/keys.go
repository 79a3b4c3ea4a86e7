package words

import "strings"

// Key is what a label, a heading or a column announces.
type Key int

// The keys. Those up to ChangelogKey state facts about a record, and the rest open its sections.
const (
	NoKey Key = iota
	StatusKey
	DateKey
	// ClosedDateKey is the day on which the record was superseded or deprecated.
	ClosedDateKey
	// OtherDateKey is a date that is not the record's own, such as that of its last update.
	OtherDateKey
	AuthorKey
	DeciderKey
	TitleKey
	NumberKey
	PathsKey
	TagsKey
	MetadataKey
	ChangelogKey

	ContextKey
	DecisionKey
	LinksKey
	OtherSectionKey
)

// IsFact reports whether the key states a fact about a record, and does not open one of its sections.
func (k Key) IsFact() bool { return k != NoKey && k <= ChangelogKey }

// KeyOf reads a label or a heading, which may be numbered, or given in two languages.
func KeyOf(label string) Key {
	const longestLabel = 64
	if len(label) > longestLabel {
		return NoKey
	}
	if strings.TrimSpace(label) == "#" {
		return NumberKey
	}
	label = decoration().ReplaceAllString(label, "")
	if k, ok := keys()[Fold(label)]; ok {
		return k
	}
	if cut := strings.IndexAny(label, "/(（&"); cut > 0 {
		return keys()[Fold(label[:cut])]
	}
	return NoKey
}

//nolint:misspell // other languages
var keys = dictionary(Fold, func() map[Key]string {
	return map[Key]string{
		StatusKey: "status, state, adr status, decision status, current status, statut, état, estado, situação, stato, zustand, " +
			"статус, durum, 状态, 狀態, ステータス, 状態, 상태",
		DateKey: "date, dated, created, created on, created at, creation date, date created, decided, decided on, decided at, " +
			"decision date, date decided, date of decision, date accepted, accepted date, accepted on, approval date, date approved, " +
			"date proposed, proposed date, published, date de décision, date de création, création, créé le, erstellt, fecha, " +
			"fecha de decisión, data, datum, entscheidungsdatum, dato, дата, tarih, 日期, 时间, 日付, 決定日, 作成日, 날짜, 일자, 작성일, 결정일",
		ClosedDateKey: "superseded date, superseded on, superseded at, date superseded, deprecated date, deprecated on, deprecated at, " +
			"date deprecated, deprecation date, retired on, status date, status changed",
		OtherDateKey: "date started, date documented, start date, date revised, revdate, updated, last updated, last update, updated at, " +
			"updated on, modified, last modified, revised, mise à jour, dernière mise à jour, 更新日",
		AuthorKey: "author, authors, author(s), written by, proposed by, auteur, auteurs, autor, autores, autore, autoren, автор, 作者, 作成者, 작성자",
		DeciderKey: "deciders, decider, decider(s), decision makers, decision maker, decision maker(s), decided by, owner, owners, " +
			"décideurs, décideur, decisores, entscheider, 决策者, 決定者, 결정자",
		TitleKey:     "title, decision title, titre, título, titel, titolo, название, 标题, タイトル, 件名, 제목",
		NumberKey:    "id, no, nr, number, decision id, decision no, decision number, adr id, adr number, numéro, número, nummer, 编号, 番号, 번호",
		PathsKey:     "paths, path, files, affected paths, affected files",
		TagsKey:      "tags, tag, 标签, タグ, 태그",
		MetadataKey:  "metadata, meta, info, information, document information, header",
		ChangelogKey: "changelog, change log, history, revision history, status history, historique",
		ContextKey: "context, context and problem statement, background, problem, problem statement, contexte, contexto, kontext, " +
			"contesto, контекст, 背景, 上下文, コンテキスト, 배경, 맥락",
		DecisionKey: "decision, decisions, decision outcome, decision made, decision description, décision, decisión, decisão, " +
			"entscheidung, beschluss, decisione, besluit, решение, 决策, 决定, 決定, 決定事項, 결정",
		LinksKey: "links, related, related decisions, related adrs, related records, relationships, relations, references, see also, " +
			"more information, liens, enlaces, 関連",
		OtherSectionKey: "summary, abstract, overview, introduction, consequences, table of contents, contents, motivation",
	}
})

// IsOutcome reports whether a heading opens what stands for the decision in a record that has no
// Decision section. These words are not keys, since as a label or a column they often give a status.
func IsOutcome(heading string) bool {
	return outcomes()[Fold(decoration().ReplaceAllString(heading, ""))]
}

//nolint:misspell // other languages
var outcomes = dictionary(Fold, func() map[bool]string {
	return map[bool]string{
		true: "outcome, the decision, our decision, final decision, proposed decision, decision and rationale, decision summary, " +
			"chosen option, chosen solution, selected option, resolution, conclusion, recommendation, proposal, solution, " +
			"proposed solution, résultat, resultado, ergebnis, 结论, 結論, 결론",
	}
})
