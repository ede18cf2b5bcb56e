package rewrite

import "maps"

// The provider reads volume_tags as the union over every attached volume, and
// writes it to them all, those of other resources included.
func attachedVolumes() Rule {
	return Rule{
		Name:       "attached-volumes",
		Summary:    "Limits an instance's volume_tags to the volumes that it was launched with.",
		protective: true,
		hooks:      []hooks{{matches: ofType(typeInstance), read: readOwnVolumes, apply: applyToOwnVolumes}},
	}
}

func readOwnVolumes(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err != nil || result.unusable() || len(ebsDevices(result.Value)) == 0 {
		return result, err
	}
	union := volumeTags.tags(result.Value)
	if len(union)+len(volumeTags.tags(prior)) == 0 {
		return result, nil
	}
	volumes, err := launchVolumes(c, result.Value.text("id"), result.Value, Object{})
	if err != nil {
		c.noteUnchecked(volumeTags, err)
		return result, nil
	}
	own := commonTags(volumes)
	// What the provider leaves out on purpose stays out.
	maps.DeleteFunc(own, func(key, value string) bool {
		return !union.has(key) && (!c.settings.manages(key) || c.settings.Defaults.holds(key, value))
	})
	c.note(Suppressed, volumeTags, union.differingFrom(own))
	result.Value = volumeTags.setting(volumeTags.hiding(result.Value, union.missingFrom(own), prior), own)
	return result, nil
}

func applyToOwnVolumes(c *call, change Change, next changeFunc) (Result, error) {
	if change.creates() || !volumeTags.known(change.Next) {
		return next(change)
	}
	planned := change.Next.Get(attrVolumeTags)
	before, after := volumeTags.tags(change.Prior), volumeTags.tags(change.Next)
	write := func(before, after Tags) error {
		volumes, err := launchVolumes(c, change.Prior.text("id"), change.Prior, change.Config)
		if err != nil {
			return err
		}
		return writeVolumes(c, volumeTags, volumes, before, after)
	}

	// A key can move between volume_tags and a device's tags, which the provider
	// writes. It survives if removals come before those writes and the rest after.
	removed, set := before.only(before.missingFrom(after)), after.only(after.differingFrom(before))
	if len(removed) > 0 {
		if err := write(removed, nil); err != nil {
			return Result{}, err
		}
	}
	// Seeing no change, the provider writes to no volume.
	change.Prior = change.Prior.with(attrVolumeTags, planned)
	result, err := next(change)
	if err == nil && !result.unusable() && len(set) > 0 {
		c.volumes = nil
		err = write(nil, set)
	}
	result.Value = result.Value.with(attrVolumeTags, planned)
	if err != nil || result.Failure != "" {
		// Any of the old and new keys may be on some volume by now, so all stay ours.
		result.Value = volumeTags.setting(result.Value, before)
	}
	return result, err
}
