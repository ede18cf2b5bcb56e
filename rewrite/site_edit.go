package rewrite

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

func (s site) put(o Object, slot string, value cty.Value) Object {
	if !s.isDevice() {
		return o.with(slot, value)
	}
	if !s.hasSlot(o, slot) {
		return o
	}
	block, index := s.block(o)
	blocks := elements(o.Get(s.attr))
	blocks[index] = withField(block, slot, value)
	return o.with(s.attr, collectionLike(o.Get(s.attr), blocks))
}

// edit changes each slot of the site. It never writes into an unknown: the
// provider would take what was written for the whole set, and delete the rest.
func (s site) edit(o Object, change func(slot string, items entries)) Object {
	for _, slot := range s.slots() {
		value := s.get(o, slot)
		if !value.IsKnown() || !s.hasSlot(o, slot) || s != tagBlocks && !value.IsNull() && !isMapLike(value) {
			continue
		}
		before := s.entries(o, slot)
		after := maps.Clone(before)
		change(slot, after)
		if maps.EqualFunc(before, after, cty.Value.RawEquals) {
			continue
		}
		if s == tagBlocks {
			o = s.put(o, slot, collectionLike(value, slices.Collect(maps.Values(after))))
			continue
		}
		if !value.IsNull() {
			// Some resources keep a null value as it was configured.
			for key, item := range value.AsValueMap() {
				if _, set := after[key]; item.IsNull() && !set {
					after[key] = item
				}
			}
		}
		o = s.put(o, slot, mapLike(value, after))
	}
	return o
}

func (s site) withValue(entry cty.Value, value string) cty.Value {
	if s == tagBlocks {
		return withField(entry, "value", cty.StringVal(value))
	}
	return cty.StringVal(value)
}

// copying returns o with the given keys as from has them.
func (s site) copying(o, from Object, keys []string) Object {
	if len(keys) == 0 {
		return o
	}
	return s.edit(o, func(slot string, items entries) {
		source := s.entries(from, slot)
		for _, key := range keys {
			if entry, ok := source[key]; ok {
				items[key] = entry
			}
		}
	})
}

// taking returns o with all of the site's slots as from has them.
func (s site) taking(o, from Object) Object {
	for _, slot := range s.slots() {
		o = s.put(o, slot, s.get(from, slot))
	}
	return o
}

// setting returns o with tags set in the slot that users configure.
func (s site) setting(o Object, tags Tags) Object {
	if len(tags) == 0 {
		return o
	}
	return s.edit(o, func(slot string, items entries) {
		if slot == s.configured() {
			for key, value := range tags {
				items[key] = cty.StringVal(value)
			}
		}
	})
}

// without returns o with keys dropped from the given slots. Configured tags
// left empty become null if they are null in model, since some resources tell the two apart.
func (s site) without(o Object, keys []string, model Object, slots ...string) Object {
	for _, slot := range slots {
		had := len(s.entries(o, slot))
		o = s.edit(o, func(edited string, items entries) {
			if edited == slot {
				maps.DeleteFunc(items, func(key string, _ cty.Value) bool { return slices.Contains(keys, key) })
			}
		})
		if s != tagBlocks && slot == s.configured() && had > 0 && len(elements(s.get(o, slot))) == 0 && s.get(model, slot).IsNull() {
			o = s.put(o, slot, cty.NullVal(s.get(o, slot).Type()))
		}
	}
	return o
}

// hiding returns o with keys dropped from every slot.
func (s site) hiding(o Object, keys []string, model Object) Object {
	if len(keys) == 0 {
		return o
	}
	return s.without(o, keys, model, s.slots()...)
}
