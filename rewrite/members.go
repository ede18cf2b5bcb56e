package rewrite

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// memberSet is the one mechanism for tags that are meant for objects without a
// resource of their own. A rule says which objects those are.
type memberSet struct {
	resourceType string
	site         site
	// list returns the members of resource with their live tags.
	list func(c *call, resource Object) ([]Member, error)
	// passes, if set, picks the resource's tags that members get.
	passes func(entry cty.Value) bool
	// receipt names a read-only attribute. Planning it unknown records, in the
	// plan itself, that tfx will write where the provider never would. Without
	// one, a change to the resource's tags is announcement enough.
	receipt string
	// copiedByAWS reports whether AWS passes a change on by itself, given time.
	copiedByAWS func(resource Object) bool
	// writesFirst is for members that may each choose their own values. Only the old value
	// tells one that follows the resource, and the provider's apply erases the record of it.
	writesFirst bool
}

func (m memberSet) awsCopies(resource Object) bool {
	return m.copiedByAWS != nil && m.copiedByAWS(resource)
}

func (m memberSet) hooks() hooks {
	return hooks{matches: ofType(m.resourceType), read: m.read, plan: m.plan, apply: m.apply}
}

// lingering ends the value, in state, of a key that the resource has lost and
// its members have not. Once state forgets a key, its removal cannot be derived again.
const lingering = " (only on members)"

// tags returns the tags that o gives its members.
func (m memberSet) tags(c *call, o Object) Tags {
	tags, items := c.settings.managed(c.applying(m.site, o)), m.site.entries(o, m.site.configured())
	for key, value := range tags {
		tags[key] = strings.TrimSuffix(value, lingering)
		if m.passes != nil && !m.passes(items[key]) {
			delete(tags, key)
		}
	}
	return tags
}

// span returns the members' tags before and after a change. A tag that stays
// on the resource but stops being passed on is left where it is.
func (m memberSet) span(c *call, prior, planned Object) (before, after Tags) {
	before, after = m.tags(c, prior), m.tags(c, planned)
	stays := m.site.tags(planned)
	maps.DeleteFunc(before, func(key, _ string) bool { return stays.has(key) && !after.has(key) })
	return before, after
}

func (m memberSet) work(c *call, resource Object, before, after Tags) ([]Write, error) {
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	members, err := m.list(c, resource)
	if err != nil {
		return nil, err
	}
	return memberWork(c, members, before, after), nil
}

func (m memberSet) read(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err != nil || result.unusable() {
		return result, err
	}
	gone, live := m.tags(c, prior), m.site.tags(result.Value)
	maps.DeleteFunc(gone, func(key, _ string) bool { return live.has(key) })
	left := sortedKeys(gone)
	if writes, err := m.work(c, result.Value, gone, nil); err == nil {
		left = filter(left, func(key string) bool {
			return slices.ContainsFunc(writes, func(w Write) bool { return slices.Contains(w.Remove, key) })
		})
	}
	result.Value = m.site.edit(m.site.copying(result.Value, prior, left), func(_ string, items entries) {
		for _, key := range left {
			if entry, ok := items[key]; ok {
				items[key] = m.site.withValue(entry, gone[key]+lingering)
			}
		}
	})
	return result, nil
}

// lingeringKeys returns the keys that o has only on its members.
func (m memberSet) lingeringKeys(o Object) []string {
	tags := m.site.tags(o)
	return filter(sortedKeys(tags), func(key string) bool { return strings.HasSuffix(tags[key], lingering) })
}
