package rewrite

import (
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

const (
	attrTags       = "tags"
	attrTagsAll    = "tags_all"
	attrVolumeTags = "volume_tags"
	attrRootDevice = "root_block_device"
	attrEBSDevice  = "ebs_block_device"
	attrTagBlocks  = "tag"

	typeInstance    = "aws_instance"
	typeSpotRequest = "aws_spot_instance_request"
	typeASG         = "aws_autoscaling_group"
)

// site is a place in a resource that holds the tags of one AWS object. It has
// one or two slots: `tags`, and `tags_all` where the provider has it.
type site struct {
	attr   string
	device string // tells ebs_block_device blocks apart
}

var (
	topLevel   = site{attr: attrTags}
	volumeTags = site{attr: attrVolumeTags}
	rootDevice = site{attr: attrRootDevice}
	tagBlocks  = site{attr: attrTagBlocks}
)

// entries are the contents of a slot by key: strings, or an ASG's tag blocks.
type entries map[string]cty.Value

// sites lists where o holds tags. Nested tags go by allow-list, since many
// nested `tags` attributes are filters.
func (r Resource) sites(o Object) []site {
	var sites []site
	if r.Taggable {
		sites = append(sites, topLevel)
	}
	switch r.Type {
	case typeASG:
		sites = append(sites, tagBlocks)
	case typeInstance, typeSpotRequest:
		sites = append(append(sites, volumeTags, rootDevice), ebsDevices(o)...)
	}
	return sites
}

// changedSites lists the sites of o that other may not have alike. In most calls there is none.
func (r Resource) changedSites(o, other Object) []site {
	return slices.DeleteFunc(r.sites(o), func(s site) bool {
		return o.same(other, s.attr) && (s != topLevel || o.same(other, attrTagsAll))
	})
}

func ebsDevices(o Object) []site {
	var sites []site
	for _, block := range elements(o.Get(attrEBSDevice)) {
		if device := text(field(block, "device_name")); device != "" {
			sites = append(sites, site{attr: attrEBSDevice, device: device})
		}
	}
	return sites
}

func (s site) String() string {
	switch s.attr {
	case attrRootDevice:
		return s.attr + ".tags"
	case attrEBSDevice:
		return s.attr + "[" + strconv.Quote(s.device) + "].tags"
	default:
		return s.attr
	}
}

func (s site) isDevice() bool { return s.attr == attrRootDevice || s.attr == attrEBSDevice }

// slots lists the site's slots. The first is the one that users configure.
func (s site) slots() []string {
	if s == topLevel || s.isDevice() {
		return []string{attrTags, attrTagsAll}
	}
	return []string{s.attr}
}

func (s site) configured() string { return s.slots()[0] }

// block returns the site's block device, with its place among its siblings.
func (s site) block(o Object) (cty.Value, int) {
	blocks := elements(o.Get(s.attr))
	index := slices.IndexFunc(blocks, func(block cty.Value) bool {
		return s == rootDevice || text(field(block, "device_name")) == s.device
	})
	if index < 0 {
		return absent, index
	}
	return blocks[index], index
}

func (s site) get(o Object, slot string) cty.Value {
	if !s.isDevice() {
		return o.Get(slot)
	}
	if blocks := o.Get(s.attr); !blocks.IsKnown() {
		return cty.DynamicVal
	}
	block, _ := s.block(o)
	return field(block, slot)
}

func (s site) hasSlot(o Object, slot string) bool {
	if !s.isDevice() {
		return o.has(slot)
	}
	block, _ := s.block(o)
	return present(block) && block.Type().IsObjectType() && block.Type().HasAttribute(slot)
}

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

// entries returns a fresh copy of a slot's contents. A null value is no tag.
func (s site) entries(o Object, slot string) entries {
	found := entries{}
	value := s.get(o, slot)
	if s == tagBlocks {
		for _, block := range elements(value) {
			if key := text(field(block, "key")); key != "" {
				found[key] = block
			}
		}
	} else if present(value) && isMapLike(value) {
		maps.Copy(found, value.AsValueMap())
		maps.DeleteFunc(found, func(_ string, v cty.Value) bool { return v.IsNull() })
	}
	return found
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

func (s site) value(entry cty.Value) string {
	if s == tagBlocks {
		return text(field(entry, "value"))
	}
	return text(entry)
}

func (s site) withValue(entry cty.Value, value string) cty.Value {
	if s == tagBlocks {
		return withField(entry, "value", cty.StringVal(value))
	}
	return cty.StringVal(value)
}

func (s site) slotTags(o Object, slot string) Tags {
	tags := Tags{}
	for key, entry := range s.entries(o, slot) {
		tags[key] = s.value(entry)
	}
	return tags
}

// tags returns the tags of all slots. An unknown value reads as "".
func (s site) tags(o Object) Tags {
	tags := Tags{}
	for _, slot := range s.slots() {
		tags = s.slotTags(o, slot).overlaid(tags)
	}
	return tags
}

// known reports whether all that the user configured at the site is known.
func (s site) known(o Object) bool { return s.get(o, s.configured()).IsWhollyKnown() }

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
