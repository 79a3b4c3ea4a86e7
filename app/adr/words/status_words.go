package words

// statuses maps each folded word or phrase, of up to three words, to the status that it names.
//
//nolint:misspell // other languages, and mistakes that records make
var statuses = dictionary(Fold, func() map[Status]string {
	return map[Status]string{
		Proposed: "proposed, proposal, pending, draft, drafts, drafted, open, on hold, deferred, postponed, parked, wip, work in progress, " +
			"in progress, in review, under review, review, in discussion, under discussion, discussion, under consideration, " +
			"in consideration, incomplete, tbd, rfc, submitted, planned, undecided, provisional, idea, last call, final comment period, " +
			"proposé, proposée, proposition, brouillon, en cours, en attente, en discussion, propuesto, propuesta, borrador, pendiente, " +
			"proposto, proposta, rascunho, pendente, bozza, vorgeschlagen, entwurf, offen, voorgesteld, предложено, предложен, черновик, " +
			"提议, 提議, 提案, 草稿, 草案, 待定, 讨论中, 検討中, 保留, 下書き, ドラフト, レビュー中, 제안, 초안, 검토",
		Accepted: "accepted, approved, done, implemented, implementing, adopted, agreed, decided, active, final, living, stable, valid, " +
			"complete, completed, ratified, amended, revised, current, confirmed, in use, in effect, in force, implementable, shipped, " +
			"merged, accepté, acceptée, approuvé, approuvée, validé, validée, adopté, adoptée, retenu, retenue, terminé, aceptado, " +
			"aceptada, aprobado, aprobada, implementado, implementada, vigente, aceito, aceita, aceite, aprovado, aprovada, accettato, " +
			"accettata, approvato, approvata, akzeptiert, angenommen, entschieden, beschlossen, genehmigt, freigegeben, umgesetzt, " +
			"gültig, geaccepteerd, goedgekeurd, принято, принят, утверждено, " +
			"通过, 通過, 完成, 接受, 采纳, 採納, 批准, 实施, 承認, 採用, 採択, 受理, 확정, 승인, 채택, 수락",
		Rejected: "rejected, declined, refused, denied, disapproved, withdrawn, abandoned, cancelled, canceled, dropped, discarded, " +
			"won't do, won't fix, wontfix, rejeté, rejetée, refusé, refusée, abandonné, abandonnée, rechazado, rechazada, rejeitado, " +
			"rejeitada, rifiutato, abgelehnt, verworfen, zurückgezogen, afgewezen, отклонено, отклонен, " +
			"拒绝, 拒絕, 否决, 否決, 驳回, 却下, 棄却, 見送り, 取り下げ, 不採用, 거부, 기각, 반려",
		Deprecated: "deprecated, depreciated, obsolete, obsoleted, outdated, retired, archived, reverted, reversed, revoked, inactive, " +
			"no longer valid, no longer relevant, no longer applicable, déprécié, dépréciée, obsolète, obsoleto, obsoleta, deprecado, " +
			"descontinuado, deprecato, veraltet, verouderd, устарело, устарел, 弃用, 棄用, 废弃, 廃止, 非推奨, 폐기",
		Superseded: "superseded, superceded, superseeded, superceeded, replaced, overridden, invalidated, remplacé, remplacée, " +
			"reemplazado, reemplazada, sustituido, sustituida, superado, superada, substituído, substituída, sostituito, sostituita, " +
			"ersetzt, abgelöst, vervangen, заменено, заменен, 取代, 替代, 置換, 置き換え, 대체",
	}
})
