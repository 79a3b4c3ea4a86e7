package form

import (
	"slices"

	"precedent/app"
	"precedent/ui/tui/view"
)

// Field is one question of a form. It is tied to a text of the entry or, with a row for each item, to a list.
type Field struct {
	label, placeholder string
	required           bool
	text               func(*app.Entry) *string
	list               func(*app.Entry) *[]string
	complete           completer
}

// Title asks for the decision's title.
func Title() Field {
	return Field{label: "Title", placeholder: "what was decided, in one line", required: true,
		text: func(e *app.Entry) *string { return &e.Title }}
}

func elementField(label, placeholder string, complete completer) Field {
	return Field{label: label, placeholder: placeholder, required: true, complete: complete,
		text: func(e *app.Entry) *string { return &e.On }}
}

func decisionFields() []Field {
	return []Field{
		Title(),
		elementField("Element", "kind:name, as in service:Cart", completeElement),
		{label: "Set", placeholder: "key=value, or key= to unset", complete: completeKey,
			list: func(e *app.Entry) *[]string { return &e.Set }},
		{label: "Link", placeholder: "KIND:kind:name, as in DEPENDS_ON:datastore:Redis", complete: completeLink,
			list: func(e *app.Entry) *[]string { return &e.Link }},
		{label: "Unlink", placeholder: "a link to retire", complete: completeUnlink,
			list: func(e *app.Entry) *[]string { return &e.Unlink }},
		refsField(),
	}
}

func refsField() Field {
	return Field{label: "Refs", placeholder: "a pull request, ticket or document", list: func(e *app.Entry) *[]string { return &e.Refs }}
}

// values is the field's rows in an entry. There is at least one.
func (f *Field) values(e *app.Entry) []string {
	if f.text != nil {
		return []string{*f.text(e)}
	} else if items := *f.list(e); len(items) > 0 {
		return slices.Clone(items)
	}
	return []string{""}
}

func (f *Field) store(e *app.Entry, value string) {
	if f.text != nil {
		*f.text(e) = value
	} else if value != "" {
		*f.list(e) = append(*f.list(e), value)
	}
}

type row struct {
	field *Field
	input *view.Input
}

func newRow(field *Field) *row { return &row{field, view.NewInput(field.placeholder)} }
