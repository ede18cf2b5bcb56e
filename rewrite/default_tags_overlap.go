package rewrite

import (
	"maps"
	"slices"
)

// Some providers drop a tag from `tags` when they read it back and it equals
// a default tag, and then plan to add it again.
func defaultTagsOverlap() Rule {
	return Rule{
		Name:    "default-tags-overlap",
		Summary: "Stops the endless diff when a resource or volume tag repeats a default tag.",
		hooks:   []hooks{{matches: isTaggable, read: readRepeats, plan: planWithoutRepeats, apply: applyWithRepeats}},
	}
}

func readRepeats(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err != nil || result.unusable() {
		return result, err
	}
	for _, where := range c.resource.sites(result.Value) {
		if where != topLevel {
			result.Value = withoutAssumedRepeats(c, where, result.Value)
		}
	}
	for _, where := range c.resource.changedSites(result.Value, prior) {
		dropped := droppedRepeats(c, where, result.Value, prior)
		result.Value = where.setting(result.Value, dropped)
		c.note(Suppressed, where, sortedKeys(dropped))
	}
	return result, nil
}

// withoutAssumedRepeats undoes the opposite fault of later providers, which
// keep a volume's repeated key in state whether or not the volume has it.
func withoutAssumedRepeats(c *call, where site, read Object) Object {
	configured := where.slotTags(read, where.configured())
	repeats := filter(sortedKeys(configured), func(key string) bool { return c.settings.Defaults.holds(key, configured[key]) })
	if len(repeats) == 0 {
		return read
	}
	onObject, checked := liveRepeats(c, where, read, repeats)
	if !checked {
		return read
	}
	return where.setting(where.without(read, repeats, read, where.configured()), onObject)
}

// droppedRepeats returns the tags that wanted configures at a site and that
// read leaves out of that slot although the object has them.
func droppedRepeats(c *call, where site, read, wanted Object) Tags {
	slot := where.configured()
	dropped, _ := liveRepeats(c, where, read, where.slotTags(wanted, slot).missingFrom(where.slotTags(read, slot)))
	return dropped
}

// liveRepeats returns those of keys that the object at a site really has, and
// whether that could be found out.
func liveRepeats(c *call, where site, read Object, keys []string) (found Tags, checked bool) {
	onObject, checked := where.slotTags(read, attrTagsAll), where.hasSlot(read, attrTagsAll)
	if where == volumeTags {
		onObject, checked = defaultsOnVolumes(c, read, keys)
	}
	found = Tags{}
	for _, key := range filter(keys, onObject.has) {
		found[key] = onObject[key]
	}
	return found, checked
}

// defaultsOnVolumes asks EC2 about keys that may repeat a default tag. With no
// tags_all beside volume_tags, a dropped tag looks the same as a missing one.
func defaultsOnVolumes(c *call, instance Object, keys []string) (found Tags, checked bool) {
	// The instance's tags_all stands in where the defaults are not at hand, as in a plan file.
	defaults := topLevel.slotTags(instance, attrTagsAll).overlaid(c.settings.Defaults)
	if c.resource.Type != typeInstance || !defaultsReachVolumes(instance) || !slices.ContainsFunc(keys, defaults.has) {
		return nil, false
	}
	volumes, err := launchVolumes(c, instance.text("id"), instance, Object{})
	if err != nil {
		c.noteUnchecked(volumeTags, err)
	}
	return commonTags(volumes), err == nil
}

// planWithoutRepeats handles state that Terraform wrote without tfx, from
// which the repeated keys are missing already.
func planWithoutRepeats(c *call, change Change, next changeFunc) (Result, error) {
	if !change.updates() {
		return next(change)
	}
	prior, repeats := change.Prior, map[site][]string{}
	for _, where := range c.resource.changedSites(prior, change.Next) {
		if !where.known(change.Next) {
			continue
		}
		wanted := where.slotTags(change.Next, where.configured())
		dropped := droppedRepeats(c, where, prior, change.Next)
		maps.DeleteFunc(dropped, func(key, value string) bool { return !wanted.holds(key, value) })
		if len(dropped) > 0 && providerDrops(c, where, where.setting(prior, dropped), dropped) {
			change.Prior = where.setting(change.Prior, dropped)
			repeats[where] = sortedKeys(dropped)
		}
	}
	result, err := next(change)
	if err != nil || result.unusable() || replaces(change, result) {
		return result, err
	}
	for _, where := range c.resource.sites(prior) {
		slot := where.configured()
		// Where the slot changes anyway the keys stay in the plan: that puts state
		// right, and fits a plan that was made while some of the tags were unknown.
		if len(repeats[where]) > 0 && maps.Equal(where.slotTags(result.Value, slot), where.slotTags(change.Prior, slot)) {
			result.Value = where.without(result.Value, repeats[where], prior, slot)
			c.note(Suppressed, where, repeats[where])
		}
	}
	return result, nil
}

type typedSite struct{ resourceType, attr string }

// providerDrops finds out, once for each resource type, whether the provider
// would drop the repeated keys again. If not, the diff is a real, single update.
func providerDrops(c *call, where site, state Object, repeats Tags) bool {
	key := typedSite{c.resource.Type, where.attr}
	drops, asked := c.run.dropsRepeats.get(key)
	if !asked {
		live, err := c.readLive(state)
		if err != nil || live.IsNull() {
			return false
		}
		drops = len(repeats.missingFrom(where.slotTags(live, where.configured()))) > 0
		c.run.dropsRepeats.set(key, drops)
	}
	return drops
}

func applyWithRepeats(c *call, change Change, next changeFunc) (Result, error) {
	planned, fallbacks := change.Next, map[site][]string{}
	if defaultsReachVolumes(change.Prior) {
		// The provider deletes a key that leaves a volume's tags, even if a default tag still wants it.
		for _, where := range filter(c.resource.sites(planned), func(s site) bool { return s != topLevel }) {
			slot := where.configured()
			fallbacks[where] = filter(where.slotTags(change.Prior, slot).missingFrom(where.slotTags(planned, slot)), c.settings.Defaults.has)
			for _, key := range fallbacks[where] {
				change.Next = where.setting(change.Next, Tags{key: c.settings.Defaults[key]})
			}
		}
	}
	result, err := next(change)
	if result.Value.IsNull() {
		return result, err
	}
	for _, where := range c.resource.sites(result.Value) {
		result.Value = where.setting(result.Value, droppedRepeats(c, where, result.Value, planned))
		result.Value = where.without(result.Value, fallbacks[where], planned, where.configured())
	}
	return result, err
}
