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

// entries returns a fresh copy of a slot's contents. A null value is no tag.
func (s site) entries(o Object, slot string) entries {
	found := entries{}
	value := s.get(o, slot)
	if s == tagBlocks {
		for _, block := range o.tagBlocks() {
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

func (s site) value(entry cty.Value) string {
	if s == tagBlocks {
		return text(field(entry, "value"))
	}
	return text(entry)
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
func (s site) known(o Object) bool {
	if s == tagBlocks && len(o.tagBlocks()) > 0 {
		return cty.TupleVal(o.tagBlocks()).IsWhollyKnown()
	}
	return s.get(o, s.configured()).IsWhollyKnown()
}
