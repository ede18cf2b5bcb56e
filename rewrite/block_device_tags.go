package rewrite

import "maps"

// The provider never sees an edit to an ebs_block_device's tags, since it
// compares those blocks by device and snapshot alone.
func blockDeviceTags() Rule {
	return Rule{
		Name:    "block-device-tags",
		Summary: "Plans edits of ebs_block_device tags, and writes them to that volume.",
		hooks:   []hooks{{matches: ofType(typeInstance), plan: planDeviceTags, apply: applyDeviceTags}},
	}
}

func planDeviceTags(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || change.creates() || replaces(change, result) {
		return result, err
	}
	for _, device := range ebsDevices(change.Config) {
		configured := device.get(change.Config, attrTags)
		// Plain Terraform stores all of a volume's tags and deletes none, so in a
		// block without `tags`, those in state are likely someone else's.
		if configured.IsNull() {
			continue
		}
		if !configured.IsWhollyKnown() {
			result.Value = device.put(device.put(result.Value, attrTags, configured), attrTagsAll, unknownTags)
			continue
		}
		before, after := device.slotTags(change.Prior, attrTags), c.settings.managed(device.slotTags(change.Config, attrTags))
		if maps.Equal(before, after) {
			continue
		}
		c.note(Doubtful, device, before.missingFrom(after))
		result.Value = device.edit(result.Value, func(slot string, items entries) {
			for _, key := range before.missingFrom(after) {
				delete(items, key)
				if value, isDefault := c.settings.Defaults[key]; isDefault && slot == attrTagsAll {
					items[key] = device.withValue(absent, value)
				}
			}
			for key, value := range after {
				items[key] = device.withValue(absent, value)
			}
		})
	}
	return result, nil
}

func applyDeviceTags(c *call, change Change, next changeFunc) (Result, error) {
	planned := change.Next
	edited := filter(ebsDevices(change.Prior), func(device site) bool {
		return device.hasSlot(planned, attrTags) && device.known(planned) &&
			!maps.Equal(device.slotTags(change.Prior, attrTags), device.slotTags(planned, attrTags))
	})
	for _, device := range edited {
		change.Next = device.taking(change.Next, change.Prior)
	}
	result, err := next(change)
	if err != nil || result.unusable() || len(edited) == 0 {
		return result, err
	}
	volumes, err := launchVolumes(c, change.Prior.text("id"), change.Prior, change.Config)
	if err != nil {
		return result, err
	}
	for _, device := range edited {
		own := filter(volumes, func(v Volume) bool { return v.Device == device.device })
		if err := writeVolumes(c, device, own, device.slotTags(change.Prior, attrTags), device.slotTags(planned, attrTags)); err != nil {
			return result, err
		}
		result.Value = device.taking(result.Value, planned)
	}
	return result, nil
}
