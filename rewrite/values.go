package rewrite

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Values come typed by the provider's schema, or from plan JSON, where maps
// are objects and lists are tuples. These helpers take both.

var (
	absent      = cty.NullVal(cty.DynamicPseudoType)
	unknownTags = cty.UnknownVal(cty.Map(cty.String))
)

func present(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

func text(v cty.Value) string {
	if !present(v) || v.Type() != cty.String {
		return ""
	}
	return v.AsString()
}

func field(block cty.Value, name string) cty.Value {
	if !present(block) || !block.Type().IsObjectType() || !block.Type().HasAttribute(name) {
		return absent
	}
	return block.GetAttr(name)
}

func withField(block cty.Value, name string, value cty.Value) cty.Value {
	fields := block.AsValueMap()
	fields[name] = value
	return cty.ObjectVal(fields)
}

func elements(v cty.Value) []cty.Value {
	if !present(v) || !v.CanIterateElements() {
		return nil
	}
	return v.AsValueSlice()
}

func isMapLike(v cty.Value) bool { return v.Type().IsMapType() || v.Type().IsObjectType() }

// collectionLike returns items as the kind of collection that model is.
func collectionLike(model cty.Value, items []cty.Value) cty.Value {
	switch kind := model.Type(); {
	case kind.IsSetType() && len(items) == 0:
		return cty.SetValEmpty(kind.ElementType())
	case kind.IsSetType():
		return cty.SetVal(items)
	case kind.IsListType() && len(items) == 0:
		return cty.ListValEmpty(kind.ElementType())
	case kind.IsListType():
		return cty.ListVal(items)
	default:
		return cty.TupleVal(items)
	}
}

// mapLike returns items as the kind of map that model is.
func mapLike(model cty.Value, items entries) cty.Value {
	switch {
	case !model.Type().IsMapType():
		return cty.ObjectVal(items)
	case len(items) == 0:
		return cty.MapValEmpty(cty.String)
	default:
		return cty.MapVal(items)
	}
}

func sortedKeys[K cmp.Ordered, V any, M ~map[K]V](m M) []K { return slices.Sorted(maps.Keys(m)) }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
