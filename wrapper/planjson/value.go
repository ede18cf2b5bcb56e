package planjson

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfx/rewrite"
)

// jsonValue is JSON as terraform-json hands it over.
type jsonValue = any

// attributes is a resource in JSON. Without a schema, maps become objects and lists tuples.
type attributes struct {
	values  map[string]jsonValue
	unknown map[string]jsonValue
	decoded map[string]cty.Value
}

// object joins a value with its after_unknown.
func object(value, unknown jsonValue) rewrite.Object {
	values, ok := value.(map[string]jsonValue)
	if !ok {
		return rewrite.Object{}
	}
	flags, _ := unknown.(map[string]jsonValue)
	source := attributes{values: values, unknown: flags, decoded: map[string]cty.Value{}}
	// Rules read these two many times over.
	for _, name := range []string{"tags", "tags_all"} {
		if source.Has(name) {
			source.decoded[name] = toCty(values[name], flags[name])
		}
	}
	return rewrite.NewObject(source)
}

func (a attributes) Names() []string {
	names := slices.Collect(maps.Keys(a.values))
	for name := range a.unknown {
		if _, known := a.values[name]; !known && a.Has(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (a attributes) Has(name string) bool {
	_, known := a.values[name]
	return known || a.unknown[name] == true
}

func (attributes) Raw(string) []byte { return nil }

func (a attributes) Attr(name string) cty.Value {
	if value, ok := a.decoded[name]; ok {
		return value
	}
	return toCty(a.values[name], a.unknown[name])
}

func toCty(value, unknown jsonValue) cty.Value {
	if unknown == true {
		return cty.DynamicVal
	}
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case json.Number:
		if number, err := cty.ParseNumberVal(value.String()); err == nil {
			return number
		}
	case []jsonValue:
		flags, _ := unknown.([]jsonValue)
		flags = append(flags, make([]jsonValue, len(value))...)
		items := make([]cty.Value, len(value))
		for i, item := range value {
			items[i] = toCty(item, flags[i])
		}
		return cty.TupleVal(items)
	case map[string]jsonValue:
		flags, _ := unknown.(map[string]jsonValue)
		nested, fields := attributes{values: value, unknown: flags}, map[string]cty.Value{}
		for _, name := range nested.Names() {
			fields[name] = nested.Attr(name)
		}
		return cty.ObjectVal(fields)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
