package elements

import (
	"slices"

	"precedent/app/answers"
	"precedent/model"
	"precedent/ui/draw"
	"precedent/ui/tui/present"
)

// beyond is the target of a lane whose next decision is not among the loaded rows.
const beyond model.DecisionID = "beyond"

// maxLanes is the most lanes that are drawn. A history whose decisions seldom supersede each other would need very
// many.
const maxLanes = 8

// lanes draws, for each decision of a history that is newest first, the lines that lead from it
// to those it supersedes. If the history continues, so do the lanes that have not found their end.
func lanes(rows []answers.Decision, continues bool) []draw.Line {
	index := map[model.DecisionID]int{}
	for i, d := range rows {
		if d.Standing != model.Note {
			index[d.ID] = i
		}
	}
	var waiting []model.DecisionID // what each lane leads to, or "" where one is free
	drawn := make([]draw.Line, len(rows))
	for i, d := range rows {
		var parents []model.DecisionID
		if d.Standing != model.Note { // what a note supersedes is on other elements
			parents = slices.DeleteFunc(slices.Clone(d.Supersedes), func(id model.DecisionID) bool { return index[id] <= i })
			slices.SortFunc(parents, func(a, b model.DecisionID) int { return index[a] - index[b] })
			if len(parents) == 0 && continues && len(d.Supersedes) > 0 {
				parents = append(parents, beyond)
			}
		}
		drawn[i], waiting = laneRow(d, parents, waiting)
	}
	return drawn
}

func laneRow(d answers.Decision, parents, waiting []model.DecisionID) (draw.Line, []model.DecisionID) {
	glyphs := make([]string, maxLanes)
	for lane, id := range waiting {
		if id != "" {
			glyphs[lane] = "│"
		}
	}
	waiting = append(waiting, make([]model.DecisionID, maxLanes-len(waiting))...)
	own := slices.Index(waiting, d.ID)
	if own < 0 {
		own = freeLane(glyphs, 0)
	}
	glyphs[own] = "node"
	reach := own
	for lane, id := range waiting {
		if id == d.ID && lane != own {
			glyphs[lane], waiting[lane], reach = "╯", "", lane
		}
	}
	waiting[own] = ""
	for n, parent := range parents {
		if n == 0 {
			waiting[own] = parent
		} else if lane := freeLane(glyphs, own); glyphs[lane] == "" {
			glyphs[lane], waiting[lane], reach = "╮", parent, max(reach, lane)
		}
	}
	for glyphs[len(glyphs)-1] == "" {
		glyphs = glyphs[:len(glyphs)-1]
	}
	return laneLine(d, glyphs, own, reach), waiting
}

// freeLane returns the first unused lane at or after a position, or the last lane if all are in use.
func freeLane(glyphs []string, from int) int {
	if lane := slices.Index(glyphs[from:], ""); lane >= 0 {
		return from + lane
	}
	return len(glyphs) - 1
}

// laneLine joins the decision's own lane to those up to reach, which start or end at it.
func laneLine(d answers.Decision, glyphs []string, own, reach int) draw.Line {
	var line draw.Line
	for lane, glyph := range glyphs {
		if lane > own && lane <= reach {
			line = line.Add(draw.Hue(reach), "─")
		} else if lane > 0 {
			line = line.Join(draw.Space(1))
		}
		if lane > own && lane < reach {
			glyph = map[string]string{"": "─", "│": "┼", "╯": "┴", "╮": "┬"}[glyph]
		}
		switch {
		case lane != own:
			line = line.Join(draw.Hue(lane).Text(glyph).Fit(1))
		case d.Mention:
			line = line.Add(draw.Dim, "·")
		default:
			line = line.Join(present.Mark(d.Standing))
		}
	}
	return line
}
